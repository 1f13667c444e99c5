"""The page of `uds-lsp report` in Chromium, with markup wherever a user's text goes."""

import pytest

from tests.editors.browser import Browser
from tests.subjects.memory.store import entry, fill, log

pytestmark = pytest.mark.editor
MARKUP = "<img src=x onerror=\"document.title='ran'\">&amp;{{7*7}}"
CLOSING = "</title></script></table><script>document.title='ran'</script><!--"
OURS = "html head meta title link style body header h1 h2 p span code div a strong svg rect nav input button main section details summary b small table thead tbody tr th td ul li script"


@pytest.fixture
def page(examples, launch):
    examples.write(f"core/{MARKUP}.md", f"# Fees\n\nText.\n\n## `{MARKUP}`\n\n- One\n- Two\n")
    examples.write(f"locales/ja/core/{MARKUP}.md", "# 手数料\n\n本文です。\n")
    examples.write(
        "docs/SPEC-009.md", f"---\nid: SPEC-009\ntitle: {CLOSING}\n---\n\n- **AC-1**: {'x' * 90}\n"
    )
    examples.write(f"src/{MARKUP}.py", "# implements SPEC-009:AC-1\ndef fee(): ...\n")
    fill(examples, entry(7, insight=CLOSING, confidence=0.1, feedback=log("invalid")), name=".memory/x.yaml")
    examples.run("report", "--title", CLOSING, status=0)
    browser = launch(Browser)
    browser.start_browser()
    browser.call("page", "", "goto", (examples.root / "uds-lsp-report.html").as_uri())
    return browser


def test_the_report(page, examples):
    def value(expression):
        return page.call("page", "", "evaluate", expression)

    def shown(selector):
        return page.texts(f"{selector} >> visible=true")

    def press(*keys):
        for key in keys:
            page.call("keyboard", "", "press", key)

    def search(text):
        press("/")
        page.call("keyboard", "", "type", text)

    # Users' text stays text, and nothing is loaded.
    assert value("document.title") == f"{CLOSING} · uds-lsp report"
    assert set(value("[...document.querySelectorAll('*')].map(one => one.localName)")) <= set(OURS.split())
    assert value("document.scripts.length") == 1
    assert shown("h1") == [CLOSING]
    assert f"locales/ja/core/{MARKUP}.md:1" in shown("#findings tbody th")
    assert any(MARKUP in name for name in shown("#translations li"))
    assert CLOSING in shown("#trace summary small")
    assert f"src/{MARKUP}.py" in shown("#trace td code")
    assert CLOSING in shown("#memory td p")
    assert value("performance.getEntriesByType('resource').length") == 0
    assert page.call("console", "", "slice") == []

    # Searching, by keyboard. It opens what it finds, and afterwards closes it again.
    page.call("workbench", "#close", "press", "Enter")
    assert shown("tbody tr") == []
    search("CANCELLED trains")
    assert shown("tbody th") == ["locales/ja/core/refunds.md:8", "locales/ja/core/refunds.md"]
    assert shown("#matches") == ["2 rows for CANCELLED trains"]
    assert shown(".groups.specs") == []
    page.call("workbench", "#open", "focus")
    search('spec-004:ac "no tests" -card')
    assert shown("tbody th") == ["AC-3 A delay of an hour earns half of the fare back."]
    press("Escape")
    assert (shown("tbody tr"), len(shown("#trace summary"))) == ([], 5)
    page.call("workbench", "#trace summary >> nth=0", "press", "Enter")
    assert len(shown("tbody tr")) == 3

    # Sorting groups and rows, by text and by number.
    page.call("workbench", "#open", "press", "Enter")
    page.call("workbench", ".specs .columns button >> text=Requirements", "press", "Enter")
    assert shown("#trace summary .name b")[:2] == ["SPEC-004", "SPEC-001"]
    press("Space")
    assert shown("#trace summary .name b")[0] == "SPEC-002"
    first = ".locales .group:first-of-type"
    page.call("workbench", f"{first} th button >> text=To do", "click")
    to_do = [int(text or 0) for text in shown(f"{first} td:nth-child(3)")]
    assert to_do == sorted(to_do, reverse=True) != sorted(to_do)
    page.call("workbench", f"{first} th button >> text=File", "click")
    assert shown(f"{first} tbody th")[0] == "locales/ja/ai/standards/fares.ai.yaml"

    # A phone, the dark, and paper, which is white in the dark too.
    page.call("page", "", "setViewportSize", {"width": 320, "height": 700})
    assert value("document.documentElement.scrollWidth") <= 320
    background = "getComputedStyle(document.body).backgroundColor"
    light = value(background)
    page.call("page", "", "emulateMedia", {"colorScheme": "dark"})
    assert value(background) != light
    rows = len(shown("tbody tr"))
    page.call("page", "", "emulateMedia", {"media": "print"})
    assert (value(background), shown("#search"), len(shown("tbody tr"))) == (light, [], rows)
    page.call("page", "", "emulateMedia", {"media": "screen"})

    # The policy stops any other script and any load. That leaves the page with no script, and all its rows.
    examples.write("dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    altered = "<img src=dot.svg><script>document.title='ran';"
    examples.write("altered.html", examples.read("uds-lsp-report.html").replace("<script>", altered))
    page.call("page", "", "goto", (examples.root / "altered.html").as_uri())
    assert value("[document.title == 'ran', document.images[0].naturalWidth]") == [False, 0]
    assert (shown("#search"), shown("button"), len(shown("tbody tr"))) == ([], [], rows)
    page.call("workbench", "#memory summary", "press", "Enter")
    assert shown("#memory tbody tr") == []
