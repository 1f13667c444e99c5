"""Editing in VS Code, where its own Markdown and skill features run beside ours."""

import pytest

from tests.editors.scenario import DECISION, DEPENDANTS, RELYING_CODE, SKILL, SPEC, STANDARD, SUCCESSOR
from tests.editors.vscode import VSCode

pytestmark = pytest.mark.editor

_HEADED = "docs/specs/SPEC-005-cosy.md"
_INSTALLED = ".claude/skills/tea-guide/SKILL.md"
_PROMPT = "locales/ja/prompts/tea.prompt.md"
_SKILLS = f"""
== {_INSTALLED}
---
name: tea-guide
scope: universal
status: stable
description: Brews tea.
allowed-tools: Read, Bash(git:*)
argument-hint: "[kind]"
---

# Brew tea
== prompts/tea.prompt.md
# Tea
== {_PROMPT}
---
source: ../../../prompts/tea.prompt.md
source_version: 1.0.0
translation_version: 1.0.0
---

# お茶
== skills/cup/SKILL.md
---
name: cup
description: Fills a cup.



---
"""


def test_a_refused_rename_shows_why_and_changes_nothing(project, launch):
    project.write(_HEADED, "# SPEC-005: Cosy\n\n## Wool\n\n[Up](#wool)\n")
    project.write("notes.md", f"[SPEC-005]({_HEADED})\n\n[it][cosy]\n\n[cosy]: {_HEADED}\n")
    code = launch(VSCode).start()

    # A heading with no id is still VS Code's to rename. So its rename is ready to take over from ours.
    code.open(_HEADED, before="ool")
    code.until(lambda: code.shows(".rename-box input"), lambda: code.press("Escape", "F2"))
    code.call("workbench", ".rename-box input", "fill", "Felt")
    code.press("Enter")
    code.saved(_HEADED, "## Felt\n\n[Up](#felt)")

    before = project.snapshot()
    for name, place, new, refusal in [
        (_HEADED, "PEC-005", "SPEC-001", "SPEC-001 is taken"),
        (_HEADED, "PEC-005", "cosy", "is not an id"),
        ("notes.md", "PEC-005]", "SPEC 9", "is not an id"),
        ("notes.md", "PEC-005-cosy.md)", "SPEC-001", "SPEC-001 is taken"),
        ("notes.md", "PEC-005-cosy.md\n", "other.md", "is not an id"),
    ]:
        code.open(name, before=place)
        code.rename(new)
        code.toast(refusal)
        code.click(".notification-toast .monaco-button:has-text('OK')")
        code.until(lambda: not code.shows(".notification-toast"))
        assert not code.shows(".tab.dirty")
    assert project.snapshot() == before


def test_a_correct_skill_has_no_warning_and_no_key_is_offered_twice(project, launch):
    project.add(_SKILLS)
    code = launch(VSCode).start()
    code.open("skills/cup/SKILL.md", before="\n\n---")
    offered = code.suggestions()
    assert {"allowed-tools", "argument-hint", "license"} <= set(offered)
    assert len(offered) == len(set(offered))
    code.press("Escape")
    for key, value in (("allowed-tools", "Read"), ("scope", "universal"), ("version", "1.0.0")):
        code.complete(key[:5], key)
        code.insert(f"{value}\n")
    code.saved("skills/cup/SKILL.md", "allowed-tools: Read\nscope: universal\nversion: 1.0.0\n")

    def is_warned_of():
        """VS Code checks only the file on the screen, 200 ms after it changes, and gives no sign if it is clean."""
        code.call("page", "", "waitForTimeout", 700)
        return code.problems()

    assert not is_warned_of()
    for name in (_INSTALLED, _PROMPT):
        code.open(name)
        assert not is_warned_of()

    # Whoever chooses VS Code's language for a skill gets its warnings back, but each key still once.
    code.open(SKILL, before="\n---\n\n")
    code.command("Change Language Mode")
    code.call("workbench", ".quick-input-box input[placeholder^='Select Language']", "fill", "Skill")
    code.until(lambda: code.shows(".quick-input-list .monaco-list-row.focused", "(skill)"))
    code.press("Enter")
    code.until(lambda: code.shows_diagnostic("'version' is not supported"))
    code.insert("\n")
    offered = code.until(lambda: [labels for labels in [code.suggestions()] if "scope" in labels])[0]
    assert {"allowed-tools", "argument-hint", "license"} <= set(offered)
    assert len(offered) == len(set(offered))


def test_a_new_file_opens_and_a_superseded_decisions_dependants_are_in_problems(project, launch):
    project.add(DEPENDANTS)
    code = launch(VSCode).start()

    def dependants():
        return [row for row in code.texts(".markers-panel .monaco-list-row") if "superseded" in row]

    code.open(DECISION)
    code.act("Supersede DEC-001")
    code.arrive(SUCCESSOR)
    code.until(lambda: len(dependants()) == 3)
    assert code.shows(".markers-panel", SPEC.rpartition("/")[2])

    # A row leads to its place, and goes once that is mended.
    code.click(
        ".markers-panel .monaco-list-row:has-text('was superseded by DEC-003'):has-text('[Ln 1,')",
        clickCount=2,
    )
    code.arrive(RELYING_CODE)
    code.act("Use DEC-003")
    code.until(lambda: len(dependants()) == 2)
    code.command("UDS: Clear Dependants")
    code.until(lambda: not dependants())
    code.open(DECISION)
    code.command("UDS: List Dependants")
    code.until(lambda: len(dependants()) == 2)

    code.open(STANDARD)
    code.act("Create the ja variant")
    code.arrive(f"locales/ja/{STANDARD}")
    code.until(lambda: code.shows(".codelens-decoration", "Awaits review"))
    code.open(STANDARD)
    code.until(lambda: code.shows(".codelens-decoration", "zh-TW missing · ja awaits review"))
