"""Installing over what a user has edited or written."""

import shutil

import pyromark
import pytest

from tests.harness.tree import needs_posix
from tests.subjects.adopter.scenarios import (
    BREW,
    ENGLISH,
    LOG,
    SOURCES,
    append,
    edited_files,
    folder_manifest,
    write_all,
)

MINE = "---\nname: plan\ndescription: Our own planning.\n---\n"
PLAN = ".claude/skills/plan/SKILL.md"


def changed_lines(tree):
    lines = tree.read(LOG).splitlines()
    return [line for line in lines if line[:1] in "+-" and line and not line.startswith(("+++ b/", "--- a/"))]


def test_the_log_gets_the_users_edit_alone_though_the_tree_has_moved_on(tree, source, install):
    install()
    tree.write(BREW, ENGLISH.replace("Brews tea.", "泡茶。"))
    append(source, "skills/brew/SKILL.md", "New upstream.\n")
    assert BREW in install("--locale", "ja").stdout
    assert changed_lines(tree) == ["-description: Brews tea.", "+description: 泡茶。"]
    assert "お湯を沸かします" in tree.read(BREW)
    assert tree.findings() == []


def test_without_the_installed_text_the_edit_is_still_saved(tree, source, install, monkeypatch):
    install()
    append(tree, BREW, "Ours.\n")
    append(source, "skills/brew/SKILL.md", "New upstream.\n")
    monkeypatch.setenv("UDS_LSP_CACHE", str(tree.root.parent / "empty"))
    install()
    assert changed_lines(tree) == ["-New upstream.", "+Ours."]
    assert "its own changes show here too" in tree.read(LOG)


def test_an_untouched_file_is_renewed_without_an_entry(tree, source, install):
    install()
    append(source, "skills/brew/SKILL.md")
    install()
    assert tree.read(BREW) == source.read("skills/brew/SKILL.md")
    assert LOG not in tree.snapshot()


@pytest.mark.parametrize("log", ["# Ours", "\ufeff# Ours\r\n", "# Ours\n\n`````\nleft open\n"])
def test_an_edit_stays_text_and_what_the_log_held_stays_too(tree, install, log):
    install()
    tree.write(LOG, log)
    for edit in ("```\n# Out\n``````\n<b>[[SPEC-404]]</b>\n", "Second.\n", "Second.\n"):
        append(tree, BREW, edit)
        install()
    text = tree.read(LOG)
    assert text.startswith(log)
    assert changed_lines(tree) == ["+```", "+# Out", "+``````", "+<b>[[SPEC-404]]</b>", "+Second."]
    assert text.count("\r") == (text.count("\n") if "\r" in log else 0)
    html = pyromark.html(text)
    assert (html.count("<h2>"), html.count('class="language-diff"'), html.count("<b>")) == (2, 2, 0)
    assert tree.findings() == []


@pytest.mark.parametrize("fault", ["read-only", "not UTF-8", "a link"])
def test_nothing_is_replaced_if_the_edit_cannot_be_saved(tree, install, fault):
    install()
    append(tree, BREW)
    tree.write("../outside.md", "")
    if fault == "a link":
        (tree.root / LOG).symlink_to("../outside.md")
    else:
        tree.write(LOG, b"\xff" if fault == "not UTF-8" else b"")
        (tree.root / LOG).chmod(0o444)
    before = tree.snapshot()
    assert LOG in install("--locale", "ja", status=2).stderr
    assert tree.snapshot() == before


def test_a_file_that_cannot_be_read_or_is_a_link_is_left_as_it_is(tree, install):
    install()
    guide = tree.root / ".claude/skills/brew/guide.md"
    write_all(tree, {BREW: ENGLISH.encode("utf-16"), "notes.md": "Ours.\n"})
    guide.unlink()
    guide.symlink_to("../../../notes.md")
    before = tree.snapshot()
    warnings = install().stderr
    assert "not UTF-8" in warnings
    assert "symbolic link" in warnings
    assert tree.snapshot() == before


