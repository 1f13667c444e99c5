"""The store and its hints in an editor."""

import pytest
import yaml

from tests.subjects.memory.store import ADD, FILE, INDEX, ago, dumped, entry, fill, load, log, mem, numbers

CODE = "== app.py\n# Close the pool first. Children share its sockets.\n😀 = os.fork()\n"
HINT = [("memory:hint", "os.fork")]
AT = ("app.py", "os.fork")
STORE = dumped([entry(1, tags=["pool", "fork"]), entry(2, tags=["pool"], insight="Pin the time zone")])


def lesson(number, **fields):
    return entry(number, **{"triggers": ["os.fork"], "resolution": "Use *spawn*"} | fields)


async def test_a_hint_and_its_hover_write_nothing(editor, tree):
    fill(tree.add(CODE), lesson(1, stats={"times_surfaced": 4, "times_useful": 3})).commit()
    ed = await editor()
    (hint,) = await ed.diagnostics("app.py")
    assert (hint.severity, hint.message) == (4, f"alpha1 beta1 gamma1 [{mem(1)}]")
    assert await ed.problems("app.py") == HINT
    hover = await ed.hover(*AT)
    assert "Use *spawn*" in hover
    assert "Shown because the process forks." in hover
    assert "pitfall · confidence 0.5 · hit rate 75% · active" in hover
    titles = [
        f"{title}: {mem(1)} (changes pitfall.yaml)"
        for title in ("Useful", "Not useful", "Needs revision", "Not here")
    ]
    assert await ed.titles(*AT) == [*titles, "Not now: hide memory hints"]
    assert await ed.problems(FILE) == []
    assert tree.git("status", "--porcelain", "--ignored") == ""
    assert tree.findings() == []


async def test_hints_follow_edits_in_any_kind_of_file(editor, tree):
    fill(tree, lesson(1))
    ed = await editor("== crash.log\nfine\n")
    assert await ed.problems("crash.log") == []
    ed.change("crash.log", "first\r\nfine\r\nin os.fork, os.fork")
    assert await ed.problems("crash.log") == HINT
    ed.change("crash.log", "# uds-lsp: ignore memory:hint\nin os.fork")
    assert await ed.problems("crash.log") == []


async def test_turning_the_rule_off_hides_the_hover_too(editor, tree):
    fill(tree, lesson(1)).write(".uds/lsp.yaml", "rules:\n  memory:hint: off\n")
    ed = await editor(CODE)
    assert (await ed.problems("app.py"), await ed.hover(*AT)) == ([], None)


@pytest.mark.parametrize(
    ("title", "after"), [("Useful", 0.75), ("Not useful", 0.55), ("Needs revision", 0.65)]
)
async def test_feedback_counts_a_surfacing_and_starts_the_cooldown(editor, tree, title, after):
    fill(tree, lesson(1, confidence=0.7), lesson(2, triggers=["fork()"]))
    ed = await editor(CODE)
    await ed.act(title, *AT)
    saved = load(tree)[0]
    assert (saved["confidence"], saved["stats"]["times_surfaced"], saved["stats"]["last_surfaced"]) == (
        after,
        1,
        ago(0),
    )
    await ed.settles("app.py", [("memory:hint", "fork()")])


async def test_an_open_store_gets_an_edit_and_no_write(editor, tree):
    before = fill(tree, lesson(1)).read(FILE)
    ed = await editor(CODE)
    ed.change(FILE, "# 😀 unsaved\n" + before)
    await ed.act("Useful", *AT)
    await ed.until(lambda: "0.55" in ed.text(FILE))
    assert ed.text(FILE).startswith("# 😀 unsaved\n")
    assert yaml.safe_load(ed.text(FILE))[0]["feedback"] == log("valid", days=0)
    assert tree.read(FILE) == before


async def test_not_here_moves_the_hint_on_and_leaves_the_lesson_as_it_is(editor, tree):
    fill(tree, lesson(1))
    ed = await editor("== app.py\na = os.fork()\nb = OS.fork()\n")
    await ed.act("Not here", *AT)
    await ed.settles("app.py", [("memory:hint", "OS.fork")])
    (saved,) = load(tree)
    assert (len(saved.pop("not_here")), saved) == (1, lesson(1))


async def test_not_now(editor, tree):
    fill(tree, lesson(1))
    ed = await editor(CODE)
    before = tree.snapshot()
    await ed.act("Not now", *AT)
    await ed.settles("app.py", [])
    assert tree.snapshot() == before


