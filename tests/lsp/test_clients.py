"""Clients that can do less than the usual editors, and what each is shown after an action."""

import pytest
from lsprotocol import types

from tests.harness.raw import Raw, at, patched

SKILL = "skills/tea/SKILL.md"
VARIANT = "locales/ja/skills/tea/SKILL.md"
PROJECT = f"""
== {SKILL}
---
name: tea
description: Brews tea — slowly
---
== locales/ja/core/cups.md
== d/DEC-001-kettle.md
---
id: DEC-001
title: Kettle
status: accepted
impacts: [SPEC-001, SPEC-404]
---
== SPEC-001.md
# SPEC-001: Brewing
== SPEC-002.md
---
depends_on: [DEC-001, DEC-009]
---
== DEC-009.md
---
status: superseded
---
== boil.py
# see DEC-001
"""
DECISION, SUCCESSOR = "d/DEC-001-kettle.md", "d/DEC-010-kettle.md"


class Plain:
    """A client from before code action literals. It can edit a buffer, but cannot create or show a file."""

    def __init__(self, server, tree):
        self.server, self.tree = server, tree
        capabilities = {"workspace": {"applyEdit": True}, "textDocument": {"codeAction": {}}}
        server.start(tree.root, capabilities=capabilities)

    def uri(self, name):
        return (self.tree.root / name).as_uri()

    def commands(self, name, line, character):
        where = at(self.uri(name), line, character)
        span = {"start": where["position"], "end": where["position"]}
        params = where | {"range": span, "context": {"diagnostics": []}}
        found = self.server.ask("textDocument/codeAction", params)["result"]
        assert all(set(one) == {"title", "command", "arguments"} for one in found)
        return {one["title"]: one for one in found}

    def execute(self, command, *, applied=True):
        """Return the edits that the server asked for, and its messages."""
        server, edits = self.server, []
        server.others.clear()
        server.send({"id": "run", "method": "workspace/executeCommand", "params": command})
        while "method" in (message := server.receive(lambda one: "id" in one)):
            edits.append(message["params"]["edit"]["changes"])
            server.send({"id": message["id"], "result": {"applied": applied}})
        assert "error" not in message
        return edits, [
            one["params"]["message"] for one in server.others if one["method"] == "window/showMessage"
        ]


@pytest.fixture
def plain(tree):
    with Raw() as server:
        yield Plain(server, tree.add(PROJECT))
        assert server.log() == ""


def test_a_client_without_literals_gets_commands_that_do_the_work(plain, tree):
    assert plain.execute(plain.commands(SKILL, 0, 0)[f"Create the ja variant (creates {VARIANT})"]) == (
        [],
        [f"Created {VARIANT}."],
    )
    assert "status: needs-review" in tree.read(VARIANT)

    # A fix in a closed file is written, and keeps the translation in step.
    fix = next(iter(plain.commands(SKILL, 2, 23).values()))
    assert plain.execute(fix)[1] == [f"Applied. Wrote {SKILL} and {VARIANT}."]
    assert "Brews tea - slowly" in tree.read(SKILL)
    assert tree.rules("--select", "translation-content-drift-warn") == []

    # In an open file it goes to the buffer.
    plain.server.open(plain.uri(SKILL), tree.read(SKILL).replace("slowly", "slowly…"))
    before = tree.read(SKILL)
    [edits], _ = plain.execute(plain.commands(SKILL, 2, 0)["Apply all safe UDS fixes"])
    assert "..." in edits[plain.uri(SKILL)][0]["newText"]
    assert tree.read(SKILL) == before

    _, [report] = plain.execute(plain.commands(DECISION, 1, 5)["Show the impact of DEC-001"])
    assert report.startswith("DEC-001 reaches")


def test_a_command_that_is_declined_stale_or_repeated_changes_nothing(plain, tree):
    before = tree.snapshot()
    plain.server.open(plain.uri(DECISION), tree.read(DECISION))
    supersede = plain.commands(DECISION, 1, 5)["Supersede DEC-001 with a new decision"]
    assert plain.execute(supersede, applied=False)[1] == [
        "Nothing was changed, since the editor declined the edit."
    ]
    plain.server.change(plain.uri(DECISION), tree.read(DECISION) + "More.\n")
    edits, [message] = plain.execute(supersede)
    assert (edits, message[:20]) == ([], "Nothing was changed.")
    assert tree.snapshot() == before

    _, messages = plain.execute(plain.commands(DECISION, 1, 5)["Supersede DEC-001 with a new decision"])
    assert messages[0] == f"Applied. Save {DECISION.rpartition('/')[2]}. Wrote {SUCCESSOR}."
    assert messages[1].startswith(f"Created {SUCCESSOR}.")

    create = plain.commands(SKILL, 0, 0)[f"Create the ja variant (creates {VARIANT})"]
    for _ in range(2):
        plain.execute(create)
    assert tree.read(VARIANT).count("name: tea") == 1


def test_arguments_of_the_wrong_shape_are_refused(plain):
    ask = plain.server.ask
    for command in ("uds.applyAction", "uds.finishAction", "uds.openCreated"):
        for arguments in ([], [1], [{"uri": 1}], ["git:/a.md"]):
            answer = ask("workspace/executeCommand", {"command": command, "arguments": arguments})
            assert answer["error"]["code"] == -32602
    assert ask("uds/dependants", {})["error"]["code"] == -32602
    assert ask("codeAction/resolve", {"title": "x", "data": {}})["error"]["code"] == -32602


