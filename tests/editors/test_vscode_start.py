"""When the extension starts the server, and which executable it takes."""

import json
import shlex

import pytest

from tests.editors.scenario import STANDARD
from tests.editors.vscode import VSCode
from tests.harness.tree import EXECUTABLE

pytestmark = pytest.mark.editor


def plant(path):
    """Write a server that notes each start in a file, and return that file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho >> "$0.ran"\nexec {shlex.quote(EXECUTABLE)} "$@"\n')
    path.chmod(0o755)
    return path.with_name(f"{path.name}.ran")


def test_it_is_idle_until_needed_and_says_how_to_install(tree, launch):
    tree.add("== README.md\n# Plain\n== node_modules/x/SKILL.md\n# Not ours\n== risk.md\n# RISK-1: Rain\n")
    code = launch(VSCode)
    (code.bin / "uds-lsp").unlink()
    code.start(wait=False).open("README.md")
    code.until(lambda: "Idle" in code.log())
    assert not code.shows(".statusbar-item", "UDS")

    code.open("risk.md")
    code.status("failed")
    code.until(lambda: code.shows(".notification-toast", "Run `pipx install .` in a clone"))

    code.click(".notification-toast .monaco-button:has-text('Try Again')")
    code.until(lambda: code.log().count("is not installed") == 2)
    code.toast("is not installed")

    # Installing it is cure enough.
    ran = plant(tree.root / ".venv" / "bin" / "uds-lsp")
    code.status("running")
    code.until(lambda: not code.shows(".notification-toast"))
    code.click(".statusbar-item[aria-label^='UDS']")
    code.click(".quick-input-list .monaco-list-row:has-text('Restart Server')")
    code.until(lambda: ran.read_text() == "\n\n")
    code.status("running")
    code.command("UDS: Show Output")
    code.until(lambda: code.shows(".panel", ".venv/bin/uds-lsp"))


@pytest.mark.parametrize("in_workspace", [False, True])
def test_open_settings_leads_to_the_path_and_the_error_goes(project, launch, in_workspace):
    if in_workspace:  # This value would win over one on any other page.
        project.write(".vscode/settings.json", json.dumps({"uds.server.path": "/gone/uds-lsp"}))
    code = launch(VSCode)
    (code.bin / "uds-lsp").unlink()
    code.start(wait=False).status("failed")
    code.click(".notification-toast .monaco-button:has-text('Open Settings')")

    def set_path(path, state):
        """The page draws its field anew while it loads, and may drop what was typed."""
        field = ".settings-editor [data-key='uds.server.path'] input"
        code.until(
            lambda: code.shows(f".statusbar-item[aria-label^='UDS {state}']"),
            lambda: code.call("workbench", field, "fill", path),
        )
        assert not code.shows(".notification-toast")

    set_path("/half/typed", "failed. UDS did not start: correct uds.server.path. It names /half/typed")
    set_path(EXECUTABLE, "running")


def test_only_a_trusted_workspace_chooses_the_executable(project, launch):
    in_environment = plant(project.root / ".venv" / "bin" / "uds-lsp")
    in_setting = plant(project.root.parent / "tools" / "server")
    project.write(
        ".vscode/settings.json", json.dumps({"uds.server.path": "${workspaceFolder}/../tools/server"})
    )
    code = launch(VSCode).start(trusted=False)
    code.open(STANDARD)
    code.until(lambda: code.shows_diagnostic("must be in English"))
    assert not in_environment.exists()
    assert not in_setting.exists()

    code.command("Workspaces: Manage Workspace Trust")
    code.click(".workspace-trust-editor .monaco-button:text-matches('^Trust(?! Parent)')")
    code.until(in_setting.exists)
    code.status("running")
    assert not in_environment.exists()
