"""Branches of a store, merged by real git with the driver and the hooks of `setup git`."""

import os
import random
import subprocess
from collections import Counter
from contextlib import suppress

import pytest

from tests.harness.tree import Tree
from tests.subjects.memory.store import FILE, INDEX, entry, fill, load, mem
from uds_lsp.base.errors import UserError
from uds_lsp.engine.engine import Engine
from uds_lsp.engine.parameters import read_arguments
from uds_lsp.index.operations import Call, Caller
from uds_lsp.workspace.roots import Root

OTHER = ".memory/pattern.jsonl"


@pytest.fixture(autouse=True)
def _no_own_git_config(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)


def do(tree, command, **arguments):
    """Run a command without a process of its own, which would take most of a test's time."""
    engine = Engine()
    module = command.replace(" ", "_")
    (operation,) = [one for one in engine.operations(module) if one.command == command]
    call = Call(Caller.COMMAND, str(tree.root), engine.subjects, engine.open(Root(str(tree.root))))
    named = {(name if name.isupper() else f"--{name}"): one for name, one in arguments.items()}
    return engine.run(operation, call, read_arguments(operation, Caller.COMMAND, named)).result


def add(tree, insight, category="pitfall", **more):
    return do(tree, "memory add", insight=insight, category=category, **more).id


def started(tree):
    fill(tree, entry(1), entry(2), entry(3))
    fill(tree, entry(4, category="pattern"), entry(5, category="pattern"), name=OTHER)
    tree.write(INDEX, f"last_id: {mem(5)}\ntotal_entries: 5\nby_category:\n  pitfall: 3\n  pattern: 2\n")
    tree.git("init", "-q", "-b", "main")
    do(tree, "setup", CLIENT="git")
    tree.commit()
    tree.git("checkout", "-qb", "topic")
    return tree


def switch(tree, branch):
    tree.commit()
    tree.git("checkout", "-q", branch)


def stored(tree):
    """Each entry by its insight, with whether it is archived."""
    names = [name for name in sorted(tree.snapshot()) if name.endswith((".yaml", ".jsonl")) and name != INDEX]
    entries = [one | {"archived": "/archive/" in name} for name in names for one in load(tree, name)]
    assert len({one["id"] for one in entries}) == len({one["insight"] for one in entries}) == len(entries)
    return {one["insight"]: one for one in entries}


def wander(tree, chance, side, facts):
    """Do random things to a store, and note in `facts` what must be true of it ever after."""
    for step in range(chance.randint(3, 8)):
        live = [one for one in stored(tree).values() if not one["archived"]]
        one, other = chance.sample(live, 2) if len(live) > 1 else (None, None)
        word = f"{side}{step}"
        kind = (
            chance.choice(
                ["add", "add", "judge", "judge", "judge", "tag", "move", "retire", "merge", "comment"]
            )
            if one
            else "add"
        )
        if kind == "add":
            category = chance.choice(["pitfall", "pattern", "workaround"])
            add(tree, word, category, **({"related": [one["id"]]} if one else {}))
            facts.append(("related", word, one and one["insight"]))
        elif kind == "judge":
            note = chance.choice(["", word])
            do(tree, "memory feedback", ID=one["id"], RESULT="valid", note=note)
            facts.append(("verdict", one["insight"], note))
        elif kind == "tag":
            do(tree, "memory edit", ID=one["id"], tags=[*one.get("tags", ()), word])
            facts.append(("tag", one["insight"], word))
        elif kind == "move" and side == "theirs":
            with suppress(UserError):  # A block of YAML cannot go into JSON Lines.
                do(tree, "memory edit", ID=one["id"], category="workaround")
        elif kind == "retire":
            do(tree, "memory retire", ID=one["id"])
            facts.append(("archived", one["insight"], None))
        elif kind == "merge":  # Always the same way round, as the other is a conflict.
            keep, gone = sorted((one, other), key=lambda lesson: lesson["insight"])
            do(tree, "memory merge", KEEP=keep["id"], OTHER=gone["id"])
            facts += [("archived", gone["insight"], None), ("merged_from", keep["insight"], gone["insight"])]
        elif kind == "comment":
            tree.write(FILE, f"# {word}.\n{tree.read(FILE)}")
            facts.append(("comment", None, f"# {word}."))
    tree.write(f"{side}.md", "".join(f"{name} {one['id']}\n" for name, one in stored(tree).items()))


