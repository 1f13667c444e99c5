"""The impact graph and the translations view."""

import pytest

from tests.editors.scenario import CODE, DECISION, DRAFT, DRIFTED_VARIANT, SKILL, SPEC
from tests.editors.vscode import VSCode

pytestmark = pytest.mark.editor
MARKUP = "<img src=x onerror=alert(1)> <b>杯</b>"
ROW = ".sidebar .monaco-list-row"
# The legend's colour for specs, once the canvas has pixels of it too.
_SPEC_COLOUR = """{
  const colour = getComputedStyle(document.querySelector("#legend .spec"), "::before").backgroundColor;
  const [r, g, b] = colour.match(/\\d+/g).map(Number);
  const canvas = document.querySelector("canvas[data-id$=node]");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  data.some((red, i) => i % 4 == 0 && red == r && data[i + 1] == g && data[i + 2] == b) ? colour : null;
}"""


def test_the_impact_graph(project, launch):
    project.write(DRAFT, f"---\nid: DEC-002\ntitle: {MARKUP}\nrelated: []\n---\n")
    project.write(DECISION, project.read(DECISION).replace("accepted", "superseded"))
    code = launch(VSCode).start()

    def says(text):
        code.until(lambda: code.shows("#detail", text, "webview"))

    def tab(title):
        code.until(lambda: code.shows(".tab.active", title))

    def spec_colour():
        return code.call("webview", "body", "evaluate", _SPEC_COLOUR)

    # A lone node is in the middle of the canvas. Its title stays text.
    code.open(DRAFT)
    code.command("UDS: Show Impact Graph")
    says("1 node, 0 edges")
    code.open(CODE, before="return")
    code.click("#canvas", "webview")
    says(f"DEC-002 · {MARKUP}")
    tab("DEC-002-cups.md")
    assert code.call("webview", "img, b", "count") == 0
    policy = code.call("webview", "meta[http-equiv=Content-Security-Policy]", "getAttribute", "content")
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy

    # An edit that is not saved redraws it.
    code.click("#find", "webview")
    code.click(".view-lines")
    code.open(DRAFT, before="]")
    code.insert("SPEC-001")
    says("5 nodes, 4 edges")
    assert code.texts("#legend li", "webview") == ["code", "decision", "spec", "stub", "superseded"]
    code.call("webview", "#hops", "selectOption", "1")
    says("2 nodes, 1 edge")

    # By keyboard: find a node, open it, and centre on it.
    code.call("webview", "#find", "fill", "沖泡")
    says("1 of 2 nodes")
    code.call("webview", "#find", "press", "Enter")
    tab(SPEC.rpartition("/")[2])
    code.call("webview", "#find", "press", "Shift+Enter")
    tab("Impact of SPEC-001")
    code.call("webview", "#find", "press", "Escape")
    says("4 nodes, 3 edges")

    # The code action leads here too, around the function that the cursor is in.
    code.click(".view-lines")
    code.open(CODE, before="return")
    code.act("Show the impact of brew")
    tab("Impact of src/brew.py:brew")
    code.click("#follow", "webview")
    code.click(".view-lines")
    code.open(DECISION)
    tab("Impact of DEC-001")
    code.click("#whole", "webview")
    says("6 nodes, 4 edges")  # With the standard, which has no edge.

    before = code.until(spec_colour)
    code.command("Preferences: Toggle between Light/Dark Themes")
    code.until(lambda: spec_colour() not in (before, None))
    assert not [line for line in code.call("console", "", "slice") if "nonce-" in line]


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
    assert code.shows(".monaco-diff-editor .modified", "Steep for four minutes.")
    code.command("View: Close All Editors")

    code.click(f"{ROW}:has-text('Missing')")
    new = "locales/ja/skills/pour/SKILL.md"
    use("skills/pour/SKILL.md, ja, missing", "Create Translation")
    code.arrive(new)
    code.until(lambda: code.shows(".codelens-decoration", "Awaits review"))
    code.until(lambda: code.shows(f"{ROW}[aria-label^='skills/pour/SKILL.md, ja, awaits review']"))
    code.saved(new, "source: ../../../../skills/pour/SKILL.md")
    assert code.shows(".activitybar [aria-label^='UDS - 2 drifted']")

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