@pytest.mark.parametrize("version", [None, "5.1.0-beta.5"])
def test_an_own_skill_is_skipped_now_and_later(tree, source, install, version):
    write_all(source, {"skills/plan/SKILL.md": ENGLISH, "skills/plan/guide.md": "Theirs.\n"})
    write_all(tree, {PLAN: MINE, ".standards/pots.md": "Our pots.\n"})
    if version:
        folder_manifest(tree, version)
    for locale in ("en", "ja"):
        assert ".claude/skills/plan is your own" in install("--locale", locale).stderr
        assert [name for name in tree.snapshot() if "/plan/" in name] == [PLAN]
        assert (tree.read(PLAN), tree.read(".standards/pots.md")) == (MINE, "Our pots.\n")
        assert tree.findings() == []
    tree.write(".uds/lsp.yaml", "roots: [../source]\n")
    assert edited_files(tree) == []
    shutil.rmtree(tree.root / ".claude/skills/plan")
    install()
    assert tree.read(PLAN) == ENGLISH


def test_a_skill_that_upstream_installed_is_migrated(tree, source, install):
    source.write("skills/plan/SKILL.md", ENGLISH)
    folder_manifest(tree, "6.8.0")
    write_all(tree, {PLAN: ENGLISH + "Ours.\n", ".claude/skills/plan/notes.md": "Ours too.\n"})
    install()
    assert (tree.read(PLAN), changed_lines(tree)) == (ENGLISH, ["+Ours."])
    assert tree.read(".claude/skills/plan/notes.md") == "Ours too.\n"
    assert tree.findings() == []


def test_a_copy_made_by_hand_is_taken_over(tree, install):
    tree.write(BREW, ENGLISH)
    install("--locale", "ja")
    assert "お茶" in tree.read(BREW)
    assert LOG not in tree.snapshot()


def test_a_project_installs_its_own_tree(tree):
    write_all(tree, SOURCES | {BREW: ENGLISH + "Ours.\n"})
    tree.run("install", "--from", ".", "--locale", "ja", status=0)
    assert changed_lines(tree) == ["+Ours."]
    assert {name: tree.read(name) for name in SOURCES} == SOURCES
    assert edited_files(tree) == []


def test_spacing_in_a_hook_or_in_indented_code_is_an_edit(tree, source, install):
    text = "---\ndescription: Tea\nhooks:\n  command: |\n    if a:\n      b\n    c\n---\n\n    d\n    e\n"
    source.write("skills/brew/SKILL.md", text)
    install()
    for old, new in (("    c", "      c"), ("    d\n", "    d\n\n")):
        tree.write(".claude/skills/brew/SKILL.md", text.replace(old, new))
        assert "Edits to 1 file" in install().stdout


def test_spacing_is_an_edit_wherever_it_has_a_meaning(tree, source, install):
    files = {
        "boil.sh": "cat <<END\nHot\nwater\nEND\n",
        "cups.yaml": "text: |\n  Hot\n  water\n",
        "steps.md": "```sh\nHot\nwater\n```\n",
        "words.md": "Hot\nwater\n",
    }
    write_all(source, files, under="skills/brew/")
    install()
    spaced = {name: text.replace("Hot\n", "Hot\n\n") for name, text in files.items()}
    write_all(tree, spaced, under=".claude/skills/brew/")
    tree.write(".uds/lsp.yaml", "roots: [../source]\n")
    found = [(one["file"].rpartition("/")[2], one["line"]) for one in tree.findings()]
    assert found == [("boil.sh", 3), ("cups.yaml", 3), ("steps.md", 3)]
    install()
    assert changed_lines(tree) == ["+", "+", "+"]


@needs_posix
def test_a_scripts_mode_follows_the_tree_but_one_that_the_user_gave_stays(tree, source, install):
    files = {"boil.sh": b"#!/bin/sh\n", "kettle": b"\x7fELF\xff", "ours.sh": b"#!/bin/sh\n"}
    write_all(source, files, under="skills/brew/")
    install()
    (tree.root / ".claude/skills/brew/ours.sh").chmod(0o755)
    for mode in (0o755, 0o644):
        for name in ("boil.sh", "kettle"):
            (source.root / "skills/brew" / name).chmod(mode)
        assert "2 files written" in install().stdout
        modes = [(tree.root / ".claude/skills/brew" / name).stat().st_mode & 0o777 for name in files]
        assert modes == [mode, mode, 0o755]
    assert "0 files written" in install().stdout