@pytest.mark.parametrize("resolves", [[], ["edit"], ["edit", "command"]])
async def test_a_successor_is_shown_with_what_relied_on_the_old_decision(editor, capabilities, resolves):
    capabilities["textDocument"]["codeAction"]["resolveSupport"] = {"properties": resolves}
    ed = await editor(PROJECT)

    async def dependants():
        found = await ed.request("uds/dependants", {"textDocument": {"uri": ed.uri(DECISION)}})
        return [ed.name(one["location"]["uri"]) for one in found]

    assert await dependants() == []
    await ed.act("Supersede", DECISION)
    # Of the two superseded decisions that SPEC-002 names, only this one is listed.
    assert await dependants() == ["SPEC-001.md", "SPEC-002.md", "boil.py"]
    if ed.can("window.showDocument.support"):
        assert ed.name(ed.client.shown_documents.pop().uri) == SUCCESSOR
    else:
        assert f"Created {SUCCESSOR}. Review 3 dependants" in ed.messages()[-1]
    assert ed.report().splitlines()[1:] == [
        "SPEC-002.md:2: DEC-001 was superseded by DEC-010.",
        "boil.py:1: DEC-001 was superseded by DEC-010.",
    ]

    ed.replace(SUCCESSOR, "---\n", "---\nimpacts: [SPEC-001]\n")
    await ed.act("Use DEC-010", "boil.py", "DEC")
    assert await dependants() == ["SPEC-002.md"]


@pytest.mark.parametrize(
    ("name", "text", "mention"),
    [
        ("DEC-001.md", "Only its name declares it.\n", "DEC-001"),
        ("adr/0001-sql.md", "# 1. SQL\n\n## Status\n\nAccepted\n", "ADR-0001"),
        ("d/x.md", "\ufeff# DEC-001: SQL\r\n\r\n**Status**: Accepted\r\n", "DEC-001"),
    ],
)
async def test_dependants_are_found_however_the_decision_is_declared(editor, tree, name, text, mention):
    tree.write(name, text)
    ed = await editor(f"== SPEC-001.md\n---\ndepends_on: [{mention}]\n---\n== a.py\n# see {mention}\n")
    await ed.act("Supersede", name)
    assert [line.partition(":")[0] for line in first_report(ed).splitlines()] == ["SPEC-001.md", "a.py"]


def first_report(ed):
    del ed.client.shown_documents[1:]
    return ed.report()


async def test_a_new_file_is_named_where_the_editor_cannot_be_asked_to_open_it(editor, capabilities):
    capabilities["window"].pop("showDocument", None)
    ed = await editor(PROJECT)
    await ed.act("Create the ja variant", SKILL)
    assert ed.messages() == [f"Created {VARIANT}."]
    [lens] = await ed.request("textDocument/codeLens", text_document=ed.document(VARIANT))
    assert lens.command.title == "Awaits review"

    # Once the canonical file moves on, it has drifted like any other.
    ed.replace(SKILL, "slowly", "fast")
    [lens] = await ed.request("textDocument/codeLens", text_document=ed.document(VARIANT))
    assert lens.command.title.startswith("Drifted")


_SLOW_RENAME = """
import time
from uds_lsp.engine.features import EditorFeatures
rename = EditorFeatures.rename
EditorFeatures.rename = lambda *given, **named: (time.sleep(0.8), rename(*given, **named))[1]
"""


@pytest.mark.parametrize("accepts", [True, False])
def test_progress_goes_only_to_a_client_that_accepts_its_token(tree, accepts):
    params = at((tree.add(PROJECT).root / "boil.py").as_uri(), 0, 8) | {"newName": "DEC-002"}
    answer = {"result": None} if accepts else {"error": {"code": -32603, "message": "No."}}
    with Raw(patched(_SLOW_RENAME)) as server:
        server.start(tree.root, capabilities={"window": {"workDoneProgress": True}})
        server.send({"id": "slow", "method": "textDocument/rename", "params": params})
        tokens = []
        while "method" in (message := server.receive(lambda one: "id" in one)):
            assert message["method"] == types.WINDOW_WORK_DONE_PROGRESS_CREATE
            tokens.append(message["params"]["token"])
            server.send({"id": message["id"], **answer})
        server.ask("shutdown")
        assert "result" in message
        assert len(tokens) == 2  # For indexing, and for the rename.
        used = {one["params"]["token"] for one in server.others if one["method"] == types.PROGRESS}
        assert used == (set(tokens) if accepts else set())
        assert server.log() == ""


async def test_an_edit_that_reaches_another_file_names_it_in_its_title_and_afterwards(editor):
    ed = await editor(PROJECT)
    await ed.act("Create the ja variant", SKILL)
    ed.open(VARIANT)
    for only in (["source.fixAll"], None):  # The edit comes with the offer, or is resolved later.
        ed.replace(SKILL, "slowly", "slowly…")
        await ed.act("Mark as synced", VARIANT)
        await ed.act("Apply all safe UDS fixes" + f" (changes {VARIANT})" * bool(only), SKILL, only=only)
        assert ed.client.messages.pop().message == f"Another file changed too. Save all: {VARIANT}."
