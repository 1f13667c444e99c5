"""Overlays: an edit that outlives every install."""

import json
import shutil

from tests.harness.tree import needs_git
from tests.subjects.adopter.scenarios import BREW, ENGLISH, LOG, RECORD, RULE, append, edited_files

OVERLAY = ".uds/overlays/claude/skills/brew/SKILL.md.overlay"
SOURCE = "skills/brew/SKILL.md"
NOT_APPLIED = "adopter:overlay-not-applied"
LEMON = "\nServe with lemon.\n"


@needs_git
def test_an_edit_is_merged_into_each_new_text(tree, source, install, tmp_path, monkeypatch):
    install()
    tree.write(BREW, (ENGLISH + LEMON).replace("\n", "\r\n"))
    before = tree.snapshot()
    assert "would be kept" in install("--keep-edits", "--dry-run").stdout
    assert tree.snapshot() == before
    assert OVERLAY in install("--keep-edits").stdout
    assert tree.rules("--select", "adopter") == []

    # Another machine has no copy of the original. The tree changes a line, and adds one at the end too.
    monkeypatch.setenv("UDS_LSP_CACHE", str(tmp_path / "elsewhere"))
    newer = ENGLISH.replace("Boil", "Heat") + "Stir.\n"
    source.write(SOURCE, newer)
    assert install().stderr == ""
    assert tree.read(BREW) == (newer + LEMON).replace("\n", "\r\n")
    assert (edited_files(tree), LOG in tree.snapshot()) == ([], False)

    # A further edit is reported, and a plain install logs that one alone.
    append(tree, BREW, "And milk.\n")
    assert [tree.text_of(one) for one in tree.findings("--select", RULE)] == ["And milk."]
    shutil.rmtree(tree.root / ".standards")
    install("--locale", "en")
    assert [line for line in tree.read(LOG).splitlines() if line[:1] in ("+", "-")][2:] == ["+And milk."]
    shutil.rmtree(tree.root / ".claude")
    install("--locale", "ja")
    assert tree.read(BREW).endswith("三分待ちます。\n" + LEMON)

    (tree.root / OVERLAY).unlink()
    assert edited_files(tree) == [BREW]


@needs_git
def test_a_conflict_loses_nothing_and_leaves_no_marker(tree, source, install):
    install()
    tree.write(BREW, ENGLISH.replace("three", "five"))
    install("--keep-edits")
    kept, newer = tree.read(OVERLAY), ENGLISH.replace("three", "four")
    source.write(SOURCE, newer)
    assert "conflicts" in install().stderr
    assert (tree.read(BREW), tree.read(OVERLAY)) == (newer, kept)
    assert "+Steep for five minutes." in tree.read(LOG)
    assert tree.rules("--select", "adopter") == [NOT_APPLIED]

    # The edit is made again. Then the tree gains the same key, on a line far enough away to merge.
    tree.write(BREW, newer.replace("name: brew\n", "name: brew\nmodel: small\n"))
    assert install("--keep-edits").stderr == ""
    newest = newer.replace("true\n", "true\nmodel: large\n")
    source.write(SOURCE, newest)
    assert ("conflicts" in install().stderr, tree.read(BREW)) == (True, newest)

    append(tree, OVERLAY, "<<<<<<< HEAD\n")
    source.write(SOURCE, ENGLISH)
    assert ("merge conflict" in install().stderr, tree.read(BREW)) == (True, newest)


def test_the_edit_to_an_ignored_file_stays_out_of_git(tree, source, install):
    tree.write(".gitignore", ".claude/\n")
    install()
    tree.commit()
    append(tree, BREW, "Password: hunter2\n")
    install("--keep-edits")
    shutil.rmtree(tree.root / ".claude")
    append(source, SOURCE, "Stir.\n")
    install()
    assert tree.read(BREW) == ENGLISH + "Stir.\nPassword: hunter2\n"

    shutil.rmtree(tree.root / ".claude")
    tree.write(".gitignore", "")
    assert "not private any more" in install().stderr
    tree.commit()
    assert "hunter2" not in tree.git("log", "-p")


def test_a_choice_of_skills_and_the_version_are_recorded(tree, source, install, tmp_path, monkeypatch):
    source.write("cli/package.json", '{"version": "6.0.0"}')
    source.commit()
    assert "Did you mean brew?" in install("--skills", "bruw", status=2).stderr
    install("--skills", "brew")
    record = json.loads(tree.read(RECORD))
    assert (record["skills"], record["version"]) == (["brew"], "6.0.0")
    assert record["commit"] == source.git("rev-parse", "HEAD").strip()

    # Only the tree's history still has the text that was edited.
    monkeypatch.setenv("UDS_LSP_CACHE", str(tmp_path / "elsewhere"))
    append(tree, BREW)
    source.write(SOURCE, ENGLISH.replace("Boil", "Heat"))
    source.commit()
    assert install("--keep-edits").stderr == ""
    assert tree.read(BREW) == source.read(SOURCE) + LEMON
    assert not (tree.root / ".claude/skills/pour").exists()
    (line,) = install("--skills", "all", "--locale", "ko").stderr.splitlines()[1:]
    assert "No ko variant of 2 skills and 2 standards, falling back to English: brew, pour." in line


@needs_git
async def test_the_editor_keeps_an_unsaved_edit(tree, source, install, editor):
    install()
    ed = await editor()
    ed.replace(BREW, "three", "five")
    await ed.act("Keep this edit as an overlay", BREW, "five")
    await ed.settles(BREW, [])
    source.write(SOURCE, ENGLISH.replace("Boil", "Heat"))
    install()
    assert tree.read(BREW) == ENGLISH.replace("Boil", "Heat").replace("three", "five")
