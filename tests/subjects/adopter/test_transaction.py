"""An install that is killed, runs out of space or meets another writer."""

import json
from functools import partial
from itertools import product

import pytest

from tests.harness.tree import needs_posix
from tests.subjects.adopter.interrupting import fill_disk, kill, restarts, run, save
from tests.subjects.adopter.scenarios import (
    BREW,
    ENGLISH,
    LOG,
    RECORD,
    SOURCES,
    append,
    folder_manifest,
    project_manifest,
    write_all,
)

JOURNAL = ".uds/installing.json"
POTS, GUIDE = ".standards/pots.md", ".claude/skills/brew/guide.md"
MINE = ".claude/skills/pour/SKILL.md"


def first_install(tree, source, install):
    write_all(source, {"skills/brew/Assets/leaf.png": b"\x89PNG\xff", "skills/brew/boil.sh": "#!/bin/sh\n"})
    (source.root / "skills/brew/boil.sh").chmod(0o755)
    tree.write(MINE, "---\nname: pour\ndescription: Our own.\n---\n")
    return ["--locale", "ja"]


def update_with_edits(tree, source, install):
    install()
    for name in ("skills/brew/SKILL.md", "skills/pour/SKILL.md", "core/pots.md"):
        append(source, name, "Newer.\n")
    source.write("skills/brew/new.md", "New.\n")
    append(tree, BREW, "Newer.\nOurs.\n")  # This is closer to the new text than to the old.
    append(tree, POTS, "Secret.\n")
    (tree.root / POTS).chmod(0o600)
    return []


def update_with_overlays(tree, source, install):
    install("--skills", "brew", "--standards", "human")
    append(tree, GUIDE, "Kept earlier.\n")
    install("--keep-edits")
    source.write("skills/brew/guide.md", "# The guide\n\nWarm the pot.\n")
    source.write("core/pots.md", "# Pots\n\nUse iron.\n")
    tree.write(POTS, "# Pots\n\nUse glass.\n")  # This conflicts.
    return ["--keep-edits"]


def change_of_locale(tree, source, install):
    write_all(tree, {BREW: ENGLISH, POTS: SOURCES["core/pots.md"]})
    folder_manifest(tree, locale="en")
    recorded = {name: tree.read(name) for name in (BREW, POTS, ".claude/skills/.manifest.json")}
    project_manifest(tree, recorded=recorded, skills={"names": ["brew"], "locale": "en"})
    append(tree, BREW, "Ours.\n")
    return ["--locale", "ja", "--standards", "human"]


def state(tree):
    """Return all files and folders, with their modes and contents."""
    return {
        str(path.relative_to(tree.root)): (path.stat().st_mode, path.is_file() and path.read_bytes())
        for path in tree.root.rglob("*")
    }


@pytest.mark.parametrize(
    ("scenario", "fault"),
    [
        *product([first_install, update_with_edits, change_of_locale], [kill, fill_disk]),
        (update_with_overlays, kill),
        pytest.param(update_with_overlays, fill_disk, marks=pytest.mark.slow),
    ],
)
def test_the_next_run_ends_as_an_unbroken_one(tree, source, install, scenario, fault):
    command = ["install", "--from", source.root]
    options = scenario(tree, source, install)
    before, rounds = state(tree), restarts(tree)
    next(rounds)
    _, said, _ = run(tree.root, command + options)
    whole = state(tree)
    assert JOURNAL not in whole
    for number in rounds:
        status, output, reached = run(tree.root, command + options, number - 1, fault)
        if not reached:
            break
        if status == 0:  # Only syncing a folder may fail without a word.
            assert state(tree) == whole
            continue
        if fault is fill_disk:
            assert (status, "No space left" in output) == (2, True), output
            assert not [name for name in state(tree) if name.endswith(".tmp")]
            assert JOURNAL in state(tree) or before.items() <= state(tree).items()
        # Once it has a journal, the next run need not be told the options again.
        status, output, _ = run(tree.root, command + ([] if JOURNAL in state(tree) else options))
        assert (status, state(tree)) == (0, whole), (number, output)
        assert [output.count(words) for words in ("your own", "saved in")] == [
            said.count(words) for words in ("your own", "saved in")
        ]
    assert number > 15


def test_the_tree_the_call_and_the_files_may_change_before_the_next_run(tree, source, install):
    install()
    command, japanese = ["install", "--from", source.root], source.read("locales/ja/core/pots.md")
    for number in restarts(tree):
        source.write("locales/ja/core/pots.md", japanese)
        if not run(tree.root, [*command, "--locale", "ja"], number, kill)[2]:
            break
        append(source, "locales/ja/core/pots.md", "新しい。\n")
        append(tree, BREW, "Ours.\n")
        assert run(tree.root, [*command, "--locale", "en"])[0] == 0
        assert (tree.read(BREW), tree.read(POTS)) == (ENGLISH, SOURCES["core/pots.md"])
        assert [line for line in tree.read(LOG).splitlines() if line[:1] in ("+", "-")][2:] == ["+Ours."]
        assert not [name for name in tree.snapshot() if name.endswith(".tmp")]


def test_a_file_saved_at_any_moment_of_an_install_is_kept(tree, source, install):
    install()
    saving = partial(save, tree.root / BREW, "Just typed.\n")
    logged = 0
    for number in restarts(tree):
        status, output, reached = run(
            tree.root, ["install", "--from", source.root, "--locale", "ja"], number, saving
        )
        if not reached:
            break
        assert status == 0, output
        in_log = LOG in tree.snapshot() and tree.read(LOG).count("+Just typed.")
        assert in_log + tree.read(BREW).count("Just typed.") == 1, number
        assert "お茶" in tree.read(BREW)
        logged += in_log
    assert logged > 5


def test_what_a_release_with_no_journal_left_is_completed(tree, install):
    litter = ".uds-lsp-0123456789ab.tmp"
    write_all(tree, {GUIDE: SOURCES["skills/brew/guide.md"], f".claude/skills/pour/{litter}": "---\n"})
    assert install().stderr == ""
    assert sorted(tree.snapshot()) == sorted([*json.loads(tree.read(RECORD))["files"], RECORD])
    assert {BREW, MINE} < tree.snapshot().keys()


@needs_posix
def test_any_write_clears_the_litter_beside_it(tree, source, install, tmp_path, monkeypatch):
    monkeypatch.setenv("UDS_LSP_CACHE", str(tmp_path / "fresh"))
    litter = ["skills/a/.uds-lsp-0123456789ab.tmp", "../fresh/uds-lsp/originals/.uds-lsp-0123456789ab.tmp"]
    write_all(tree, dict.fromkeys([*litter, "skills/a/mine.tmp"], "x"))
    tree.write("skills/a/SKILL.md", "---\nname: a\ndescription: Use when: asked\n---\n")
    tree.run("check", "--fix")
    install()
    assert [name for name in litter if (tree.root / name).exists()] == []
    assert tree.read("skills/a/mine.tmp") == "x"
