"""A new document is written as its neighbours are."""

import pytest

NYGARD = (
    "# {n}. {title}\n\nDate: 2017-07-04\n\n## Status\n\nAccepted\n\n## Context\n\nWhy.\n\n## Only in {n}\n"
)
MADR = "---\nparent: Decisions\nnav_order: {n}\n---\n# {title}\n\n## Context\n\nWhy.\n"
QUOTED = "# ADR-00{n}: {title}\n\n> **Status**: Accepted\n> **Author**: Kim\n> **Date**: 2020-01-01\n"
TABLE = "# [ADR-00{n}] {title}\n\n| Field | Value |\n|---|---|\n| Status | ACCEPTED |\n| Owner | Kim |\n"
VAULT = '---\ntype: adr\nid: ADR-00{n}\naliases: [ADR-00{n}]\nstatus: accepted\nreviewed: true\nrelated: ["[[ADR-001]]"]\n---\n\n# {title}\n'


@pytest.mark.parametrize(
    ("name", "template", "new", "text"),
    [
        (
            "000{n}-a-b.md",
            NYGARD,
            "0003-use-sql.md",
            "# 3. Use SQL\n\nDate: 2026-06-15\n\n## Status\n\nProposed\n\nSupersedes [ADR-0002](0002-a-b.md)\n\n## Context\n",
        ),
        (
            "000{n}-a-b.md",
            MADR,
            "0003-use-sql.md",
            "---\nparent: Decisions\nnav_order: 3\nstatus: proposed\nsupersedes: [ADR-0002]\n---\n# Use SQL\n\n## Context\n",
        ),
        (
            "adr-00{n}_a_b.md",
            QUOTED,
            "adr-003_use_sql.md",
            "# ADR-003: Use SQL\n\n> **Status**: Proposed\n> **Supersedes**: [ADR-002](adr-002_a_b.md)\n> **Date**: 2026-06-15\n",
        ),
        (
            "ADR-00{n}.md",
            TABLE,
            "ADR-003.md",
            "# [ADR-003] Use SQL\n\n| Field | Value |\n|---|---|\n| Status | PROPOSED |\n| Supersedes | [ADR-002](ADR-002.md) |\n",
        ),
        (
            "ADR-00{n}-A-B.md",
            VAULT,
            "ADR-003-Use-SQL.md",
            '---\ntype: adr\nid: ADR-003\naliases: [ADR-003]\nstatus: proposed\nsupersedes: ["[[ADR-002]]"]\n---\n\n# Use SQL\n',
        ),
    ],
    ids=["sections", "madr", "header lines", "table", "wiki"],
)
async def test_a_successor_and_a_stub_follow_the_folder(editor, monkeypatch, name, template, new, text):
    monkeypatch.setenv("UDS_LSP_TODAY", "2026-06-15")
    files = [f"== adr/{name.format(n=n)}\n{template.format(n=n, title='Use SQL')}" for n in (1, 2)]
    ed = await editor("".join(files) + "== SPEC-001.md\n---\nimpacted_by: [ADR-‸009]\n---\n")
    await ed.act("Supersede", f"adr/{name.format(n=2)}", "Use SQL")
    ed.save_all()
    assert ed.tree.read(f"adr/{new}") == text
    await ed.act("Create ADR-009")
    ed.save_all()
    graph = ed.tree.json("graph")
    assert sum(edge["edge"] == "SUPERSEDES" for edge in graph["edges"]) == 1
    [stub] = [node for node in graph["nodes"] if node["id"].endswith("9")]
    assert ed.tree.read(stub["path"])[:2] == text[:2]
    assert ed.tree.findings() == []


async def test_emphasis_around_a_whole_status_line_stays_closed(editor):
    ed = await editor("== adr/0001-a.md\n# 1. A\n\n**Status: Accepted**\n")
    await ed.act("Supersede", "adr/0001-a.md")
    assert ed.text("adr/0001-a.md") == "# 1. A\n\n**Status: Superseded by [ADR-0002](0002-a.md)**\n"
    assert "**Status: Proposed**\n**Supersedes: [ADR-0001](0001-a.md)**\n" in ed.text("adr/0002-a.md")
