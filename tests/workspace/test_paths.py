"""Which files are checked, and with which role, wherever the project lies and however they are named."""

import json
import os
import shutil
import subprocess

import pytest

from tests.harness.raw import Raw, patched
from tests.harness.services import assistant
from tests.harness.tree import EXAMPLES, Tree, moves_a_watched_folder

DASH = "---\nname: x\ndescription: Plans trips — fast\n---\n"
ASCII = "canonical:description-must-be-ascii"
# Files whose role would change if a folder above the project counted.
AT_THE_TOP = {
    "NOTES.md": "---\ndescription: 筆記 — 一\n---\n# 筆記\n",
    "guide.md": "---\nname: [\n---\n",
    "0001-first.md": "# First\n",
    "SPEC-050.md": "---\nrelated: [SPEC-051]\n---\n",
    "log.jsonl": "{",
    "data.yaml": "a: [",
}


def placed(folder, *, git):
    tree = Tree(shutil.copytree(EXAMPLES, folder))
    for name, text in AT_THE_TOP.items():
        tree.write(name, text)
    if git:
        tree.git("init", "-q")
    return tree


def test_a_repository_gives_the_same_answers_wherever_it_lies(tmp_path):
    def answers(tree):
        return tree.run("check").stdout, tree.json("graph"), tree.json("memory", "query")

    expected = answers(placed(tmp_path / "plain", git=True))
    names = [
        "core",
        "adr",
        "templates",
        "skills/x",
        "a/.claude/skills/x",
        "locales/ja/x",
        ".memory/x",
        ".standards/x",
    ]
    for name in names:
        assert answers(placed(tmp_path / "in" / name, git=True)) == expected, name


def test_a_folder_with_no_sign_of_a_project_is_not_swallowed_by_a_skills_folder_above_it(tmp_path):
    tree = Tree(tmp_path / ".claude/skills/download").add(
        f"== skills/x/SKILL.md\n{DASH}== ../other/SKILL.md\n{DASH}"
    )
    assert [(one["file"], one["rule"]) for one in tree.findings()] == [("skills/x/SKILL.md", ASCII)]


def test_a_lone_file_with_no_project_still_gets_its_role(tree, tmp_path):
    lone = Tree(tmp_path / "lone").add(f"== core/a.md\n{DASH}== locales/ja/core/b.md\n# 題\n")
    assert tree.rules(lone.root / "core/a.md") == [ASCII]
    assert tree.rules(lone.root / "locales/ja/core/b.md") == ["locale:must-have-source-frontmatter"]


def test_every_file_gets_alone_the_findings_that_it_gets_in_a_whole_run(tree):
    tree.add("""
        == .uds/lsp.yaml
        rules:
          graph:superseded-reference: error
          memory:hint: warn
        == DEC-001.md
        == DEC-002.md
        ---
        supersedes: [DEC-001]
        ---
        == src/a.py
        # see DEC-001
        == src/b.py
        os.fork()
        == .memory/pitfall.yaml
        - {id: MEM-2026-0001, insight: Avoid fork, category: pitfall, confidence: 0.5, created_at: 2026-01-01, triggers: [os.fork]}
    """)
    whole = tree.findings()
    assert [one["rule"] for one in whole] == ["graph:superseded-reference", "memory:hint"]
    assert [*tree.findings("src/a.py"), *tree.findings("src/b.py")] == whole


async def test_a_file_that_git_tracks_is_checked_whatever_its_ignore_rules_say(editor, tree):
    tree.add(
        f"== .gitignore\nbuild/\n== skills/build/SKILL.md\n{DASH}== skills/build/SPEC-001.md\n== build/SPEC-002.md\n"
    )
    tree.commit()
    assert tree.findings() == []
    ed = await editor("== n.md\n[[SPEC-001]] [[SPEC-002]]\n")
    assert len(await ed.problems("n.md")) == 2
    tree.git("add", "-f", "skills")
    assert [one["file"] for one in tree.findings("--i18n")] == ["skills/build/SKILL.md"]
    await ed.settles("n.md", [("graph:unresolved-reference", "SPEC-002")])


@pytest.mark.parametrize("rules", [".git/info/exclude", "../config/git/ignore"])
async def test_ignore_rules_outside_the_tree_are_followed_while_the_server_runs(
    editor, tree, monkeypatch, rules
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tree.root.parent / "config"))
    tree.git("init", "-q")
    ed = await editor("== drafts/SPEC-001.md\n== n.md\n[[SPEC-001]]\n")
    assert await ed.problems("n.md") == []
    tree.write(rules, "drafts/\n")
    await ed.settles("n.md", [("graph:unresolved-reference", "SPEC-001")])
    tree.write(rules, "")
    await ed.settles("n.md", [])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("a.py", "latin-1"), ("notes.md", "big5"), ("notes.md", "utf-16"), ("a.go", "utf-16-le")],
)
async def test_a_file_that_is_not_utf_8_and_holds_an_id_is_named(editor, tree, name, encoding):
    word = "é" if encoding == "latin-1" else "說明" if encoding == "big5" else ""
    tree.write(name, f"# {word} implements SPEC-001\n".encode(encoding))
    tree.write("plain.py", "# café, in UTF-8 or ISO-8859\n".encode("latin-1"))
    ed = await editor("== SPEC-001.md\n# SPEC-001: One\n== SPEC-002.md\n")
    assert [(one["file"], one["rule"]) for one in tree.findings()] == [(name, "file:unreadable")]
    text = tree.run("impact", "SPEC-001").stdout
    assert (name in text, "not UTF-8" in text, "Nothing is linked" in text) == (True, True, False)
    assert [one["path"] for one in tree.json("impact", "SPEC-001")["unreadable"]] == [name]
    assert "unreadable" not in tree.json("impact", "SPEC-002")
    with pytest.raises(Exception, match=f"{name} holds SPEC-001.*not UTF-8"):
        await ed.rename("SPEC-009", "SPEC-001.md", "SPEC")


