"""Deciding that an installed file was edited, and whose it is."""

import time

import pytest

from tests.harness.tree import Tree
from tests.subjects.adopter.scenarios import (
    BREW,
    ENGLISH,
    JAPANESE,
    RULE,
    SOURCES,
    append,
    edited_files,
    folder_manifest,
    project_manifest,
    write_all,
)

CUPS = ".standards/cups.ai.yaml"
# Names that UDS ships: the first since 3.x, the second since 5.5.0.
TDD, PLAN = ".claude/skills/tdd-assistant/SKILL.md", ".claude/skills/plan/SKILL.md"
BROKEN = "---\nname: Not A Name\ndescription: Use when: asked\n---\n"
# The translation as upstream's installer leaves it: five keys from the English file, and no comment.
MERGED = """\
---
name: brew
source: ../../../../skills/brew/SKILL.md
source_version: 1.0.0
translation_version: 1.0.0
description: |
  お茶を淹れます。
  茶葉を指定します。
argument-hint: "[leaf]"
allowed-tools: Read, Bash(kettle:*)
disable-model-invocation: true
---
""" + JAPANESE.split("---\n")[2]
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
}


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        JAPANESE,
        MERGED,
        MERGED.replace("name: brew\n", "").replace("true\n", "true\nname: 'brew'\n"),
        ENGLISH.replace("\n", " \n").replace("Boil", "\nBoil"),
        *(save(MERGED) for save in SAVED_AS.values()),
    ],
)
def test_a_copy_of_the_canonical_or_a_variant_is_untouched(tree, text):
    write_all(tree, SOURCES | {BREW: text})
    assert edited_files(tree) == []


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (ENGLISH, "description: Brews tea.", "description: 泡茶。"),
        (ENGLISH, "Boil the water.", "  Boil the water."),
        (ENGLISH, "version: 1.0.0", "version: 1.0.0 # ours"),
        (MERGED, "allowed-tools: Read, Bash(kettle:*)", "allowed-tools: Bash"),
        (MERGED, "三分待ちます。", "五分待ちます。"),
    ],
)
def test_an_edit_is_reported_once_on_its_line(tree, text, old, new):
    write_all(tree, SOURCES | {BREW: text.replace(old, new)})
    (found,) = tree.findings(BREW)
    assert (found["rule"], found["severity"], tree.text_of(found)) == (RULE, "warn", new)


def test_originals_may_be_in_a_further_root(tree):
    write_all(Tree(tree.root.parent / "source"), SOURCES)
    write_all(tree, {BREW: MERGED, CUPS: "id: mugs\n", ".uds/lsp.yaml": "roots: [../source]\n"})
    assert edited_files(tree) == [CUPS]


@pytest.mark.parametrize("save", [str, *SAVED_AS.values()], ids=["as it is", *SAVED_AS])
@pytest.mark.parametrize("installed", [ENGLISH, ENGLISH.replace("\n", "\r\n")], ids=["lf", "crlf"])
def test_a_recorded_hash_settles_it(tree, save, installed):
    project_manifest(tree, "99.0.0", {TDD: installed, CUPS: installed})
    write_all(tree, {TDD: save(ENGLISH), CUPS: save(ENGLISH)})
    assert tree.findings() == []
    append(tree, TDD)
    append(tree, CUPS)
    assert edited_files(tree) == [TDD, CUPS]


def test_a_recorded_hash_clears_a_file_that_is_older_than_the_tree(tree):
    old = ENGLISH.replace("three", "two")
    project_manifest(tree, recorded={BREW: old}, skills={"names": ["brew"]})
    write_all(tree, SOURCES | {BREW: old})
    assert edited_files(tree) == []
    append(tree, BREW)
    assert edited_files(tree) == [BREW]


def test_the_catalogue_judges_only_the_releases_and_files_that_it_has(tree):
    write_all(tree, {TDD: BROKEN, TDD.replace("SKILL", "our-notes"): "Ours.\n"})
    folder_manifest(tree, "6.8.0", locale="zh-TW")
    (found,) = tree.findings()
    assert (found["rule"], found["file"]) == (RULE, TDD)
    assert "`uds update --skills --locale zh-tw`" in found["message"]
    for unknown in ("99.0.0", "5.9.0"):
        folder_manifest(tree, unknown)
        assert tree.findings() == []


@pytest.mark.parametrize("name", [PLAN, BREW, ".claude/skills/agents/SKILL.md"])
def test_a_name_not_shipped_by_the_installed_version_is_the_users_own(tree, name):
    folder_manifest(tree, "5.1.0-beta.5")
    project_manifest(tree, "6.8.0", {name: "As it was when upstream hashed the whole folder."})
    folder = name.split("/")[2]
    write_all(tree, {name: BROKEN, f"skills/{folder}/SKILL.md": ENGLISH.replace("brew", folder)})
    assert tree.rules() == ["skill:name", "yaml:invalid"]


