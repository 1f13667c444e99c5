"""The impact graph."""

import json

import pytest

from tests.editors.scenario import CODE, DECISION, DRAFT, SPEC
from tests.editors.vscode import VSCode

pytestmark = pytest.mark.editor
MARKUP = "<img src=x onerror=alert(1)> <b>杯</b>"
# What is wrong with the labels, going by where the browser has put each line of their text.
_FAULTS = """(inSight => {
  const within = (a, b) =>
    a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const meet = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const frame = (element) => element.getBoundingClientRect();
  const labels = [...document.querySelectorAll(".box, .wording")];
  const faults = [];
  for (const label of [...labels, ...document.querySelectorAll("#ties [open] .choose")]) {
    const range = new Range();
    range.selectNodeContents(label);
    if (![...range.getClientRects()].every((line) => within(line, frame(label))))
      faults.push(`spills: ${label.innerText}`);
  }
  const bounds = frame(document.querySelector(inSight ? "#canvas" : "#sizer"));
  labels.forEach((label, index) => {
    if (!within(frame(label), bounds)) faults.push(`cut off: ${label.innerText}`);
    for (const other of labels.slice(0, index))
      if (meet(frame(label), frame(other))) faults.push(`${label.innerText} covers ${other.innerText}`);
  });
  const list = document.querySelector("#list");
  if (list.scrollWidth > list.clientWidth) faults.push("the list is too wide");
  const scale = frame(labels[0]).height / labels[0].offsetHeight;
  return scale < 0.75 ? [...faults, `too small: ${scale}`] : faults;
})(%s)"""
_TIES = """[...document.querySelectorAll("#ties [open] .choose")].map((row) =>
  [row.closest("details").querySelector(".relation"), ...row.querySelectorAll(".name, .title")]
    .map((part) => part.innerText))"""

_CHOSEN_IN_SIGHT = """{
  const chosen = document.querySelector(".spot.chosen");
  const { x, y, width, height } = chosen.getBoundingClientRect();
  const onTop = chosen.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  [chosen.querySelector(".name").innerText, onTop, document.querySelector("#stage").style.scale];
}"""


class Panel:
    def __init__(self, code):
        self.code = code

    def says(self, text, where="#summary"):
        self.code.until(lambda: self.code.shows(where, text, "webview"))

    def is_about(self, title):
        self.code.until(lambda: self.code.shows(".tab.active", title))

    def click(self, selector, **options):
        self.code.click(selector, "webview", **options)

    def value(self, script):
        return self.code.call("webview", "body", "evaluate", script)

    def ties(self):
        return sorted(map(tuple, self.value(_TIES)))

    def faults(self, *, in_sight):
        return self.value(_FAULTS % str(in_sight).lower())


