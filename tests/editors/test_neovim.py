"""What editors/neovim adds to the protocol."""

import shutil

import pytest

from tests.editors.driver import SHIPPED
from tests.editors.neovim import Neovim
from tests.editors.scenario import (
    CODE,
    DECISION,
    DEPENDANTS,
    DRAFT,
    DRIFTED_VARIANT,
    GUIDE,
    GUIDE_JA,
    RELYING_CODE,
    RELYING_SPEC,
    SKILL,
    SPEC,
    STANDARD,
    SUCCESSOR,
    write_guide,
)

pytestmark = pytest.mark.editor


@pytest.fixture
def nvim(project, launch):
    return launch(Neovim).start()


def test_impact_fills_the_quickfix_list(nvim):
    nvim.open(CODE, before="return")
    nvim.command("UdsImpact")
    column = len('{title: "沖泡 🍵🍵 Brewing", id: '.encode()) + 1
    assert nvim.until(nvim.quickfix) == [
        (SPEC, 2, column, "1 hop: src/brew.py:brew implements SPEC-001 · 沖泡 🍵🍵 Brewing"),
        (DECISION, 2, 5, "2 hops: SPEC-001 impacted by DEC-001 · Kettle"),
        ("", 0, 0, "3 hops: DEC-001 impacts SPEC-404 (no such document)"),
    ]
    nvim.open(CODE)
    nvim.command("1UdsImpact SPEC-404")
    nvim.until(lambda: [item[0] for item in nvim.quickfix()] == [DECISION])


def test_the_impact_action_fills_it_too(nvim):
    nvim.open(SPEC)
    nvim.act("Show the impact of SPEC-001")
    assert [item[0] for item in nvim.until(nvim.quickfix)] == [DECISION, CODE, ""]


def test_drift_opens_a_diff_each_time(nvim):
    def windows():
        each = "function(w) return {vim.wo[w].diff, vim.fn.getbufline(vim.fn.winbufnr(w), '$')[1]} end"
        return nvim.value(f"vim.tbl_map({each}, vim.api.nvim_tabpage_list_wins(0))")

    for ask in (lambda: nvim.command("UdsDrift"), lambda: nvim.act("Show what changed")):
        nvim.command("tabfirst")
        nvim.open(DRIFTED_VARIANT)
        ask()
        nvim.until(
            lambda: windows() == [[True, "Steep for three minutes."], [True, "Steep for four minutes."]]
        )


def test_translations_lists_the_work_left(nvim):
    nvim.open(SKILL)
    nvim.command("UdsTranslations ja")
    found = [(name, text.partition(":")[0]) for name, _, _, text in nvim.until(nvim.quickfix)]
    assert found == [
        (DRIFTED_VARIANT, "ja drifted"),
        (STANDARD, "ja missing"),
        ("skills/pour/SKILL.md", "ja missing"),
    ]


