"""Definition, references, hover and the views that an editor draws from the graph."""

from lsprotocol import types

GRAPH = """
    == specs/SPEC-001-login.md
    ---
    id: SPEC-001
    title: 登入 Login
    status: approved
    impacted_by: [DEC-001]
    ---
    ## Goal
    == specs/SPEC-002.md
    # SPEC-002: Sessions
    == decisions/DEC-001.md
    ---
    id: DEC-001
    title: Use <b>tokens</b>
    impacts: [SPEC-001, SPEC-002, SPEC-404]
    ---
    == notes.md
    😀 參見SPEC-001說明, [[spec-1|login]], UTF-8 and other#SPEC-001.
    ```
    SPEC-001
    ```
    == app.py
    class Auth:
        # implements SPEC-001
        def login(self): ...
    == plain.md
    # Nothing here
"""
SPEC = ("specs/SPEC-001-login.md", "SPEC-001")


async def test_definition_from_every_kind_of_mention(editor):
    ed = await editor(GRAPH)
    for where in [
        ("decisions/DEC-001.md", "SPEC-001"),
        ("notes.md", "SPEC-001"),
        ("notes.md", "spec-1"),
        ("app.py", "SPEC"),
    ]:
        assert await ed.definition(*where) == [SPEC]
    for nowhere in ["UTF-8", "SPEC-001.", "SPEC-001\n```"]:
        assert await ed.definition("notes.md", nowhere) == []
    assert await ed.definition("decisions/DEC-001.md", "SPEC-404") == []


async def test_references_from_a_mention_or_the_declaration(editor):
    ed = await editor(GRAPH)
    expected = [
        ("app.py", "SPEC-001"),
        ("decisions/DEC-001.md", "SPEC-001"),
        ("notes.md", "SPEC-001"),
        ("notes.md", "spec-1"),
    ]
    assert await ed.references(*SPEC) == expected
    assert await ed.references("notes.md", "SPEC-001", declaration=True) == [SPEC, *expected]


async def test_references_follow_an_edge_that_only_this_end_declares(editor):
    ed = await editor(GRAPH)
    assert await ed.references("decisions/DEC-001.md", "DEC-001") == [
        ("specs/SPEC-001-login.md", "DEC-001"),
        ("specs/SPEC-002.md", "SPEC-002"),
    ]


async def test_hover_shows_title_status_and_each_edge_once(editor):
    ed = await editor(GRAPH)
    text = await ed.hover("notes.md", "SPEC-001")
    assert "登入 Login" in text
    assert "approved" in text
    assert text.count("impacted by") == 1
    assert "app.py:Auth.login" in text
    assert "stub" in await ed.hover("decisions/DEC-001.md", "SPEC-404")


async def test_a_title_stays_text_in_a_hover(editor):
    ed = await editor(GRAPH)
    found = await ed.request("textDocument/hover", **ed.at(SPEC[0], "DEC-001"))
    assert r"\<b\>tokens" in found.contents.value


async def test_implementation_lists_the_code(editor):
    ed = await editor(GRAPH)
    assert ed.places(await ed.request("textDocument/implementation", **ed.at(*SPEC))) == [("app.py", "login")]


async def test_call_hierarchy_walks_from_a_function_to_a_decision(editor):
    ed = await editor(GRAPH)
    [function] = await ed.request("textDocument/prepareCallHierarchy", **ed.at("app.py", "self"))
    [spec] = await ed.request("callHierarchy/outgoingCalls", item=function)
    callers = await ed.request("callHierarchy/incomingCalls", item=spec.to)
    assert (function.name, spec.to.name) == ("app.py:Auth.login", "SPEC-001")
    assert [call.from_.name for call in callers] == ["DEC-001", "app.py:Auth.login"]


async def test_an_action_shows_the_impact_chain(editor):
    ed = await editor(GRAPH)
    await ed.act("Show the impact of Auth.login", "app.py", "self")
    assert "└─ implements SPEC-001  登入 Login\n   └─ impacted by DEC-001" in ed.report()


async def test_the_editor_and_the_command_line_give_one_impact_shape(editor):
    ed = await editor(GRAPH)
    params = {"textDocument": {"uri": ed.uri("app.py")}, "position": {"line": 2, "character": 10}}
    assert await ed.request("uds/impact", params) == ed.tree.json("impact", "login") | {"mode": "service"}
    picture = await ed.request("uds/graph", params | {"maxHops": 1})
    assert picture["edges"] == [{"from": "app.py:Auth.login", "to": "SPEC-001", "edge": "IMPLEMENTS"}]


async def test_symbols_by_id_and_title(editor):
    ed = await editor(GRAPH)
    for query, names in {
        "spec-002": ["SPEC-002 Sessions"],
        "登入": ["SPEC-001 登入 Login"],
        "zzz": [],
    }.items():
        assert [symbol.name for symbol in await ed.request("workspace/symbol", query=query)] == names
    outline = await ed.request("textDocument/documentSymbol", text_document=ed.document(SPEC[0]))
    assert outline[0].name.startswith("SPEC-001")


async def test_highlights_links_hints_and_lenses(editor):
    ed = await editor(GRAPH)
    notes, whole = ed.document("notes.md"), types.Range(types.Position(0, 0), types.Position(99, 0))
    highlights = await ed.request("textDocument/documentHighlight", **ed.at("notes.md", "SPEC-001"))
    assert [ed.covered("notes.md", one.range) for one in highlights] == ["SPEC-001", "spec-1"]
    links = await ed.request("textDocument/documentLink", text_document=notes)
    assert [ed.name(link.target) for link in links] == [SPEC[0]] * 2
    [hint] = await ed.request("textDocument/inlayHint", text_document=notes, range=whole)
    assert (hint.label, hint.position) == ("登入 Login", ed.at("notes.md", "說明")["position"])
    [lens] = await ed.request("textDocument/codeLens", text_document=ed.document(SPEC[0]))
    assert lens.command.title == "impacted by 1 · implemented by 1"
    await ed.execute(lens.command)
    assert ed.report().startswith("SPEC-001")


async def test_a_file_with_no_id_gets_no_answers(editor):
    ed = await editor(GRAPH)
    for method in ("documentSymbol", "documentLink", "codeLens"):
        assert await ed.request(f"textDocument/{method}", text_document=ed.document("plain.md")) is None
    for method in (
        "hover",
        "completion",
        "definition",
        "documentHighlight",
        "prepareRename",
        "prepareCallHierarchy",
    ):
        assert await ed.request(f"textDocument/{method}", **ed.at("plain.md", "here")) is None
    assert await ed.actions("plain.md", "here") == []
