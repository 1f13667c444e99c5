"""What the changes affect, and the specs without code or tests, in VS Code and in Neovim."""

import shutil

import pytest

from tests.editors.neovim import Neovim
from tests.editors.scenario import CODE, DECISION, SPEC
from tests.editors.vscode import VSCode

pytestmark = pytest.mark.editor
TITLE = "<b>Cups</b> $(bug) [x](command:uds.restart) %s"
BARE_SPEC = "docs/specs/SPEC-002-cups.md"
TEST = "tests/test_brew.py"
TESTING = "from src.brew import brew\n\n\ndef test_spec_001():\n    assert brew()\n"


@pytest.fixture
def project(project):
    project.write(BARE_SPEC, f"---\nid: SPEC-002\ntitle: '{TITLE}'\n---\n\n- AC-1: A cup is warm.\n")
    project.commit()
    return project


def test_in_vs_code(project, launch):
    code = launch(VSCode).start()
    changes, gaps = (
        ".pane:has([aria-label^='Affected by Changes'])",
        ".pane:has([aria-label^='Specs Without'])",
    )

    def says(pane, text):
        code.until(lambda: code.shows(f"{pane} .message", text))

    def row(pane, label):
        selector = f"{pane} .monaco-list-row[aria-label^='{label}']"
        code.call("workbench", f"{selector} >> nth=0", "waitFor")
        return selector

    code.call("page", "", "setViewportSize", {"width": 1400, "height": 1400})
    code.command("Developer: Set Log Level...")
    code._pick("Trace", "Trace")
    code.command("UDS: Show What the Changes Affect")
    says(changes, "No saved file differs from HEAD")
    says(gaps, "Found gaps in 2 of 2 specs. Looked for ties to 1 source file.")
    assert code.shows(row(gaps, "SPEC-002"), TITLE)
    row(gaps, "SPEC-001, 沖泡 🍵🍵 Brewing, code in 1 file · no tests")

    # A save fills the view, and a row leads to its evidence.
    code.open(CODE, before="3")
    code.insert("1 + ")
    code.saved(CODE, "1 + 3")
    row(changes, "SPEC-001, 沖泡 🍵🍵 Brewing, tied to brew")
    row(changes, "DEC-001, Kettle, impacts SPEC-001")
    code.click(row(changes, "relation at DEC-001-kettle.md:9"))
    code.until(lambda: code.shows(".tab.active", "DEC-001") and code.shows(".statusbar-item", "Ln 9,"))

    # While they are hidden, the views ask nothing. They catch up when they are shown.
    code.command("View: Show Explorer")
    code.call("workbench", ".explorer-folders-view", "waitFor")
    # The log lags, so a request of another kind marks the place in it from which they are hidden.
    mark, requests = "Sending request 'textDocument/definition", ("'uds/changes", "'uds/gaps")
    code.open(CODE, before="return")
    code.until(lambda: mark in code.log(), lambda: code.press("F12"))
    project.write(TEST, TESTING)
    code.until(lambda: "Sending request 'uds/coverage" in code.log().partition(mark)[2])
    shown, _, hidden = code.log().partition(mark)
    for request in requests:
        assert f"Sending request {request}" in shown
        assert f"Sending request {request}" not in hidden
    code.command("UDS: Show Specs Without Code or Tests")
    says(gaps, "Found gaps in 1 of 2 specs.")
    code.click(row(changes, "Documents to review"))  # Folded, so that the tests come into sight.
    row(changes, "test_brew.py, it changed")

    project.git("branch", "start")
    project.commit()
    says(changes, "No saved file differs from HEAD")
    code.command("UDS: Compare the Changes with a Branch or Commit")
    code.until(lambda: code.shows(".quick-input-title", "Compare the working tree"))
    code.call("workbench", ".quick-input-box input", "fill", "start")
    code.press("Enter")
    says(changes, "Since start, changes to 2 files may affect 3 documents and 1 test file.")
    code.call("workbench", row(gaps, "SPEC-002"), "hover")
    code.click(f"{row(gaps, 'SPEC-002')} [aria-label^='Show Impact Graph']")
    code.until(lambda: code.shows(".tab.active", "Impact of SPEC-002"))

    shutil.rmtree(project.root / ".git")
    shutil.rmtree(project.root / "docs/specs")
    says(changes, "This project is in no git repository")
    says(gaps, "No spec was found among")


def test_in_neovim(project, launch):
    nvim = launch(Neovim).start()

    def lists(*expected):
        nvim.until(lambda: set(expected) <= {(name, line, text) for name, line, _, text in nvim.quickfix()})

    def begins(text):
        nvim.until(lambda: any(item[3].startswith(text) for item in nvim.quickfix()[:1]))

    nvim.command("UdsChanges")
    nvim.sees("The server is not running")
    nvim.open(CODE, before="3")
    nvim.command("UdsChanges")
    begins("No saved file differs from HEAD")

    # The open list follows a save and a commit.
    nvim.command("wincmd p")
    nvim.insert("1 + ")
    nvim.saved(CODE, "1 + 3")
    lists(
        (SPEC, 2, "SPEC-001 · 沖泡 🍵🍵 Brewing (tied to brew; marker at brew.py:1)"),
        (DECISION, 2, "DEC-001 · Kettle (impacts SPEC-001; relation at DEC-001-kettle.md:9)"),
        (CODE, 2, "brew.py (changed: brew)"),
    )
    project.commit()
    begins("No saved file differs from HEAD")
    nvim.command("UdsChanges! HEAD~")
    lists((DECISION, 9, "└ relation at DEC-001-kettle.md:9"))

    nvim.command("UdsGaps!")
    lists(
        (BARE_SPEC, 1, f"SPEC-002 · {TITLE} (no code · no tests · 1 requirement untested)"),
        (BARE_SPEC, 6, "└ AC-1 · A cup is warm. (no code · no tests)"),
        (SPEC, 1, "SPEC-001 · 沖泡 🍵🍵 Brewing (code in 1 file · no tests)"),
    )

    # A closed list asks nothing until it is opened again.
    nvim.command("cclose | let g:asked = 0 | let g:told = 0")
    is_new = "event.data.request.method == 'uds/gaps' and event.data.request.type == 'pending'"
    counting = f"function(event) if {is_new} then vim.g.asked = 1 end end"
    nvim.value(f"vim.api.nvim_create_autocmd('LspRequest', {{ callback = {counting} }})")
    nvim.command("autocmd User UdsChanged let g:told += 1")
    project.write(TEST, TESTING)
    nvim.until(lambda: nvim.value("vim.g.told"))
    assert not nvim.value("vim.g.asked")
    nvim.command("copen")
    begins("Found gaps in 1 of 2 specs.")
    assert nvim.value("vim.g.asked")

    # The list outlives a restart of the server.
    client = "(vim.lsp.get_clients({ name = 'uds_lsp' })[1] or {}).id"
    first = nvim.value(client)
    nvim.command("lsp restart uds_lsp")
    nvim.until(lambda: nvim.value(client) not in (None, first))
    nvim.until(
        lambda: nvim.quickfix()[0][3].startswith("Found gaps in 2 of 2 specs."),
        lambda: project.write(TEST, "# Nothing is tested.\n"),
    )

    shutil.rmtree(project.root / ".git")
    nvim.command("UdsChanges")
    begins("This project is in no git repository")
