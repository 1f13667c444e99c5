"""Completion of ids, through a real server."""

import pytest

DOCUMENTS = """
    == SPEC-001.md
    ---
    title: Login 登入
    status: approved
    ---
    == SPEC-002.md
    # SPEC-002: Session handling
    == DEC-001.md
    == DEC-002.md
    == f.md
    ---
    id: FEAT-1
    ---
    == ai/testing.ai.yaml
    id: testing
"""
SPECS, DECISIONS = ["SPEC-001", "SPEC-002"], ["DEC-001", "DEC-002"]


async def complete(ed, name, marked):
    """The labels offered, and the text after accepting the first."""
    ed.tree.cursor = name, marked.index("‸")
    ed.open(name, marked.replace("‸", ""))
    items = await ed.completions()
    text = ed.text(name)
    if items:
        edit = items[0].text_edit
        text = (
            text[: ed.offset(text, edit.range.start)]
            + edit.new_text
            + text[ed.offset(text, edit.range.end) :]
        )
    ed.close(name)
    return [item.label for item in items], text


async def test_ids_complete_in_every_form_of_a_relation(editor):
    ed = await editor(DOCUMENTS)
    for marked, labels, result in [
        ("impacts: [‸]\n---\n", ["FEAT-1", *SPECS], "impacts: [FEAT-1]\n---\n"),
        ("impacts: [SPE‸\n---\n", SPECS, "impacts: [SPEC-001\n---\n"),
        ("impacts: [SPE‸", SPECS, "impacts: [SPEC-001"),
        ("impacts: [SPEC-001, spec‸]\n---\n", ["SPEC-002"], "impacts: [SPEC-001, SPEC-002]\n---\n"),
        ("impacts: [SPEC-0‸02]\n---\n", SPECS, "impacts: [SPEC-001]\n---\n"),
        (
            "impacts: [\n  SPEC-001,\n  S‸\n]\n---\n",
            ["SPEC-002"],
            "impacts: [\n  SPEC-001,\n  SPEC-002\n]\n---\n",
        ),
        (
            "impacts:\r\n  - SPEC-001\r\n  - S‸\r\n---\r\n",
            ["SPEC-002"],
            "impacts:\r\n  - SPEC-001\r\n  - SPEC-002\r\n---\r\n",
        ),
        ("supersedes:\n- ‸\n---\n", [*DECISIONS, "FEAT-1"], "supersedes:\n- DEC-001\n---\n"),
        ("impacted_by: D‸\n---\n", DECISIONS, "impacted_by: DEC-001\n---\n"),
        ("implements: [session h‸]\n---\n", ["SPEC-002"], "implements: [SPEC-002]\n---\n"),
        ('related: ["😀", "[[登‸"]\n---\n', ["SPEC-001"], 'related: ["😀", "[[SPEC-001]]"]\n---\n'),
        ("related: [‸]\n---\n", [*DECISIONS, "FEAT-1", *SPECS], "related: [DEC-001]\n---\n"),
        ("title: [S‸]\n---\n", [], "title: [S]\n---\n"),
        ("related: []\ntags:\n  - S‸\n---\n", [], "related: []\ntags:\n  - S\n---\n"),
        ("related: [SPEC-001] ‸\n---\n", [], "related: [SPEC-001] \n---\n"),
    ]:
        head = "---\nid: DEC-003\n"
        assert await complete(ed, "new.md", head + marked) == (labels, head + result), marked


async def test_ids_complete_in_prose_and_in_comments(editor):
    ed = await editor(DOCUMENTS)
    for name, marked, result in [
        ("n.md", "😀 中文 [[log‸", "😀 中文 [[SPEC-001]]"),
        ("n.md", "[[DEC‸]] x", "[[DEC-001]] x"),
        ("n.md", "See [[log‸and more", "See [[SPEC-001]]and more"),
        ("n.md", "See SPEC-‸", "See SPEC-001"),
        (
            "n.md",
            "# SPEC-009: X\n- **Depends on**: SPEC-001, Se‸",
            "# SPEC-009: X\n- **Depends on**: SPEC-001, SPEC-002",
        ),
        ("n.py", "# implements S‸\n", "# implements SPEC-001\n"),
        ("n.go", "// as DEC-‸\n", "// as DEC-001\n"),
        (
            "n.ai.yaml",
            "meta:\n  related_standards:\n    - t‸\n",
            "meta:\n  related_standards:\n    - testing\n",
        ),
    ]:
        assert (await complete(ed, name, marked))[1] == result
    for name, marked in [
        ("n.md", "```\n[[‸\n```"),
        ("n.md", "UTF-‸"),
        ("n.md", "a [‸"),
        ("n.java", "class A implements S‸ {}"),
        ("n.py", "x = SPEC-‸"),
    ]:
        assert (await complete(ed, name, marked))[0] == []


async def test_an_item_shows_title_and_status_and_confidence_orders_them(editor):
    ed = await editor(
        DOCUMENTS + "    == SPEC-000.md\n    ---\n    confidence: 0.3\n    ---\n    == n.md\n    [[SPEC‸\n"
    )
    items = sorted(await ed.completions(), key=lambda item: item.sort_text)
    assert [item.label for item in items] == [*SPECS, "SPEC-000"]
    assert items[0].detail == "Login 登入 · approved"


@pytest.mark.parametrize(("typed", "first"), [("SPEC", "SPEC-1"), ("SPEC-12", "SPEC-12")])
async def test_a_long_list_is_capped_and_asked_for_again(editor, tree, typed, first):
    for number in range(1, 130):
        tree.write(f"SPEC-{number}.md", "")
    ed = await editor(f"== n.md\n[[{typed}‸")
    found = await ed.request("textDocument/completion", **ed.at())
    assert (found.is_incomplete, found.items[0].label) == (True, first)
    assert len(found.items) <= 50