def test_past_the_catalogue_the_manifests_names_tell_whose_a_skill_is(tree):
    mine = ".claude/skills/mine/SKILL.md"
    project_manifest(tree, "99.0.0", {BREW: "Before.", mine: "Before."}, skills={"names": ["brew"]})
    write_all(tree, {BREW: ENGLISH, mine: ENGLISH})
    assert edited_files(tree) == [BREW]


@pytest.mark.parametrize(
    "fields",
    [
        {"skills": {"installed": False}},
        {"skills": {"installed": True, "location": "marketplace"}},
        {"skills": {"installations": [{"agent": "claude-code", "level": "user"}]}},
        {"aiTools": ["cursor"]},
    ],
)
def test_skills_are_the_users_own_where_uds_put_its_own_elsewhere(tree, fields):
    tree.write(PLAN, ENGLISH)
    project_manifest(tree)
    assert edited_files(tree) == [PLAN]
    project_manifest(tree, **fields)
    assert edited_files(tree) == []


@pytest.mark.parametrize(
    "manifest",
    [
        '{"version": "6.8.0", "source": "other", "upstream": {"repo": "other/tool", "version": "6.8.0"}}',
        '{"version": 6, "source": "universal-dev-standards", "upstream": [], "skillHashes": 1}',
        '{"version": "6.8.0", "source": "universal-',
        "[" * 100_000,
        b"\xff\xfe",
    ],
    ids=["another tool's", "wrong types", "cut short", "deep", "binary"],
)
def test_a_foreign_or_broken_manifest_gives_nothing(tree, manifest):
    names = (".claude/skills/.manifest.json", ".standards/manifest.json", ".uds/installed.json")
    write_all(
        tree,
        dict.fromkeys(names, manifest) | {TDD: ENGLISH.replace("brew", "tdd-assistant"), CUPS: "id: cups\n"},
    )
    assert tree.findings() == []


def test_the_source_repository_is_exempt(tree):
    folder_manifest(tree)
    write_all(tree, {TDD: BROKEN, BREW: BROKEN, ".uds-source-repo": ""})
    assert tree.findings() == []


def test_a_nested_install_goes_by_its_own_manifest(tree):
    folder_manifest(Tree(tree.root / "app"))
    write_all(tree, {TDD: ENGLISH, f"app/{TDD}": ENGLISH})
    assert edited_files(tree) == [f"app/{TDD}"]


def test_an_installed_file_saved_in_another_encoding_names_the_cause(tree):
    folder_manifest(tree)
    tree.write(TDD, JAPANESE.encode("shift_jis"))
    (found,) = tree.findings()
    assert found["rule"] == RULE
    assert "not UTF-8" in found["message"]


def test_the_example_shows_the_rule(examples):
    (found,) = examples.findings("adopter")
    assert (found["rule"], examples.text_of(found)) == (RULE, "Always add our railcard to the list.")


@pytest.mark.parametrize(
    ("evidence", "old", "new", "line"),
    [
        ("hash", "minutes.\n", "minutes.\n\nServe.\n", 15),
        ("hash", "minutes.\n", "minutes. Or four.\nServe.", 13),
        ("hash", "minutes.\n", "minutes.\nServe.", 14),
        ("commit", "the water", "the milk", 12),
        ("original", "minutes.\n", "minutes.\nBoil the water.\n", 14),
        ("original", "Boil the water.\n", "", 12),
        ("original", "Steep for three minutes.\n", "", 12),
    ],
)
def test_an_edit_is_marked_where_it_is_with_whatever_shows_that(tree, evidence, old, new, line):
    project_manifest(tree, recorded={BREW: ENGLISH}, skills={"names": ["brew"]})
    write_all(tree, (SOURCES if evidence == "original" else {}) | {BREW: ENGLISH})
    if evidence == "commit":
        tree.commit()
    tree.write(BREW, "\ufeff" + ENGLISH.replace(old, new).replace("\n", "\r\n"))
    assert [found["line"] for found in tree.findings(BREW)] == [line]


def test_the_place_of_an_edit_follows_the_last_commit_in_a_whole_check(tree):
    project_manifest(tree, recorded={BREW: ENGLISH}, skills={"names": ["brew"]})
    tree.write(BREW, ENGLISH)
    tree.commit()
    tree.write(BREW, ENGLISH.replace("the water", "the milk"))
    time.sleep(0.03)  # Nothing is kept of a file that was written within one tick of the clock.
    assert [found["line"] for found in tree.findings()] == [12]
    tree.commit()
    assert tree.findings() == tree.findings(BREW)
