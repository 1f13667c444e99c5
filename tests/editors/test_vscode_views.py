"""The translations view."""

import pytest

from tests.editors.scenario import DRIFTED_VARIANT, SKILL
from tests.editors.vscode import VSCode

pytestmark = pytest.mark.editor
ROW = ".sidebar .monaco-list-row"


def test_the_translations_view_and_the_drift_diff(project, launch):
    code = launch(VSCode).start()
    code.click(".activitybar [aria-label^='UDS - 2 drifted']", force=True)
    code.until(lambda: code.shows(ROW, "ja0% current · 0 of 3"))

    def use(row, button):
        row = f"{ROW}[aria-label^='{row}']"
        code.call("workbench", row, "hover")
        code.click(f"{row} [aria-label^='{button}']")

    use(f"{SKILL}, ja, drifted", "Show What Changed")
    code.until(lambda: code.shows(".monaco-diff-editor .original", "Steep for three minutes."))
    code.until(lambda: code.shows(".monaco-diff-editor .modified", "Steep for four minutes."))
    code.command("View: Close All Editors")

    code.click(f"{ROW}:has-text('Missing')")
    new = "locales/ja/skills/pour/SKILL.md"
    use("skills/pour/SKILL.md, ja, missing", "Create Translation")
    code.arrive(new)
    code.until(lambda: code.shows(".codelens-decoration", "Awaits review"))
    code.until(lambda: code.shows(f"{ROW}[aria-label^='skills/pour/SKILL.md, ja, awaits review']"))
    code.saved(new, "source: ../../../../skills/pour/SKILL.md")
    # While rows take over 300 ms to load, VS Code has a clock in place of the badge.
    code.until(lambda: code.shows(".activitybar [aria-label^='UDS - 2 drifted']"))

    code.open(DRIFTED_VARIANT, before="1.0.0")
    code.act("Show what changed")
    code.until(lambda: code.shows(".tab.active", "as translated, 2026-01-10"))
    code.open(DRIFTED_VARIANT, before="1.0.0")
    code.act("Mark as synced")
    code.until(lambda: code.shows(ROW, "ja33% current · 1 of 3"))

    code.open(SKILL)
    code.click(".codelens-decoration a:has-text('ja current')")
    code.until(lambda: code.shows(f"{ROW}.selected[aria-expanded=true]", "tea/SKILL.md"))


def test_a_double_click_creates_a_translation_once(project, launch):
    """The second click comes before the file exists, while it is being filled, or after."""
    pauses = {f"core/rule{number}.md": pause for number, pause in enumerate((0, 0, 20, 40, 100))}
    for name in pauses:
        project.write(name, "# Rule\n")
    code = launch(VSCode).start()
    code.click(".activitybar [aria-label^='UDS - 2 drifted']", force=True)
    code.click(f"{ROW}:has-text('Missing')")
    for name, pause in pauses.items():
        row = f"{ROW}[aria-label^='{name}, ja, missing']"
        code.call("workbench", row, "hover")
        code.call("workbench", f"{row} [aria-label^='Create Translation']", "dblclick", {"delay": pause})
        code.arrive(f"locales/ja/{name}")
        code.call("workbench", f"{ROW}[aria-label^='{name}, ja, awaits review']", "waitFor")
        code.saved(f"locales/ja/{name}", "# Rule")
    assert [project.read(f"locales/ja/{name}").count("# Rule") for name in pauses] == [1] * len(pauses)
    assert not code.shows(".tab.dirty")
    assert not code.shows(".notification-toast")
