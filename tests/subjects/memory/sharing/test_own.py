"""What is one person's own: cooldowns, and the personal store."""

import os

import pytest
from lsprotocol import types

from tests.harness.tree import Tree
from tests.subjects.memory.store import ADD, FILE, ago, entry, files, fill, load, mem, surfaced

MINE = "MY-2026-0001"


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("UDS_LSP_PERSONAL", "CI", "GITHUB_ACTIONS", "GITLAB_CI", "TF_BUILD", "PRE_COMMIT"):
        monkeypatch.delenv(name, raising=False)
    return Tree(tmp_path / "home")


def test_a_push_rests_for_its_reader_alone_and_is_counted_once_at_the_next_write(tree, tmp_path):
    old = entry(3, triggers=["fork"], stats={"last_surfaced": ago(2)})  # As 0.1.0 kept a cooldown.
    fill(tree, entry(1, triggers=["fork"]), entry(2), old).write("app.py", "fork()\n")
    before = files(tree)
    assert (surfaced(tree, "app.py", "--count"), files(tree)) == ([1], before)
    assert f"holds back 2 memories: {mem(3)}, {mem(1)}" in tree.run("memory", "surface", "app.py").stdout
    for _ in range(2):
        tree.run("memory", "feedback", mem(2), "valid", status=0)
        assert load(tree)[0]["stats"] == {
            "times_surfaced": 1,
            "last_surfaced": ago(0),
            "last_counted": ago(0),
        }
    teammate = os.environ | dict.fromkeys(
        ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(tmp_path / "teammate")
    )
    theirs = tree.json("memory", "surface", "app.py", env=teammate)
    assert ([one["entry"]["id"] for one in theirs["lessons"]], theirs["resting"]) == ([mem(1)], [mem(3)])


def test_the_personal_store_is_read_here_and_reaches_neither_the_project_nor_a_log(tree, home):
    fill(tree, entry(1, triggers=["fork"])).write("app.py", "fork()\n")
    tree.git("init", "-q")
    tree.git("add", "-A")
    before = files(tree)
    recorded = home.run(*ADD, "Private words", "--trigger", "fork", "--personal", status=0).stdout
    assert f"Recorded {MINE} in {home.root / FILE}" in recorded
    shown = tree.json("memory", "surface", "app.py", "--count")["lessons"]
    assert {one["entry"]["id"] for one in shown} == {mem(1), MINE}
    assert tree.json("memory", "feedback", MINE, "valid")["entry"]["id"] == MINE
    assert [(one["id"], one["stats"]["times_surfaced"]) for one in load(home)] == [(mem(1), 1)]
    assert [one["insight"] for one in tree.json("memory", "query", MINE)["entries"]] == ["Private words"]
    for refused in (("memory", "merge", mem(1), MINE), (*ADD, "New", "--related", MINE)):
        assert "kept apart" in tree.run(*refused, status=2).stderr
    logs = [
        tree.run("memory", "query", mem(1), "--json"),
        tree.run("memory", "surface", "--staged"),
        tree.run("memory", "query", env=os.environ | {"CI": "true"}),
    ]
    assert all(mem(1) in one.stdout and "MY-" not in one.stdout for one in logs)
    assert "MY-" not in tree.run("check", "--select", "memory:hint", "--json").stdout
    assert files(tree) == before


async def test_a_personal_lesson_gives_a_hint_in_a_project_without_a_store(editor, tree, home):
    fill(home, entry(1, triggers=["fork"]))
    ed = await editor("== app.py\nfork()\n")
    ed.open("app.py")
    assert [MINE in one.message for one in await ed.diagnostics("app.py")] == [True]
    await ed.execute(types.Command("", "uds.memory.feedback", arguments=[ed.uri("app.py"), MINE, "valid"]))
    assert (load(home)[0]["confidence"], list(tree.snapshot())) == (0.55, ["app.py"])