def test_the_impact_graph(project, launch):
    project.write(DRAFT, f"---\nid: DEC-002\ntitle: {MARKUP}\nrelated: []\n---\n")
    project.write(DECISION, project.read(DECISION).replace("accepted", "superseded"))
    code = launch(VSCode).start()
    graph = Panel(code)

    # A title stays text, and a double click opens the file.
    code.open(DRAFT)
    code.command("UDS: Show Impact Graph")
    graph.says("1 node, 0 ties")
    graph.says(f"DEC-002 {MARKUP}", ".card")
    code.click(".view-lines")
    code.open(CODE, before="return")
    graph.click(".card", clickCount=2)
    graph.is_about("DEC-002-cups.md")
    assert code.call("webview", "img, b:not(.name)", "count") == 0
    policy = code.call("webview", "meta[http-equiv=Content-Security-Policy]", "getAttribute", "content")
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy

    # An edit that is not saved redraws it. The legend's entries are filters.
    code.click(".view-lines")
    code.open(DRAFT, before="]")
    code.insert("SPEC-001")
    graph.says("5 nodes, 4 ties")
    legend = ["".join(text.split()) for text in code.texts("#legend > *", "webview")]
    assert legend == ["DEC2", "SPEC2", "code1", "stub", "superseded", "impacts2", "implements1", "relatedto1"]
    for entry, left in (("code", "4 nodes, 3 ties · 1 node hidden"), ("impacts", "3 nodes, 2 ties")):
        graph.click(f"#legend button:has-text('{entry}')")
        graph.says(left)
        graph.click(f"#legend button:has-text('{entry}')")
    code.call("webview", "#hops", "selectOption", "1")
    graph.says("2 nodes, 1 tie")

    # A search ends when a node is chosen, whose list has the ties beyond the picture too.
    code.call("webview", "#find", "fill", "沖泡")
    graph.says("1 of 2 nodes", "#detail")
    code.call("webview", "#find", "press", "Enter")
    graph.is_about(SPEC.rpartition("/")[2])
    assert code.call("webview", "#find", "inputValue") == ""
    ties = [
        ("impacted by", "DEC-001", "Kettle"),
        ("implemented by", "brew", "brew.py"),
        ("related to", "DEC-002", MARKUP),
    ]
    code.until(lambda: graph.ties() == ties)
    code.call("webview", "#find", "press", "Shift+Enter")
    graph.is_about("Impact of SPEC-001")
    graph.says("4 nodes, 3 ties")

    # It follows a rename of its centre, in the editor and outside.
    code.click(".view-lines")
    code.open(SPEC, before="SPEC-001")
    code.rename("SPEC-007")
    graph.is_about("Impact of SPEC-007")
    renamed = SPEC.replace("001", "007")
    code.saved(CODE, "SPEC-007")
    code.saved(renamed, "SPEC-007")
    code.until(lambda: not code.shows(".tab.dirty"), code.save)
    code.click(".tab:has-text('SPEC-007-brewing')", button="middle")
    code.open(CODE, before="return")
    project.write(SPEC.replace("001", "009"), project.read(renamed).replace("007", "009"))
    (project.root / renamed).unlink()
    graph.is_about("Impact of SPEC-009")
    code.until(lambda: code.texts("#problem", "webview") == [""])

    # The code action leads here too, around the function that the cursor is in.
    code.act("Show the impact of brew")
    graph.is_about("Impact of src/brew.py:brew")
    graph.click("#follow")
    code.click(".view-lines")
    code.open(DECISION)
    graph.is_about("Impact of DEC-001")
    graph.click("#whole")
    graph.says("7 nodes, 4 ties")  # With the standard and SPEC-009, which have no tie.

    def colour():
        return graph.value("getComputedStyle(document.querySelector('#legend .swatch')).backgroundColor")

    before = colour()
    code.command("Preferences: Toggle between Light/Dark Themes")
    code.until(lambda: colour() != before)
    assert not [line for line in code.call("console", "", "slice") if "nonce-" in line]


def test_every_neighbour_in_a_dense_project_can_be_read(corpus, launch):
    tree = corpus("project-os-cockpit")

    def around(name):
        return json.loads(tree.run("graph", name, "--max-hops", "1", "--format", "json").stdout)["nodes"]

    centre, *neighbours = around("FEAT-0007")
    assert len(neighbours) == 32
    code = launch(VSCode, tree).start()
    graph = Panel(code)
    code.open(centre["path"])
    code.command("UDS: Show Impact Graph")
    graph.says("32 ties", "#detail")
    assert graph.ties() == sorted(("related to", one["id"], one["title"]) for one in neighbours)
    code.until(lambda: not graph.faults(in_sight=True))

    # The arrow keys work with no click first.
    code.until(lambda: graph.value("document.hasFocus()"))
    code.press("ArrowDown")
    graph.says("", ".chosen")
    code.press("Escape")

    for width in (1900, 1400):
        code.call("page", "", "setViewportSize", {"width": width, "height": 820})
        code.until(lambda width=width: (graph.value("innerWidth") > 760) == (width == 1900))
        code.press("Escape")
        code.until(lambda: not graph.faults(in_sight=True))

    # With all groups open, the picture itself has every title.
    closed = ".heading[aria-expanded=false], .more"
    while code.call("webview", closed, "count"):
        graph.click(f":is({closed})")
    assert graph.faults(in_sight=False) == []
    labels = {" ".join(text.split()) for text in code.texts(".card, .member", "webview")}
    assert labels >= {f"{one['id']} {one['title']}" for one in neighbours}

    # Choosing a node zooms to it, and lists more ties than the picture has.
    task = around("TASK-0144")[1:]
    for _ in range(3):
        graph.click("#out")
    code.call("webview", "#find", "fill", "TASK-0144")
    graph.click("#ties .choose")
    code.until(lambda: {name for _, name, *_ in graph.ties()} == {one["id"] for one in task})
    code.until(lambda: graph.value(_CHOSEN_IN_SIGHT) == ["TASK-0144", True, "1"])