def merge_loses_nothing(folder, seed):
    folder.mkdir()
    tree, chance, facts = started(Tree(folder)), random.Random(seed), []
    wander(tree, chance, "theirs", facts)
    switch(tree, "main")
    wander(tree, chance, "ours", facts)
    tree.commit()
    tree.git("merge", "-q", "--no-edit", "topic")
    assert tree.git("status", "--porcelain") == ""
    entries, everything = stored(tree), b"".join(tree.snapshot().values()).decode()
    for kind, name, value in facts:
        if kind == "comment":
            assert everything.count(value) == 1
        elif kind == "archived":
            assert entries[name]["archived"]
        elif kind == "tag":
            assert value in entries[name]["tags"]
        elif kind != "verdict":
            assert not value or entries[value]["id"] in entries[name][kind]
    by_id = {one["id"]: one for one in entries.values()}
    for name, one in entries.items():
        notes = Counter(verdict.get("note", "") for verdict in one.get("feedback", ()))
        given = Counter(value for kind, of, value in facts if (kind, of) == ("verdict", name))
        assert notes >= given if "merged_from" in one else notes == given
        assert one.get("stats", {}).get("times_useful", 0) == notes.total()
        if "merged_from" not in one:
            assert one["confidence"] >= min(1, round(0.5 + 0.05 * notes.total(), 2))
        elif all(by_id[id].get("merged_into") == one["id"] for id in one["merged_from"]):
            assert notes.total() <= sum(kind == "verdict" for kind, _, _ in facts)
    for line in (tree.read("ours.md") + tree.read("theirs.md")).splitlines():
        name, _, id = line.rpartition(" ")
        assert entries[name]["id"] == id
    index = tree.read(INDEX)
    assert f"total_entries: {sum(not one['archived'] for one in entries.values())}\n" in index
    assert max(by_id) in index


@pytest.mark.parametrize("seed", range(3))
def test_two_branches_of_random_operations_merge_without_loss(tmp_path, seed):
    merge_loses_nothing(tmp_path / "clone", seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3, 15))
def test_the_same_holds_for_more_branches(tmp_path, seed):
    merge_loses_nothing(tmp_path / "clone", seed)


def test_a_rebase_follows_a_renumbered_lesson_through_later_commits(tree):
    first = add(started(tree), "mine")
    tree.commit()
    do(tree, "memory feedback", ID=first, RESULT="valid")
    add(tree, "elsewhere", "workaround", related=[first])
    switch(tree, "main")
    add(tree, "upstream one")
    add(tree, "upstream two")
    switch(tree, "topic")
    tree.git("rebase", "-q", "main")
    entries = stored(tree)
    assert [entries[name]["id"] for name in ("upstream one", "upstream two")] == [mem(6), mem(7)]
    assert entries["elsewhere"]["related"] == [entries["mine"]["id"]]
    assert [name for name, one in entries.items() if "feedback" in one] == ["mine"]
    assert tree.git("status", "--porcelain") == ""


def test_a_squash_merge_is_finished_in_the_index_and_another_tools_file_is_merged_by_lines(tree):
    foreign = ".memory/people.yaml"
    tree.write(foreign, "- name: a\n- name: b\n- name: c\n")
    tree.write("notes.md", f"See {add(started(tree), 'theirs', 'workaround')}.\n")
    tree.write(foreign, "- name: new\n" + tree.read(foreign))
    switch(tree, "main")
    add(tree, "ours")
    tree.write(foreign, tree.read(foreign) + "  age: 3\n")
    tree.commit()
    tree.git("merge", "-q", "--squash", "topic")
    tree.git("commit", "-qm", "Squashed")
    assert tree.git("status", "--porcelain") == ""
    assert tree.read(foreign) == "- name: new\n- name: a\n- name: b\n- name: c\n  age: 3\n"
    (tree.root / foreign).unlink()
    assert (stored(tree)["theirs"]["id"], tree.read("notes.md")) == (mem(7), f"See {mem(7)}.\n")