@pytest.mark.parametrize(("level", "hints"), [(0, 0), (1, 1), (2, 3), (3, 5)])
async def test_push_levels(editor, tree, level, hints):
    fill(tree, *map(lesson, range(1, 8))).write(".uds/lsp.yaml", f"memory:\n  push_level: {level}\n")
    ed = await editor(CODE)
    found = await ed.diagnostics("app.py")
    assert ["Resolution: Use" in one.message for one in found] == [level == 3] * hints
    if level == 1:
        assert found[0].message == "7 relevant memories for this file."
        await ed.act("Show the relevant", *AT)
        await ed.until(lambda: ed.client.shown_documents or ed.messages())
        assert ed.report().count("Resolution") == 7


async def test_record_a_selection_then_search_for_it(editor, tree):
    ed = await editor(CODE)
    assert await ed.titles("app.py", "# Close", length=1) == []
    await ed.act("Record as memory", "app.py", "# Close", length=len(ed.text("app.py")))
    (saved,) = load(tree)
    assert (saved["insight"], saved["context"]) == ("Close the pool first.", "Children share its sockets.")
    assert (saved["example"], saved["applicability"]) == (
        {"bad": "😀 = os.fork()"},
        {"languages": ["python"]},
    )
    assert (saved["triggers"], tree.findings()) == (["os.fork("], [])
    await ed.until(lambda: "Its trigger is `os.fork(`" in str(ed.messages()))
    await ed.act("Record as memory", "app.py", "# Close", length=16)
    await ed.until(lambda: "It has no trigger" in str(ed.messages()))
    await ed.act("Search memories", "app.py", "sockets", length=7)
    await ed.request("textDocument/hover", **ed.at(*AT))
    assert "Close the pool first" in ed.report()


async def test_an_id_written_behind_an_open_buffer_is_not_taken_again(editor, tree):
    fill(tree, entry(1))
    ed = await editor(CODE)
    await ed.problems(FILE)
    tree.run(*ADD, "From a terminal", status=0)
    await ed.act("Record as memory", *AT, length=7)
    await ed.until(lambda: mem(3) in ed.text(FILE))
    assert numbers(yaml.safe_load(ed.text(FILE))) == [1, 3]


async def test_review_merge_and_retire(editor, tree):
    fill(tree, entry(1, confidence=0.1), entry(2), entry(3, insight=entry(2)["insight"], confidence=0.7))
    ed = await editor()
    await ed.act("Review the memory store", FILE, mem(2))
    await ed.until(lambda: ed.client.shown_documents or ed.messages())
    assert ed.report().startswith("3 entries, 0 retired, 2 suggestions")
    for title, number, gone in ((f"Merge {mem(2)} into {mem(3)}", 3, 2), (f"Retire {mem(1)}", 1, 1)):
        await ed.act(title, FILE, mem(number), only=["quickfix"])
        await ed.until(lambda gone=gone: f"id: {mem(gone)}" not in ed.text(FILE))
    ed.save_all()
    assert (numbers(load(tree)), numbers(load(tree, ".memory/archive/pitfall.yaml"))) == ([3], [2, 1])
    assert tree.findings() == []


async def test_of_two_opposite_lessons_one_is_retired_and_none_merged(editor, tree):
    fill(
        tree, entry(1, insight="Squash commits when merging to the main branch"), name=".memory/pattern.yaml"
    )
    fill(tree, entry(2, insight="Never squash commits when merging to the main branch"))
    ed = await editor()
    assert not [one for one in await ed.actions(FILE, mem(2)) if one.title.startswith("Merge")]
    await ed.act(f"Retire {mem(1)}, which this seems to contradict", FILE, mem(2), only=["quickfix"])
    await ed.until(lambda: (tree.root / ".memory/archive").exists())
    ed.save_all()
    assert numbers(tree.json("memory", "query")["entries"]) == [2]


async def test_manual_fixes(editor, tree):
    twice = log("needs-revision", "needs-revision")
    fill(tree, entry(1, feedback=twice), entry(1, insight="twin", related=["MEM-2026-0011"]))
    tree.write(INDEX, f"last_id: {mem(1)}\n")
    ed = await editor()
    await ed.act("Change to", FILE, "MEM-2026-0011")
    await ed.act("Renumber this entry", FILE, f"{mem(1)}\n  insight: twin")
    await ed.act("Mark as revised", FILE, mem(1))
    ed.save_all()
    assert (numbers(load(tree)), load(tree)[1]["related"], tree.findings()) == ([1, 2], [mem(1)], [])