@pytest.mark.parametrize("named", ["specs/SPEC-001.md", "specs"])
@pytest.mark.parametrize("staged", [False, True])
def test_naming_a_deleted_file_checks_what_pointed_at_it(tree, named, staged):
    tree.add("== specs/SPEC-001.md\n== SPEC-002.md\n== a.md\n[[SPEC-001]]\n== b.md\n[[SPEC-404]]\n").commit()
    shutil.rmtree(tree.root / "specs")
    if staged:
        tree.git("add", "-A")
    assert [(one["file"], tree.text_of(one)) for one in tree.findings(named)] == [("a.md", "SPEC-001")]
    assert "never.md does not exist" in tree.run("check", "never.md", status=2).stderr


def test_a_file_may_be_named_like_an_option(tree):
    tree.add("== -notes.md\n[[SPEC-001]]\n== --fixed.ai.yaml\ndescription: a — b\n")
    assert [one["file"] for one in tree.findings("-notes.md", "--fixed.ai.yaml")] == [
        "--fixed.ai.yaml",
        "-notes.md",
    ]
    tree.run("check", "--fix", "--fixed.ai.yaml", status=0)
    assert "unrecognized arguments" in tree.run("check", "--fixx", status=2).stderr


async def test_an_assistant_sees_at_once_what_it_has_just_written(tree):
    async with assistant(tree.add("== a.md\n")) as call:
        for number in range(1, 6):
            tree.write(f"skills/s{number}/SKILL.md", DASH.replace("name: x", f"name: s{number}"))
            assert (await call("check_files"))["total"] == number
        tree.write(".uds/lsp.yaml", f"rules:\n  {ASCII}: off\n")
        assert (await call("check_files"))["total"] == 0


@moves_a_watched_folder
async def test_folders_that_come_go_and_come_again_are_followed(editor, tree):
    ed = await editor("== old/deep/SPEC-001.md\n== n.md\n[[SPEC-001]] [[SPEC-002]] [[SPEC-003]]\n")

    async def missing(*numbers):
        await ed.settles("n.md", [("graph:unresolved-reference", f"SPEC-00{number}") for number in numbers])

    await missing(2, 3)
    tree.write("new/a/b/SPEC-002.md", "")
    await missing(3)
    tree.write("new/a/b/SPEC-003.md", "")
    await missing()
    shutil.rmtree(tree.root / "old")
    tree.write("old/deep/other.md", "")
    await missing(1)
    tree.write("old/deep/SPEC-001.md", "")
    await missing()
    (tree.root / "new").rename(tree.root / "moved")
    (tree.root / "moved/a/b/SPEC-002.md").unlink()
    await missing(2)
    tree.write("moved/a/.gitignore", "b/\n")
    await missing(2, 3)
    for number in range(250):
        tree.write(f"many/{number}/x.md", "")
    (tree.root / "moved/a/.gitignore").unlink()
    await missing(2)
    tree.write("many/249/SPEC-002.md", "")
    await missing()


# The calls that take a path, made to find a file as macOS does: in any letter case, composed or not.
LIKE_MACOS = """
import builtins, os, unicodedata
listdir, lstat = os.listdir, os.lstat
fold = lambda name: unicodedata.normalize("NFD", name).lower()
def stored(path):
    if not (isinstance(path, str) and path.startswith(os.path.join(os.getcwd(), ""))):
        return path
    folder, name = os.path.split(path)
    try:
        return next(f"{stored(folder)}/{one}" for one in listdir(stored(folder)) if fold(one) == fold(name))
    except (OSError, StopIteration):
        return path
for owner, name in (os, "access"), (os, "stat"), (os, "lstat"), (os, "listdir"), (builtins, "open"):
    setattr(owner, name, lambda path, *rest, call=getattr(owner, name), **named: call(stored(path), *rest, **named))
"""


@pytest.mark.skipif(os.name == "nt", reason="tests/test_windows.py has the real thing")
def test_a_file_that_answers_to_several_spellings_is_indexed_once(tree):
    listed, other = "Docs/cafe\u0301.md", "docs/CAF\u00c9.md"
    tree.write(listed, "# SPEC-001: A\n[[SPEC-404]]\n")
    with Raw(patched(LIKE_MACOS), cwd=tree.root) as server:
        server.start(tree.root).open((tree.root / other).as_uri(), "# SPEC-001: B\n")
        assert server.diagnostics((tree.root / other).as_uri()) == []
        assert len(server.ask("workspace/symbol", {"query": "SPEC-001"})["result"]) == 1
    done = subprocess.run(
        [*patched(LIKE_MACOS), "check", "--json", other], cwd=tree.root, capture_output=True
    )
    found = [(one["file"], one["rule"]) for one in json.loads(done.stdout)["findings"]]
    assert found == [(listed, "graph:unresolved-reference")]
