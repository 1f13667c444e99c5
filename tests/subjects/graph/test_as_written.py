"""Ids and relations in the forms that people write, and many folders that number their own records."""

import pytest

SUPERSEDED = [
    "## Status\n\n**Superseded** by ADR 0002",
    "## Status\n\n⛔️ Superseded by ADR 0002",
    "## Status\n\n:no_entry: _Superseded by_ [ADR #2](0002-new.md)",
    "## 📌 Status\n\n~~Accepted~~ **SUPERSEDED** on 2026-01-05 by ADR-0002",
    "## Status: Superseded by adr 2",
    "## Status\n\nSuperseded by\n[2. New](0002-new.md)",
    "## Status\n\nSuperseded (see ADR0002)",
    "## Status\n\n| Date | Status |\n|--|--|\n| 2025-01-01 | Accepted |\n| 2026-01-01 | Superseded by ADR 2 |",
    "| Status | Date | Deciders |\n|:--|--|--|\n| 🗑 Superseded by ADR 0002 | 2026-01-05 | Ann |",
    "Status | Owner\n--|--\n**Superseded** by [[ADR-0002]] | Ann",
    "| Status | Superseded by |\n|--|--|\n| Superseded | ADR 0002 |",
    "| Status | Superseded by ADR 0002 |\n|--|--|\n| Date | 2026-01-05 |",
    "* 📌 **Status**: ⚠️ **Superseded** by ADR [0002](0002-new.md)",
    "*Status*: Superseded by ADR 0002",
    "_Status:_ Superseded by ADR 0002",
    "<b>Status:</b> Superseded by ADR 0002",
    "## Status\n\n`Superseded` by ADR 0002",
    "## Status\n\nSuperseded by the [new queue](0002-new.md)",
    "## Status\n\nSuperseded by ~~ADR 0003~~ ADR 0002",
]
REPLACED = [
    "## Links\n\n* Superseded by [ADR-0002](0002-new.md)",
    "## Links\n\n- **Superseded** by ADR 0002",
    "## Status\n\nAccepted\n\n- 2026-01-05: replaced by ADR 0002",
    "## Status\n\nDeprecated in favour of ADR 0002",
    "> ⚠️ **This decision has been superseded by [a new one](0002-new.md).**",
    "Status: Accepted → Superseded by ADR 0002",
    "!!! warning\n\n    Superseded by ADR 0002",
]
RELATED = [
    "## Status\n\nAccepted\n\nAmends [2. New](0002-new.md)",
    "## Status\n\nAccepted\n\nMade possible [2. New](0002-new.md)\n\nEnabled by [2. New](0002-new.md)",
    "## Links\n\n* Refined by ADR 0002",
    "**Amended by**: ADR 0002",
    "**Related**:\n\n- ADR 0002",
    "**Related**:\n1. ADR 0002",
]
NOTHING = [
    "## Status\n\n~~Superseded by ADR 0002~~ Accepted",
    "- **Related**:\n\n- ADR 0002",
    "## Status\n\nAccepted, but will be **superseded** by ADR 0002",
    "## Status\n\nNot superseded by ADR 0002",
    "## Context\n\nSuperseded by ADR 0002",
    "The old queue was\nsuperseded by ADR 0002",
    "## Links\n\n- Replaces the cache of ADR 0002\n- ADR 9\n  - Superseded by ADR 0002",
    "| Record | Status |\n|--|--|\n| ADR 8 | Superseded by ADR 0002 |\n| ADR 9 | Accepted |",
    "## Dependencies\n\n| Record | Status |\n|--|--|\n| ADR 8 | Superseded by ADR 0002 |",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_status_makes_an_edge_however_it_is_laid_out(tree, newline):
    layouts = {
        f"ADR-{number:04}": text for number, text in enumerate(SUPERSEDED + REPLACED + RELATED + NOTHING, 10)
    }
    for id, text in layouts.items():
        tree.write(f"adr/{id[4:]}-old.md", f"# Old\n\n{text}\n\n## Decision\n".replace("\n", newline))
    tree.write("adr/0002-new.md", "# 2. New\n")
    graph = tree.json("graph")
    assert {(edge["from"], layouts[edge["to"]], edge["edge"]) for edge in graph["edges"]} == {
        *(("ADR-0002", text, "SUPERSEDES") for text in SUPERSEDED + REPLACED),
        *(("ADR-0002", text, "RELATED") for text in RELATED),
    }
    # The status alone says so too, when the successor is only proposed.
    tree.write("adr/0002-new.md", "# 2. New\n\nStatus: 📝 Proposed\n")
    assert [layouts[node["id"]] for node in tree.json("graph")["nodes"] if node["superseded"]] == SUPERSEDED


def test_qualified_records_and_specs_with_no_number_are_documents(tree):
    tree.add("""
        == adr/ACME-ADR-0001-sql.md
        # Use SQL
        == adr/ACME-ADR-Operator-0002-x.md
        # ACME-ADR-Operator-0002: One operator
        **Supersedes**: ACME-ADR-0001
        **Related**: ACME-77, «ACME-ADR-0009»
        == specs/SPEC-CLI-NOTIFY.md
        # SPEC-CLI-NOTIFY: Notify
        **Impacted by**: ACME-ADR-Operator-0002
        == specs/SPEC-CLI-NOTIFY-atdd.md
        == specs/SPEC-login-v2.md
        **Depends on**: SPEC-CLI-NOTIFY, SPEC-XXX
        == specs/SPEC-XXX.md
        == specs/ADR-GUIDE.md
        == REPORT-DEC-2024.md
        == ACME-77-notes.md
        == app.py
        # implements SPEC-CLI-NOTIFY
    """)
    tree.expect("graph:unresolved-reference")
    graph = tree.json("graph")
    assert [(node["id"], node["kind"], node["title"]) for node in graph["nodes"] if not node["stub"]] == [
        ("ACME-ADR-0001", "decision", "Use SQL"),
        ("ACME-ADR-OPERATOR-0002", "decision", "One operator"),
        ("SPEC-CLI-NOTIFY", "spec", "Notify"),
        ("SPEC-login-v2", "spec", ""),
        ("app.py", "module", ""),
    ]
    assert [tuple(edge.values()) for edge in graph["edges"] if edge["edge"] != "RELATED"] == [
        ("ACME-ADR-OPERATOR-0002", "ACME-ADR-0001", "SUPERSEDES"),
        ("ACME-ADR-OPERATOR-0002", "SPEC-CLI-NOTIFY", "IMPACTS"),
        ("SPEC-login-v2", "SPEC-CLI-NOTIFY", "DEPENDS_ON"),
        ("app.py", "SPEC-CLI-NOTIFY", "IMPLEMENTS"),
    ]


@pytest.mark.parametrize("name", ["{:04}-x.md", "ADR-{:04}-x.md"])
def test_each_of_many_record_folders_has_its_own_ids(tree, name):
    for folder in range(50):
        tree.write(f"s{folder}/.adr-dir", "docs/adr\n")
        for number in range(1, 11):
            text = "# A\n\nSupersedes ADR-0002\n\n" * (number == 3) + "See [[ADR-0001]].\n"
            tree.write(f"s{folder}/docs/adr/{name.format(number)}", text)
    graph = tree.json("graph")
    folder_of = {node["id"]: node["path"].partition("/")[0] for node in graph["nodes"]}
    assert len(graph["edges"]) == 500
    assert all(folder_of[edge["from"]] == folder_of[edge["to"]] for edge in graph["edges"])
