"""The translator's desk."""

from contextlib import suppress

import pytest

from tests.editors.scenario import GUIDE, GUIDE_JA, write_guide
from tests.editors.vscode import VSCode

pytestmark = pytest.mark.editor
ROW, LENS = ".sidebar .monaco-list-row", ".codelens-decoration"


def test_the_desk_takes_a_drifted_file_to_current(tree, launch):
    write_guide(tree)
    code = launch(VSCode).start(wait=False)  # Translations alone do not start the server.
    left, right = (f".monaco-editor[data-uri$='{tree.root.name}/{name}']" for name in (GUIDE, GUIDE_JA))

    def shows(selector, text):
        code.until(lambda: code.shows(selector, text))

    def says(text):
        shows(".statusbar-item", text)

    def use(title, selector, outcome):
        """Lenses move as others come and go, so a click may fall beside one."""
        link = f"{right} {LENS} a:has-text('{title}')"
        shows(link, title)

        def click():
            with suppress(AssertionError):  # It is gone, since an earlier click has worked.
                code.click(link, timeout=5000)

        code.until(lambda: code.shows(selector, outcome), click, every=10)

    code.command("UDS: Show Translations")
    shows(ROW, "Drifted1 file · 2 sections to do")
    code.click(f"{ROW}:has-text('2 to do')")
    code.arrive(GUIDE_JA)
    says("2 sections to do · by history, outline")
    shows(f"{left} {LENS}", "Changed since 2026-03-01")
    shows(f"{left} {LENS}", "Was “ninety”")
    says("Ln 7,")

    # The keys move both files, and so does scrolling either.
    code.press("F7")
    shows(f"{left} {LENS}", "Missing in ja")
    shows(f"{right} {LENS}", 'Missing here: "Serve"')
    code.until(lambda: not code.shows(f"{right} .view-lines", "九十度"))
    code.command("UDS: Mark Translation as Done")
    code.toast('Not marked as done. Finish "Serve"')
    code.command("Notifications: Clear All Notifications")
    code.call("workbench", f"{left} .view-lines", "hover", {"force": True})
    # To the very top, since a busy editor may skip any place on the way.
    code.until(
        lambda: code.shows(f"{right} .view-lines", "九十度"),
        lambda: [code.call("mouse", "", "wheel", 0, -120) for _ in range(20)],
        every=0.3,
    )

    code.press("Shift+F7")
    says("Ln 7,")
    code.press("ArrowDown", "ArrowDown", "Home", "Delete")
    code.insert("八")
    says("1 section to do")
    shows(f"{right} {LENS}", "Edited")
    shows(f"{left} {LENS}", "Was “ninety”")

    code.press("F7")
    use("Insert it", f"{right} {LENS}", "Still to translate")
    code.press("Control+End", "ArrowUp", "Shift+End")
    code.insert("- 笑う。")
    shows(f"{right} .view-line", "笑う")
    use("Mark as translated", ".statusbar-item", "Ready to mark as done")
    use("Mark as done", ".notification-toast", f"Marked as done. Save {GUIDE_JA}.")
    says("Current · by hash")
    shows(ROW, "ja100% current")
    code.saved(GUIDE_JA, "status: current")
    assert "八十度にする。\r\n" in tree.read(GUIDE_JA)
    assert tree.read(GUIDE_JA).endswith("## Serve\r\n\r\n- 笑う。\r\n")

    code.command("View: Close All Editors")
    code.until(lambda: not code.shows(".statusbar-item", "Current"))