def test_the_desk_takes_a_drifted_file_to_current(nvim):
    def each(expression):
        """Its value in the canonical file's window, and in the variant's."""
        call = f"function(w) return vim.api.nvim_win_call(w, function() return {expression} end) end"
        return nvim.value(f"vim.tbl_map({call}, vim.api.nvim_tabpage_list_wins(0))")

    def at(*lines, retry=None):
        nvim.until(lambda: each("vim.fn.getline('.')") == list(lines), retry)

    def says(summary):
        nvim.until(lambda: summary in nvim.value("vim.wo.winbar"))

    def marks():
        return each(
            "vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('uds.desk'), 0, -1, {details = true})"
        )

    write_guide(nvim.tree)
    nvim.open(SKILL)
    nvim.command("nnoremap ]c <Cmd>let g:own = 1<CR>")
    nvim.command("UdsTranslations ja")
    assert "2 to do" in nvim.until(nvim.quickfix)[0][3]
    nvim.keys("<CR>")
    at("## Water", "## 水")
    says("2 sections to do")
    assert each("vim.fn.expand('%:.')") == [GUIDE, GUIDE_JA]
    assert "history" in each("vim.wo.winbar")[0]
    lead = len("🍵𠮷 Heat it to ".encode())
    words = [(row, column, one) for _, row, column, one in marks()[0] if column]
    assert [(row, column, one["end_col"]) for row, column, one in words if "hl_group" in one] == [
        (4, lead, lead + 6)
    ]
    assert [one["virt_text"][0][0] for *_, one in words if "virt_text" in one] == ["ninety"]

    nvim.keys("/手順 15<CR>")
    at("## Step 15", "## 手順 15")
    assert len(set(each("vim.fn.winline()"))) == 1
    # As when the mouse scrolls the other window. An answer that comes in the same instant puts it back.
    scroll = "vim.api.nvim_win_call(vim.fn.win_getid(1), function() vim.cmd('normal! 31Gzt') end)"
    at("## Step 5", "## 手順 5", retry=lambda: nvim.value(scroll))
    nvim.keys("]c")
    at("## Serve", "")
    nvim.command("UdsDesk done")
    nvim.sees('Not marked as done. Finish "Serve"')
    nvim.keys("[c")
    at("## Water", "## 水")
    nvim.keys("jj0r八")
    says("1 section to do")
    nvim.command("UdsDesk insert")
    nvim.sees("## Serve")
    nvim.keys("]c")
    at("## Serve", "## Serve")
    nvim.command("%s/Serve/出す/ | %s/Smile./笑う。/")
    nvim.command("UdsDesk translated")
    says("Ready to mark as done")
    nvim.command("UdsDesk done")
    says("Current")
    assert marks() == [[], []]
    nvim.saved(GUIDE_JA, "status: current")
    assert "## 出す\r\n\r\n- 笑う。\r\n" in nvim.tree.read(GUIDE_JA)

    nvim.command("wincmd w | quit")
    nvim.until(lambda: nvim.value("vim.wo.winbar") == "")
    nvim.keys("]c")
    nvim.until(lambda: nvim.value("vim.g.own"))
    assert nvim.value("vim.v.errmsg") == ""


def test_a_new_file_opens_and_a_superseded_decisions_dependants_are_listed(nvim):
    nvim.tree.add(DEPENDANTS)
    nvim.open(DECISION)
    nvim.act("Supersede DEC-001")
    assert [item[:2] for item in nvim.until(nvim.quickfix)] == [
        (SPEC, 2),
        (RELYING_SPEC, 3),
        (RELYING_CODE, 1),
    ]
    nvim.arrive(SUCCESSOR)

    nvim.open(STANDARD)
    nvim.act("Create the ja variant")
    nvim.arrive(f"locales/ja/{STANDARD}")
    nvim.saved(f"locales/ja/{STANDARD}", "needs-review")
    nvim.open(SKILL)
    nvim.command("UdsTranslations ja")
    nvim.until(lambda: (f"locales/ja/{STANDARD}", 1, 0, "ja awaits review") in nvim.quickfix())


def test_a_command_with_nothing_to_show_says_why(nvim):
    nvim.command("UdsImpact")
    nvim.sees("not attached")
    nvim.open(DRAFT)
    nvim.command("UdsImpact")
    nvim.sees("Nothing is linked to DEC-002")
    nvim.command("UdsDrift")
    nvim.sees("is not a variant")


def test_the_config_file_works_alone_and_without_git(project, launch, tmp_path):
    shutil.copytree(SHIPPED / "neovim" / "lsp", tmp_path / "alone" / "lsp")
    shutil.rmtree(project.root / ".git")
    nvim = launch(Neovim).start(tmp_path / "alone")
    nvim.open(DECISION)
    assert [text for _, text in nvim.until(nvim.diagnostics)] == ["SPEC-404"]
    nvim.act("Show the impact of DEC-001")
    nvim.sees("impacts SPEC-001", "implemented by src/brew.py:brew")
    nvim.open(DECISION)
    nvim.act("Supersede DEC-001")
    nvim.arrive(SUCCESSOR)