async def test_ids_lead_everywhere_and_are_renamed_everywhere(editor, tree):
    jsonl, archive = ".memory/pattern.jsonl", ".memory/archive/pitfall.yaml"
    fill(tree, entry(1, insight="<b>連線</b>", category="pattern"), name=jsonl)
    fill(tree, entry(3, related=[mem(1)]), name=archive)
    fill(tree, entry(2, related=[mem(1), mem(3)]))
    ed = await editor(
        f"== {INDEX}\nby_category:\n  pattern: [{mem(1)}]\n  pitfall: [{mem(2)}]\n== a.py\n# See {mem(1)}.\n"
    )
    assert await ed.definition("a.py", "MEM") == await ed.definition(INDEX, "MEM") == [(jsonl, mem(1))]
    assert await ed.definition(FILE, mem(3)) == [(archive, mem(3))]
    assert "never surfaced · retired" in await ed.hover(FILE, mem(3))
    hover = await ed.hover("a.py", "MEM")
    assert "<b>連線</b>" in hover
    assert "related to" in hover
    assert [name for name, _ in await ed.references(jsonl, "MEM")] == [INDEX, archive, FILE, "a.py"]
    await ed.rename(mem(9), "a.py", "MEM")
    [said] = ed.messages()
    assert said.startswith("The rename changes 4 other files. Save all: ")
    assert [name for name in (INDEX, archive, FILE, jsonl, "a.py") if name not in said] == ["a.py"]
    ed.save_all()
    assert b"".join(tree.snapshot().values()).count(mem(9).encode()) == 5
    assert tree.findings() == []


async def test_one_of_two_duplicates_is_renamed(editor, tree):
    fill(tree, entry(1), entry(1, insight="twin"))
    ed = await editor(f"== a.md\n{mem(1)}\n")
    assert await ed.definition("a.md", "MEM") == [(FILE, mem(1))] * 2
    await ed.rename(mem(2), FILE, f"{mem(1)}\n  insight: twin")
    assert (numbers(yaml.safe_load(ed.text(FILE))), ed.text("a.md")) == ([1, 2], f"{mem(1)}\n")


async def test_without_a_store_it_is_no_id(editor):
    ed = await editor(f"== a.md\n[[{mem(1)}]]\n")
    assert (await ed.hover("a.md", "MEM"), await ed.problems("a.md")) == (None, [])


async def test_the_outline(editor):
    ed = await editor(f"== {FILE}\n{STORE}- insight: Half typed\n  tags: [")
    symbols = await ed.request("textDocument/documentSymbol", text_document=ed.document(FILE))
    assert [symbol.name.split()[0] for symbol in symbols] == [mem(1), mem(2), "(no"]
    assert "Pin the time zone" in repr(symbols[1])


async def test_completion(editor):
    ed = await editor(f"== {FILE}\n{STORE}")
    third = f"{STORE}- id: {mem(3)}\n"
    for typed, expected in [
        ("  validity:\n    ", ["type", "version_bound", "expires_at"]),
        ("  validity:\n    type: evergreen\n    e", ["version_bound", "expires_at"]),
        ("  validity:\n    type: ", ["evergreen", "versioned", "temporal"]),
        ("  example: {bad: x, ", ["good"]),
        ("  feedback:\n  - ", ["date", "result", "note"]),
        ("  feedback:\n    - date: 2026-01-01\n      result: v", ["valid", "invalid", "needs-revision"]),
        ("  tags: [", ["pool", "fork"]),
        ("  tags: [pool, ", ["fork"]),
        ("  tags:\n  - fo", ["fork"]),
        ("  applicability:\n    languages: ['pyt", ["python"]),
        ("  related: [", [mem(1), mem(2)]),
        ("  related:\n    - zone", [mem(2)]),
        ("  created_at: ", [ago(0)]),
        ("  insight: The category: p", []),
        ("", ["new entry"]),
    ]:
        ed.change(FILE, third + typed)
        ed.tree.cursor = FILE, len(third + typed)
        assert await ed.labels() == expected, typed
    ed.change(FILE, third + "  tags: [a]\n  c")
    ed.tree.cursor = FILE, len(ed.text(FILE))
    labels = await ed.labels()
    assert (labels[:3], "tags" in labels) == (["insight", "category", "confidence"], False)


async def test_completion_in_jsonl(editor, tree):
    name = ".memory/pitfall.jsonl"
    first = fill(tree, entry(1, tags=["pool"]), name=name).read(name)
    ed = await editor()
    for typed, inserted in [
        ('{"id": "x", "', '"insight": '),
        ('{"category":"', "pitfall"),
        ('{"tags": [', '"pool"'),
    ]:
        ed.change(name, first + typed)
        tree.cursor = name, len(first + typed)
        assert (await ed.completions())[0].text_edit.new_text == inserted


@pytest.mark.parametrize("name", [".memory/workaround.yaml", ".memory/workaround.jsonl"])
async def test_the_new_entry_snippet_has_the_next_id(editor, name):
    ed = await editor(f"== {FILE}\n{STORE}== {name}\n‸")
    (item,) = await ed.completions()
    text = item.text_edit.new_text.replace("$1", "").replace("$0", "").replace('""', '"Typed"')
    ed.tree.write(name, text)
    assert load(ed.tree, name) == [
        entry(3, insight="Typed", category="workaround", created_at=ago(0), tags=[])
    ]
