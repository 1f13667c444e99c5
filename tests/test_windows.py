"""The short run on Windows: `.ci/windows`. The other tests run there too, but take too long for CI."""

import os
import subprocess
import time

import pytest

from tests.harness.raw import Raw, at
from tests.harness.services import CHAIN, assistant
from tests.harness.tree import EXECUTABLE

pytestmark = pytest.mark.windows

BROKEN = "\ufeff---\r\nname: {0}\r\ndescription: Use when: planning\r\n---\r\n# 旅行\r\n"
FIXED = BROKEN.replace("Use when: planning", '"Use when: planning"')
SKILLS = {"skills/plan/SKILL.md": "plan", "旅 行/skills/trip/SKILL.md": "trip"}


@pytest.fixture(autouse=True)
def _on_windows():
    assert os.name == "nt", "Run these with .ci/windows."


def test_a_fix_keeps_line_ends_and_waits_for_a_program_that_holds_the_file(tree):
    for path, name in SKILLS.items():
        tree.write(path, BROKEN.format(name))
    before = tree.snapshot()
    fix = ("check", "--select", "yaml:invalid", "--fix")
    patch = tree.run(*fix[:-1], "--diff", "旅 行\\SKILLS", status=1).stdout
    assert ("a/旅 行/skills/trip/SKILL.md" in patch, " # 旅行\r\n" in patch) == (True, True), patch

    with open(tree.root / "旅 行/skills/trip/SKILL.md", "rb"):
        refusal = tree.run(*fix, status=2).stderr
        assert "trip/SKILL.md cannot be written: Another program has it open." in refusal
        assert tree.snapshot() == before
        waiting = subprocess.Popen([EXECUTABLE, *fix], cwd=tree.root, stdout=subprocess.PIPE)
        while waiting.poll() is None and len(list(tree.root.rglob("*.tmp"))) < len(SKILLS):
            time.sleep(0.01)
    waiting.communicate()
    assert tree.snapshot() == {path: FIXED.format(name).encode() for path, name in SKILLS.items()}


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(tree):
    tree.add("== a.md\n# SPEC-001: A\n== n.md\n[[SPEC-001]]\n")
    assert tree.findings() == []
    before = (tree.root / "a.md").stat()
    tree.write("a.md", "# SPEC-002: A\n")
    os.utime(tree.root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert tree.rules() == ["graph:unresolved-reference"]


def test_links_are_judged_as_on_linux_and_no_document_leads_to_a_share(tree):
    share = f"\\\\?\\{tree.root}"  # This very folder, spelled as a network path is.
    tree.write(".uds/lsp.yaml", f"roots: ['{share}\\docs']\n")
    tree.add("== docs/SPEC-001.md\n# SPEC-001: A\n[a](../Notes/n.md) [b](../notes/n.md)\n== notes/n.md\n")
    root, link = tree.findings()
    assert tree.text_of(root).endswith(("docs", "docs'")), root
    assert "This is spelled `../notes/n.md`" in link["message"]


async def test_a_lesson_from_the_command_line_reaches_an_assistant_and_back(tree):
    tree.add(CHAIN).run("memory", "add", "--category", "pitfall", "--insight", "分叉前先關閉連線池", status=0)
    async with assistant(tree) as call:
        [lesson] = (await call("memory_query", text="連線池"))["entries"]
        await call("memory_feedback", id=lesson["id"], result="valid", note="有用")
        tree.write("decisions/DEC-002.md", "---\r\nid: DEC-002\r\nimpacts: [SPEC-001]\r\n---\r\n")
        chain = await call("impact_analysis", nodeId="login")
    assert {one["path"] for one in chain["nodes"]} == {
        *("specs/SPEC-001.md", "decisions/DEC-001.md", "decisions/DEC-002.md")
    }
    assert "有用" in tree.read(".memory/pitfall.yaml")


async def test_the_server_through_an_edit_a_change_on_disk_and_a_rename(editor, tree):
    tree.write("docs/SPEC-001 登入.md", "# SPEC-001: Login\r\n")
    tree.write("notes/n.md", "😀 [[SPEC-001]]\r\n[a](<../docs/SPEC-001 登入.md>)\r\n")
    ed = await editor()
    ed.replace("notes/n.md", "\r\n", " [[SPEC-002]]\r\n")
    assert await ed.problems("notes/n.md") == [("graph:unresolved-reference", "SPEC-002")]
    tree.write("docs/new/SPEC-002.md", "# SPEC-002: Logout\r\n")
    await ed.settles("notes/n.md", [])
    await ed.rename("SPEC-042", "notes/n.md", "SPEC-001")
    ed.save_all()
    assert tree.read("docs/SPEC-042 登入.md") == "# SPEC-042: Login\r\n"
    assert tree.read("notes/n.md") == "😀 [[SPEC-042]] [[SPEC-002]]\r\n[a](<../docs/SPEC-042 登入.md>)\r\n"


def test_workers_start_while_the_server_waits_for_input_and_any_spelling_is_one_file(tree):
    tree.add("== Docs/SPEC-001.md\n# SPEC-001: A\n== n.md\nSPEC-001\n")
    for number in range(320):  # Enough for two workers.
        tree.write(f"many/{number}.md", "Text\n")
    drive, _, rest = tree.root.as_uri().removeprefix("file:///").partition(":")
    root = f"file:///{drive.lower()}%3A{rest}"  # As VS Code spells it.
    with Raw() as server:
        server.start()
        added = {"added": [{"uri": root, "name": "project"}], "removed": []}
        server.tell("workspace/didChangeWorkspaceFolders", {"event": added})
        server.open(f"{root}/n.md", "SPEC-001\n")
        found = server.ask("textDocument/definition", at(f"{root}/n.md", 0, 0))["result"]
        assert [one["uri"] for one in found] == [f"{root}/Docs/SPEC-001.md"]
        server.open(f"{root}/docs/spec-001.md", "# SPEC-001: B\n")
        assert server.diagnostics(f"{root}/docs/spec-001.md") == []
        assert len(server.ask("workspace/symbol", {"query": "SPEC-001"})["result"]) == 1
