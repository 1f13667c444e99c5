"""Rename, moving files, and the actions that write graph documents, through a real server."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

PROJECT = """
    == specs/SPEC-001-登入 page.md
    ---
    id: SPEC-001
    ---
    # SPEC-001: Login
    == specs/SPEC-001-atdd.md
    # SPEC-001 tests
    == locales/ja/specs/SPEC-001-登入 page.md
    ---
    source: ../../../specs/SPEC-001-登入 page.md
    ---
    # SPEC-001: ログイン
    == DEC-001.md
    ---
    impacts: [SPEC-001, SPEC-0010]
    ---
    😀 [[spec-001]] [[SPEC-001-atdd|tests]] XSPEC-001 SPEC-ADR-001 other#SPEC-001 `SPEC-001`
    [SPEC-001](specs/SPEC-001-%E7%99%BB%E5%85%A5%20page.md#goal) [t](<./specs/SPEC-001-atdd.md> "T")
    ![p](SPEC-001-plan.png) https://example.com/SPEC-001
    ```
    SPEC-001
    ```
    == app.py
    # 中文 implements SPEC-001
    == .standards/x.md
    SPEC-001
"""


async def test_rename_changes_every_mention_the_files_and_the_links(editor):
    ed = await editor(PROJECT)
    prepared = await ed.request("textDocument/prepareRename", **ed.at("app.py", "SPEC"))
    assert (prepared.placeholder, ed.covered("app.py", prepared.range)) == ("SPEC-001", "SPEC-001")
    await ed.rename("SPEC-042", "app.py", "SPEC")
    ed.save_all()
    assert {name: data.decode() for name, data in ed.tree.snapshot().items()} == {
        "specs/SPEC-042-登入 page.md": "---\nid: SPEC-042\n---\n# SPEC-042: Login\n",
        "specs/SPEC-042-atdd.md": "# SPEC-042 tests\n",
        "locales/ja/specs/SPEC-042-登入 page.md": "---\nsource: ../../../specs/SPEC-042-登入 page.md\n---\n# SPEC-042: ログイン\n",
        "DEC-001.md": "---\nimpacts: [SPEC-042, SPEC-0010]\n---\n"
        "😀 [[spec-042]] [[SPEC-042-atdd|tests]] XSPEC-001 SPEC-ADR-001 other#SPEC-001 `SPEC-042`\n"
        '[SPEC-042](specs/SPEC-042-%E7%99%BB%E5%85%A5%20page.md#goal) [t](<./specs/SPEC-042-atdd.md> "T")\n'
        "![p](SPEC-001-plan.png) https://example.com/SPEC-001\n```\nSPEC-001\n```\n",
        "app.py": "# 中文 implements SPEC-042\n",
        ".standards/x.md": "SPEC-001\n",
    }


async def test_rename_keeps_paths_and_anchors_leading_somewhere(editor):
    stays = 'open("fixtures/SPEC-001/a.json"), load("./fixtures/SPEC-001"), "old/SPEC-001.md"\n'
    links = "[a](docs/{0}.md#{1}-login) [b](docs/{0}) [c](docs/{0}.html) [[{0}#{0}: Login]] <a href='docs/{0}.md'>\n"
    ed = await editor(
        f"== docs/SPEC-001.md\n# SPEC-001: Login\n[top](#spec-001-login)\n== n.md\n{links.format('SPEC-001', 'spec-001')}"
        f"== a.py\n{stays}# docs/SPEC-001.md, SPEC-001/AC-2, SPEC-002/SPEC-001\n"
    )
    await ed.rename("SPEC-010", "docs/SPEC-001.md", "SPEC")
    assert ed.text("docs/SPEC-010.md") == "# SPEC-010: Login\n[top](#spec-010-login)\n"
    assert ed.text("n.md") == links.format("SPEC-010", "spec-010")
    assert ed.text("a.py") == f"{stays}# docs/SPEC-010.md, SPEC-010/AC-2, SPEC-002/SPEC-010\n"


async def test_rename_refuses_a_taken_or_malformed_id(editor):
    ed = await editor(PROJECT)
    for name, reason in {
        "DEC-001": "taken",
        "DEC-1": "taken",
        "spec 2": "not an id",
        "../SPEC-2": "not an id",
    }.items():
        with pytest.raises(JsonRpcException, match=reason):
            await ed.rename(name, "app.py", "SPEC")


async def test_rename_of_a_numbered_record_and_of_a_free_form_id(editor):
    ed = await editor("""
        == adr/0004-dns.md
        # 4. DNS
        == adr/0005-x.md
        ---
        related: [ADR-4, login-flow]
        ---
        [DNS](0004-dns.md) [[0004-dns]] [[login-flow]] and the login-flow in prose
        == flow.md
        ---
        id: "login-flow"
        ---
    """)
    await ed.rename("ADR-0014", "adr/0005-x.md", "ADR-4")
    await ed.rename("sign-in", "adr/0005-x.md", "login-flow")
    assert (ed.text("adr/0014-dns.md"), ed.text("flow.md")) == ("# 14. DNS\n", '---\nid: "sign-in"\n---\n')
    assert ed.text("adr/0005-x.md").splitlines()[1::2] == [
        "related: [ADR-14, sign-in]",
        "[DNS](0014-dns.md) [[0014-dns]] [[sign-in]] and the login-flow in prose",
    ]


async def test_a_duplicate_is_renumbered_alone(editor):
    ed = await editor(
        "== a/SPEC-005-a.md\n# SPEC-005: A\n== b/SPEC-005-b.md\n# SPEC-005: B\n== b/SPEC-005-b-atdd.md\n== n.md\nSPEC-005 [b](b/SPEC-005-b.md)\n"
    )
    with pytest.raises(JsonRpcException, match="Several documents"):
        await ed.rename("SPEC-009", "n.md", "SPEC")
    await ed.act("Renumber", "b/SPEC-005-b.md", "SPEC")
    assert (ed.text("b/SPEC-006-b.md"), ed.text("n.md")) == (
        "# SPEC-006: B\n",
        "SPEC-005 [b](b/SPEC-006-b.md)\n",
    )
    assert (ed.tree.root / "b/SPEC-006-b-atdd.md").exists()
    await ed.settles("a/SPEC-005-a.md", [])


async def move(ed, old, new):
    edit = await ed.request("workspace/willRenameFiles", files=[types.FileRename(ed.uri(old), ed.uri(new))])
    ed.apply(edit)
    ed.move(old, new)


async def test_moving_a_document_keeps_the_links_to_it_and_from_it(editor):
    ed = await editor("""
        == docs/SPEC-001-a.md
        [n](../n.md#top) ![i](img/i.png)
        == docs/img/i.png
        == n.md
        [a](docs/SPEC-001-a.md#goal) [root](/docs/SPEC-001-a.md) [[SPEC-001-a]] `[c](docs/SPEC-001-a.md)` ![i](docs/img/i.png)

        [ref]: ./docs/SPEC-001-a.md
    """)
    await move(ed, "docs/SPEC-001-a.md", "old specs/x/SPEC-001-b.md")
    await move(ed, "docs/img", "pictures")
    assert ed.text("old specs/x/SPEC-001-b.md") == "[n](../../n.md#top) ![i](../../pictures/i.png)\n"
    assert ed.text("n.md") == (
        "[a](old%20specs/x/SPEC-001-b.md#goal) [root](/old%20specs/x/SPEC-001-b.md) [[SPEC-001-b]] "
        "`[c](docs/SPEC-001-a.md)` ![i](pictures/i.png)\n\n[ref]: ./old%20specs/x/SPEC-001-b.md\n"
    )


async def test_moving_a_canonical_file_updates_its_variants(editor):
    ed = await editor("""
        == skills/a/SKILL.md
        == locales/ja/skills/a/SKILL.md
        ---
        source: "../../../../skills/a/SKILL.md" # kept
        ---
        == locales/ru/skills/a/SKILL.md
        ---
        source: skills/a/SKILL.md
        ---
    """)
    await move(ed, "skills/a", "skills/b")
    assert 'source: "../../../../skills/b/SKILL.md" # kept' in ed.text("locales/ja/skills/a/SKILL.md")
    assert "source: skills/b/SKILL.md" in ed.text("locales/ru/skills/a/SKILL.md")


STUB = "== specs/SPEC-011-a.md\n# SPEC-011: Login\n== DEC-001.md\n---\nimpacts: [SPEC-‸101]\n---\nSee SPEC-101.\n"


@pytest.mark.parametrize(
    ("title", "id", "creates"),
    [
        ("Create SPEC-101", "SPEC-101", True),
        ("Create it as SPEC-012", "SPEC-012", True),
        ("Change to SPEC-011", "SPEC-011", False),
    ],
)
async def test_each_fix_of_a_stub_clears_its_finding(editor, title, id, creates):
    ed = await editor(STUB)
    assert await ed.problems("DEC-001.md") == [("graph:unresolved-reference", "SPEC-101")]
    await ed.act(title)
    await ed.settles("DEC-001.md", [])
    assert f"impacts: [{id}]" in ed.text("DEC-001.md")
    if creates:
        assert ed.text(f"specs/{id}.md") == f"# {id}: Untitled\n"
        assert f"See {id}." in ed.text("DEC-001.md")


@pytest.mark.parametrize(
    ("name", "text", "new"),
    [
        (
            "d/DEC-007-db.md",
            '---\ntitle: "Use: <b>SQL</b>"\nstatus: accepted # in May\n---\n',
            "d/DEC-008-use-b-sql-b.md",
        ),
        ("adr/0007-db.md", "# 7. Use SQL\n\n## Status\n\nAccepted\n", "adr/0008-use-sql.md"),
    ],
)
async def test_superseding_a_decision(editor, name, text, new):
    ed = await editor(f"== {name}\n{text}")
    await ed.act("Supersede", name)
    ed.save_all()
    picture = ed.tree.json("graph")
    old, successor = picture["nodes"]
    assert picture["edges"] == [{"from": successor["id"], "to": old["id"], "edge": "SUPERSEDES"}]
    assert (old["superseded"], successor["path"], successor["title"]) == (True, new, old["title"])
    assert ed.tree.findings() == []


async def test_relying_on_a_superseded_decision_is_a_hint_with_the_successor(editor):
    ed = await editor("""
        == DEC-001.md
        == DEC-002.md
        ---
        supersedes: DEC-001
        ---
        It replaces [[DEC-001]].
        == DEC-003.md
        ---
        supersedes: DEC-002
        status: proposed
        ---
        == SPEC-001.md
        ---
        impacted_by: [DEC-‸001]
        ---
        == app.py
        # As DEC-001 says
    """)
    hint = [("graph:superseded-reference", "DEC-001")]
    assert [await ed.problems(name) for name in ("SPEC-001.md", "app.py", "DEC-002.md")] == [hint, hint, []]
    assert ed.tree.findings() == []
    ed.open("SPEC-002.md", "# T\n**Depends on**: [Old](DEC-001.md#why)\n")
    await ed.act("Use DEC-002", "SPEC-002.md", "DEC")
    assert ed.text("SPEC-002.md").endswith(": [DEC-002](DEC-002.md)\n")
    await ed.act("Use DEC-002")
    assert await ed.problems("SPEC-001.md") == []


async def test_header_lines_become_frontmatter_and_no_remark_is_lost(editor):
    ed = await editor("""
        == SPEC-001.md
        ---
        related:
          - SPEC-004
        ---
        # One‸

        - **Depends on**: SPEC-002, SPEC-003
        - **Related**: SPEC-005 (the cache), SPEC-004
        - **Implements**: SPEC-006
          - only the cache
    """)
    before = ed.tree.json("graph")["edges"]
    await ed.act("Turn header-line relations")
    assert ed.text("SPEC-001.md") == (
        "---\nrelated:\n  - SPEC-004\n  - SPEC-005\ndepends_on: [SPEC-002, SPEC-003]\nimplements: [SPEC-006]\n---\n"
        "# One\n\n- **Related**: SPEC-005 (the cache), SPEC-004\n- **Implements**: SPEC-006\n  - only the cache\n"
    )
    ed.save_all()
    assert ed.tree.json("graph")["edges"] == before
    assert not any(title.startswith("Turn") for title in await ed.titles("SPEC-001.md"))
