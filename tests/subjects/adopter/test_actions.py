"""Showing an edit, restoring and migrating, in an editor."""

from lsprotocol import types

from tests.subjects.adopter.scenarios import (
    BREW,
    ENGLISH,
    LOG,
    RULE,
    SOURCES,
    folder_manifest,
    project_manifest,
    write_all,
)

TDD = ".claude/skills/tdd-assistant/SKILL.md"
EDITED = ENGLISH.replace("three minutes", "a day")
AT_EDIT = (BREW, "Steep")


async def test_an_edit_is_reported_as_one_types_and_its_difference_shown(tree, editor):
    write_all(tree, SOURCES | {BREW: ENGLISH})
    ed = await editor()
    assert await ed.problems(BREW) == []
    assert await ed.titles(*AT_EDIT) == []
    ed.change(BREW, EDITED)
    assert await ed.problems(BREW) == [(RULE, "Steep for a day.")]
    await ed.act("Show the difference", *AT_EDIT)
    assert "-Steep for three minutes.\n+Steep for a day.\n" in ed.report()
    assert LOG not in tree.snapshot()


async def test_restoring_saves_an_unsaved_edit_to_disk_first(tree, source, install, editor):
    install("--locale", "ja")
    source.root.rename(source.root.with_name("gone"))
    installed = tree.read(BREW).replace("\n", "\r\n")
    tree.write(BREW, installed)
    ed = await editor()
    ed.replace(BREW, "三分", "五分")
    await ed.act("Restore the original", BREW, "五分")
    await ed.settles(BREW, [])
    assert ed.text(BREW) == installed
    assert "-三分待ちます。\n+五分待ちます。\n" in tree.read(LOG)


async def test_the_original_is_found_in_git_history(tree, editor):
    project_manifest(tree, recorded={TDD: ENGLISH})
    for text in (ENGLISH, EDITED):
        tree.write(TDD, text)
        tree.commit()
    ed = await editor()
    await ed.act("Restore the original", TDD)
    await ed.settles(TDD, [])
    assert ed.text(TDD) == ENGLISH
    assert "+Steep for a day." in tree.read(LOG)


async def test_with_no_original_nothing_is_offered_and_the_command_says_why(tree, editor):
    folder_manifest(tree)
    tree.write(TDD, EDITED)
    ed = await editor()
    assert (await ed.problems(TDD), await ed.titles(TDD)) == ([(RULE, "---")], [])
    await ed.execute(types.Command("", "uds.restoreInstalled", arguments=[ed.uri(TDD)]))
    assert "neither in this project nor in its git history" in ed.messages()[-1]
    assert ed.text(TDD) == EDITED
    assert LOG not in tree.snapshot()


async def test_with_a_log_that_cannot_be_written_nothing_is_offered_that_needs_it(tree, editor):
    write_all(tree, SOURCES | {BREW: EDITED, LOG: ""})
    (tree.root / LOG).chmod(0o444)
    ed = await editor()
    assert await ed.titles(*AT_EDIT) == [
        "Show the difference from the original",
        "Keep this edit as an overlay, in .uds/overlays/claude/skills/brew/SKILL.md.overlay",
    ]


async def test_a_chimera_is_replaced_with_the_variant_that_the_project_wants(tree, editor):
    write_all(tree, SOURCES | {BREW: EDITED, ".uds/install.yaml": "locale: ja\n"})
    ed = await editor()
    await ed.act("Replace with the ja variant", *AT_EDIT)
    await ed.settles(BREW, [])
    assert "name: brew\n" in ed.text(BREW)
    assert "お湯を沸かします" in ed.text(BREW)
    assert "-Steep for three minutes.\n+Steep for a day.\n" in tree.read(LOG)


async def test_with_the_log_open_the_file_is_restored_once_the_log_is_saved(tree, editor):
    write_all(tree, SOURCES | {BREW: EDITED, LOG: "# Ours\n"})
    ed = await editor()
    ed.change(LOG, "# Ours\n\nUnsaved.\n")
    await ed.act("Restore the original", *AT_EDIT)
    assert ed.messages()[-1].startswith(f"Save to finish: {LOG}.")
    assert ed.text(LOG).startswith("# Ours\n\nUnsaved.\n")
    assert ("+Steep for a day." in ed.text(LOG), ed.text(BREW)) == (True, EDITED)
    ed.save_all()
    await ed.settles(BREW, [])
    assert (ed.text(BREW), tree.read(LOG).count("+Steep for a day.")) == (ENGLISH, 1)


async def test_the_command_refuses_an_own_skill(tree, editor):
    write_all(tree, SOURCES | {BREW: EDITED})
    folder_manifest(tree)
    ed = await editor()
    await ed.execute(types.Command("", "uds.restoreInstalled", arguments=[ed.uri(BREW)]))
    assert "not an installed file that was edited" in ed.messages()[-1]
    assert tree.read(BREW) == EDITED


async def test_findings_follow_a_manifest_that_changes_on_disk(tree, editor):
    tree.write(TDD, ENGLISH.replace("brew", "tdd-assistant"))
    ed = await editor()
    assert await ed.problems(TDD) == []
    folder_manifest(tree)
    await ed.settles(TDD, [(RULE, "---")])
