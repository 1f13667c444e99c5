"""Changes on disk that no editor reports, and folders that come and go."""

import os
import shutil
import time

from lsprotocol import types

from tests.harness.raw import Raw, patched
from tests.harness.tree import moves_a_watched_folder

STUB = [("graph:unresolved-reference", "SPEC-001")]
LINK = "== n.md\n[[SPEC-001]]\n"


async def test_files_that_come_and_go(editor, tree):
    ed = await editor(LINK)
    await ed.settles("n.md", STUB)
    for _ in range(2):  # The second time, in a folder that was deleted and made again.
        tree.write("new/deep/SPEC-001.md", "")
        await ed.settles("n.md", [])
        shutil.rmtree(tree.root / "new")
        await ed.settles("n.md", STUB)


@moves_a_watched_folder
async def test_a_folder_that_moves_out_and_back(editor, tree):
    ed = await editor(LINK + "== docs/SPEC-001.md\n")
    await ed.settles("n.md", [])
    (tree.root / "docs").rename(tree.root.parent / "away")
    await ed.settles("n.md", STUB)
    (tree.root.parent / "away").rename(tree.root / "back")
    await ed.settles("n.md", [])
    (tree.root / "back/SPEC-001.md").unlink()
    await ed.settles("n.md", STUB)


async def test_saving_by_rename(editor, tree):
    ed = await editor(LINK + "== a.md\n# SPEC-001: A\n")
    for title, expected in [("# SPEC-002: A", STUB), ("# SPEC-001: A", [])]:
        await ed.diagnostics("n.md")
        tree.write("a.md~", title)
        os.replace(tree.root / "a.md~", tree.root / "a.md")
        await ed.settles("n.md", expected)


async def test_a_branch_switch_of_a_thousand_files(editor, tree):
    tree.add("== n.md\n[[SPEC-001]] [[SPEC-999]]\n").commit()
    tree.git("switch", "-qc", "other")
    for number in range(1000):
        tree.write(f"specs/{number % 20}/SPEC-{number:03}.md", "")
    tree.commit()
    ed = await editor()
    for branch, expected in [("main", [*STUB, (STUB[0][0], "SPEC-999")]), ("other", [])]:
        await ed.diagnostics("n.md")
        tree.git("switch", "-q", branch)
        await ed.settles("n.md", expected)


async def test_ignore_rules_and_settings_take_effect_when_saved(editor, tree):
    ed = await editor(LINK + "== build/SPEC-001.md\n")
    await ed.settles("n.md", [])
    tree.write(".gitignore", "build/\n.uds/\n")
    await ed.settles("n.md", STUB)
    tree.write(".uds/lsp.yaml", "rules: {graph:unresolved-reference: off}\n")
    await ed.settles("n.md", [])
    tree.write(".uds/lsp.yaml", "")
    await ed.settles("n.md", STUB)


def test_with_the_watch_limit_used_up_it_compares_listings(tree):
    fault = "import uds_lsp.workspace.events as e\ndef full(*_, **__): raise OSError(28, 'No space left')\ne.FolderEvents.add = e.TreeEvents.__init__ = full"
    uri = (tree.root / "n.md").as_uri()
    with Raw(patched(fault)) as server:
        server.start(tree.root).open(uri, "[[SPEC-001]]")
        assert len(server.diagnostics(uri)) == 1
        tree.write("SPEC-001.md", "")
        for _ in range(600):
            if not server.diagnostics(uri):
                break
            time.sleep(0.05)
        assert (server.diagnostics(uri), server.log()) == ([], "")


async def test_two_folders_have_their_own_settings_and_can_come_and_go(editor):
    ed = await editor(
        """
        == a/.uds/lsp.yaml
        rules:
          graph:unresolved-reference: error
        == a/n.md
        [[SPEC-001]]
        == b/notes/n.md
        [[SPEC-001]] [[SPEC-002]]
        == b/specs/SPEC-001.md
        """,
        folders=["a"],
    )
    assert [one.severity for one in await ed.diagnostics("a/n.md")] == [types.DiagnosticSeverity.Error]
    folder = [types.WorkspaceFolder(ed.uri("b"), "b")]
    for added, removed, names in [(folder, [], ["SPEC-001"]), ([], folder, [])]:
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        ed.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        assert [one.name for one in await ed.request("workspace/symbol", query="")] == names
        if added:
            assert [one.severity for one in await ed.diagnostics("b/notes/n.md")] == [
                types.DiagnosticSeverity.Information
            ]


async def test_with_no_workspace_it_works_on_the_open_file(editor):
    ed = await editor("== core/a.md\n**Version**: 1.0.0\n== locales/ja/core/a.md\n# 題‸\n", folders=[])
    await ed.act("Add source frontmatter")
    assert await ed.problems("locales/ja/core/a.md") == []
    ed.open("untitled:Untitled-1", "---\nid: DEC-001\nimpacts: [SPEC-001]\n---\n")
    assert await ed.problems("untitled:Untitled-1") == STUB


async def test_an_untitled_buffer_sees_the_workspace(editor):
    ed = await editor("== SPEC-001.md\n")
    ed.open("untitled:Untitled-1", "See SPEC-001")
    assert await ed.definition("untitled:Untitled-1", "SPEC") == [("SPEC-001.md", "")]


async def test_the_home_folder_is_never_indexed(editor, tree, monkeypatch):
    monkeypatch.setenv("HOME", str(tree.root))
    monkeypatch.setenv("USERPROFILE", str(tree.root))
    monkeypatch.setenv("USERPROFILE", str(tree.root))
    ed = await editor(
        "== .git/HEAD\n== private/SPEC-009.md\n== SPEC-008.md\n== SKILL.md\n---\ndescription: a — b\n---\n"
    )
    assert await ed.problems("SKILL.md") == [("canonical:description-must-be-ascii", "—")]
    assert list(await ed.request("workspace/symbol", query="")) == []
    assert "home folder" in tree.run("check", status=2).stderr
    assert len(tree.findings("SKILL.md")) == 1


async def test_an_ignored_file_is_checked_while_it_is_open_but_an_excluded_one_never(editor):
    ed = await editor(
        "== .gitignore\nbuild/\n== .uds/lsp.yaml\nexclude: [old/]\n== build/n.md\n[[SPEC-001]]\n== old/n.md\n[[SPEC-001]]\n"
    )
    assert (await ed.problems("build/n.md"), await ed.problems("old/n.md")) == (STUB, [])
    assert ed.tree.findings() == ed.tree.findings("old/n.md") == []
    assert len(ed.tree.findings("build/n.md")) == 1


async def test_indexing_in_several_processes_runs_none_of_the_workspaces_code(editor, tree):
    for number in range(400):
        tree.write(f"SPEC-{number}.md", "")
    for module in ("multiprocessing", "pickle", "signal", "yaml"):
        tree.write(f"{module}.py", "open('ran', 'w')\n")
    ed = await editor("== .git/HEAD\n== n.md\nSPEC-399\n", folders=[], cwd=tree.root)
    assert await ed.definition("n.md") == [("SPEC-399.md", "")]
    assert not (tree.root / "ran").exists()