@pytest.mark.parametrize("picks", [["topic~2 topic~1"], ["topic~2", "topic~1"]])
def test_cherry_picks_take_their_references_along_and_their_verdicts_count_once(tree, picks):
    theirs = add(started(tree), "theirs")
    tree.write("notes.md", f"See {theirs}.\n")
    do(tree, "memory feedback", ID=mem(1), RESULT="valid")
    tree.git("add", "-A")
    tree.git("commit", "-qm", "Record", "--date=2020-01-01T00:00:00")
    tree.write("later.md", f"See {theirs}.\n")
    do(tree, "memory feedback", ID=mem(4), RESULT="invalid")
    tree.git("add", "-A")
    tree.git("commit", "-qm", "Mention", "--date=2020-01-02T00:00:00")
    do(tree, "memory feedback", ID=mem(1), RESULT="valid")
    switch(tree, "main")
    add(tree, "ours")
    tree.commit()
    for commits in picks:
        tree.git("cherry-pick", *commits.split())
    assert stored(tree)["theirs"]["id"] == mem(7)
    assert tree.read("notes.md") == tree.read("later.md") == f"See {mem(7)}.\n"
    assert tree.git("status", "--porcelain") == ""
    tree.git("merge", "-q", "--no-edit", "-Xours", "topic")
    by_id = {one["id"]: one for one in stored(tree).values()}
    figures = [
        (len(one["feedback"]), one["stats"], one["confidence"]) for one in (by_id[mem(1)], by_id[mem(4)])
    ]
    assert figures == [(2, {"times_useful": 2}, 0.6), (1, {"times_not_useful": 1}, 0.35)]
    assert len(by_id) == 7


def test_a_wish_for_hints_at_every_use_follows_a_lesson_that_the_other_branch_merged(tree):
    do(started(tree), "memory edit", ID=mem(2), **{"every-use": True})
    switch(tree, "main")
    do(tree, "memory merge", KEEP=mem(1), OTHER=mem(2))
    tree.commit()
    tree.git("merge", "topic")
    assert stored(tree)[entry(1)["insight"]]["every_use"] is True


def test_two_wordings_stand_between_markers_and_all_else_is_united(tree):
    do(started(tree), "memory edit", ID=mem(1), insight="Their words")
    tree.write(FILE, tree.read(FILE).replace("gamma2", "gamma2  # Seen twice"))
    add(tree, "theirs", "workaround")
    switch(tree, "main")
    do(tree, "memory edit", ID=mem(1), insight="Our words")
    add(tree, "ours")
    tree.commit()
    with pytest.raises(subprocess.CalledProcessError):
        tree.git("merge", "topic")
    markers = "<<<<<<< ours\n  insight: Our words\n=======\n  insight: Their words\n>>>>>>> theirs\n"
    assert markers in tree.read(FILE)
    assert "gamma2  # Seen twice\n" in tree.read(FILE)
    tree.write(FILE, tree.read(FILE).replace(markers, "  insight: Both\n"))
    tree.commit()
    assert [stored(tree)[name]["id"] for name in ("Both", "ours", "theirs")] == [mem(1), mem(6), mem(7)]
    assert tree.git("status", "--porcelain") == ""


def test_setup_keeps_what_is_there_and_can_be_run_twice_or_undone(tree):
    tree.git("init", "-q")
    own = {".gitattributes": "*.png binary\r\n*.gif binary", ".git/hooks/post-merge": "#!/bin/sh\nexit 0\n"}
    for name, text in (own | {".git/hooks/post-commit": "#!/usr/bin/env python\n"}).items():
        tree.write(name, text)
        (tree.root / name).chmod(0o755)
    config = tree.read(".git/config")
    assert "post-commit is left alone" in tree.run("setup", "git", status=0).stderr
    assert "reconcile" in tree.read(".git/hooks/post-merge").splitlines()[1]
    assert set(do(tree, "setup", CLIENT="git").files.values()) == {"unchanged"}
    do(tree, "setup", CLIENT="git", undo=True)
    assert {name: tree.read(name) for name in own} == own
    assert tree.read(".git/config") == config
    assert not (tree.root / ".git/hooks/post-rewrite").exists()
