"""The protocol's edges. test_pygls_faults.py shows which of them plain pygls gets wrong."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types

from tests.harness.raw import Raw, at, patched
from tests.harness.tree import EXECUTABLE

STUB = "graph:unresolved-reference"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_columns_are_right_in_each_encoding(editor, capabilities, encoding):
    capabilities["general"] = {"positionEncodings": [encoding]}
    ed = await editor(
        "== SPEC-001.md\n# 😀\n== closed.md\n中\r\n😀 é SPEC-001 中 SPEC-001\r\n== n.md\n😀中 [[SPEC-002]] 😀 [[SPEC-‸001]]\n"
    )
    assert ed.server.position_encoding == encoding
    assert await ed.problems("n.md") == [(STUB, "SPEC-002")]
    assert await ed.references() == [
        ("closed.md", "SPEC-001"),
        ("closed.md", "SPEC-001"),
        ("n.md", "SPEC-001"),
    ]
    assert ed.covered("n.md", (await ed.completions())[0].text_edit.range) == "SPEC-001"
    await ed.rename("SPEC-777")
    assert ed.text("closed.md") == "中\r\n😀 é SPEC-777 中 SPEC-777\r\n"


async def test_only_the_protocols_three_line_ends_end_a_line(editor):
    ed = await editor()
    ed.open("n.md", "a\u2028b\x0cc\x85d\x0be\x1c [[SPEC-001]]\r[[SPEC-002]]\r\n[[SPEC-003]]\n")
    assert [one.range.start.line for one in await ed.diagnostics("n.md")] == [0, 1, 2]
    assert [text for _, text in await ed.problems("n.md")] == ["SPEC-001", "SPEC-002", "SPEC-003"]


async def test_a_bom_or_half_an_emoji_in_a_buffer_shifts_nothing(editor):
    ed = await editor("== core/a.md\n")
    ed.open("n.md", "\ufeff\ud83d [[SPEC-001]]")
    assert await ed.problems("n.md") == [(STUB, "SPEC-001")]
    ed.open("locales/ja/core/a.md", "\ufeff# 題\n")
    await ed.act("Add source", "locales/ja/core/a.md", "#")
    assert ed.text("locales/ja/core/a.md").startswith("\ufeff---\nsource:")


def test_a_ranged_change_lands_on_the_right_line(tree):
    uri = (tree.root / "n.md").as_uri()
    with Raw() as server:
        server.start(tree.root).open(uri, "a\u2028b\n😀 [[SPEC-001]]\n")
        server.change(
            uri, "7", range={"start": {"line": 1, "character": 12}, "end": {"line": 1, "character": 13}}
        )
        assert "SPEC-007" in server.diagnostics(uri)[0]["message"]


def test_every_spelling_of_a_uri_is_one_document_and_the_answer_keeps_the_clients(tree):
    tree.write("a #%中/SPEC-001.md", "# On disk\n")
    plain = (tree.root / "a #%中/SPEC-001.md").as_uri()
    odd = plain.replace("%E4%B8%AD", "中").replace("SPEC", "%53PEC")
    with Raw() as server:
        server.start(tree.root).open(odd, "# In the buffer\n")
        server.open((tree.root / "n.md").as_uri(), "SPEC-001")
        where = at((tree.root / "n.md").as_uri(), 0, 0)
        assert "In the buffer" in server.ask("textDocument/hover", where)["result"]["contents"]["value"]
        assert [one["uri"] for one in server.ask("textDocument/definition", where)["result"]] == [odd]
        server.open("file:///C%3A/p/n.md", "[[SPEC-404]]")
        assert len(server.diagnostics("file:///c:/p/n.md")) == 1


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
async def test_a_folder_opened_through_a_link_is_answered_through_it(editor, tree):
    (tree.root.parent / "link").symlink_to(tree.root)
    ed = await editor("== SPEC-001.md\n== n.md\nSPEC-001\n", folders=["../link"])
    [location] = await ed.request("textDocument/definition", **ed.at("../link/n.md"))
    assert location.uri == ed.uri("../link/SPEC-001.md")


def test_bad_messages_are_answered_and_the_server_goes_on(tree):
    with Raw() as server:
        assert server.ask("textDocument/hover", at("file:///a.md", 0, 0))["error"]["code"] == -32002
        assert server.ask("initialize", [1])["error"]["code"] == -32602
        server.start(tree.root)
        for method, params, code in [
            ("initialize", {}, -32600),
            ("no/such", {}, -32601),
            ("textDocument/hover", {"position": "here"}, -32602),
            ("textDocument/hover", None, -32602),
            ("textDocument/hover", at("file:///a.md", -1, 0), -32602),
            ("uds/impact", {"maxHops": "many"}, -32602),
            ("uds/impact", {"textDocument": {"uri": "file:///a.md"}, "maxHops": 99}, -32803),
            ("workspace/executeCommand", {"command": "uds.showImpact", "arguments": [1]}, -32602),
            ("workspace/executeCommand", {"command": "nothing"}, -32602),
        ]:
            assert server.ask(method, params)["error"]["code"] == code, (method, params)
        for body, code in [(b"{not json", -32700), (b"[]", -32700), (b'{"id": {}, "method": "x"}', -32600)]:
            server.send(body)
            assert server.answer(None)["error"]["code"] == code
        server.tell("textDocument/didChange", {"nonsense": 1})
        server.tell("workspace/didChangeConfiguration", {"settings": {"pylsp": {"plugins": {}}}})
        for uri in ("git:/a.md", (tree.root / "gone.md").as_uri()):
            assert server.ask("textDocument/hover", at(uri, 10**6, 10**6)) == {
                "jsonrpc": "2.0",
                "id": server._id,
                "result": None,
            }
        assert server.ask("shutdown")["result"] is None
        assert server.ask("workspace/symbol", {"query": ""})["error"]["code"] == -32600
        assert server.log() == ""


def test_a_result_that_cannot_be_serialised_is_an_error(tree):
    fault = "from uds_lsp.lsp import language\nlanguage._search = lambda *_: {1, 2}"
    with Raw(patched(fault)) as server:
        assert server.start(tree.root).ask("workspace/symbol", {"query": ""})["error"]["code"] == -32603


@pytest.mark.parametrize(
    "fault",
    [
        "from uds_lsp.subjects.graph.graph import Graph\nGraph.resolve = lambda *_: 1 / 0",
        "from uds_lsp.subjects.graph import read\nread._markdown = lambda *_: 1 / 0",
    ],
)
def test_a_failing_rule_or_reader_is_logged_and_costs_only_its_own_findings(tree, fault):
    uri = (tree.root / "SKILL.md").as_uri()
    with Raw(patched(fault)) as server:
        server.start(tree.root).open(uri, "---\ndescription: a — b\n---\n[[SPEC-001]]")
        assert [one["code"] for one in server.diagnostics(uri)] == ["canonical:description-must-be-ascii"]
        assert "ZeroDivisionError" in server.log()


@pytest.mark.parametrize(("messages", "status"), [(["shutdown", "exit"], 0), (["exit"], 1), ([], 1)])
def test_the_exit_status_tells_whether_shutdown_came_first(tree, messages, status):
    with Raw() as server:
        server.start(tree.root)
        for method in messages:
            (server.ask if method == "shutdown" else server.tell)(method)
        if not messages:
            server.process.stdin.close()
            server.process.stdin = None
        assert server.process.wait(30) == status


@pytest.mark.skipif(os.name == "nt", reason="there the end of input is the only sign")
def test_the_server_exits_with_its_client(tree):
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as client,
        Raw() as server,
    ):
        server.start(tree.root, processId=client.pid)
        client.communicate(b"\n")
        assert server.process.wait(30) == 1


SLOW_INDEX = """
import os, time
from uds_lsp.index.project import Project
load = Project.load
def held(project):
    while not os.path.exists(os.path.join(project.root, "go")):
        time.sleep(0.01)
    return load(project)
Project.load = held
"""


def test_a_request_waits_for_the_index_and_can_be_cancelled_meanwhile(tree):
    where = at((tree.add("== SPEC-001.md\n== n.md\nSPEC-001\n").root / "n.md").as_uri(), 0, 0)
    with Raw(patched(SLOW_INDEX)) as server:
        server.start(tree.root)
        server.send(
            *({"id": id, "method": "textDocument/definition", "params": where} for id in ("kept", "dropped"))
        )
        server.tell("$/cancelRequest", {"id": "dropped"})
        assert server.answer("dropped")["error"]["code"] == -32800
        assert server.others == []
        tree.write("go", "")
        assert server.answer("kept")["result"][0]["uri"].endswith("SPEC-001.md")


async def test_indexing_reports_progress(editor):
    ed = await editor("== SPEC-001.md\n")
    await ed.until(
        lambda: (
            [type(one) for reports in ed.client.progress_reports.values() for one in reports][-1:]
            == [types.WorkDoneProgressEnd]
        )
    )
    assert isinstance(next(iter(ed.client.progress_reports.values()))[0], types.WorkDoneProgressBegin)


async def test_pushed_diagnostics_are_sent_again_only_when_they_change(editor, capabilities):
    capabilities["textDocument"].pop("diagnostic", None)
    ed = await editor("== a.md\n[[SPEC-001]]\n== b.md\n")
    assert len(await ed.problems("a.md")) == 1
    for text in ("x", "xy", "# SPEC-001: Now it exists"):
        ed.change("b.md", text)
        await ed.problems("b.md")
    await ed.settles("a.md", [])
    pushes = [one for one in ed.client.received if one.get("method") == "textDocument/publishDiagnostics"]
    assert [
        len(one["params"]["diagnostics"]) for one in pushes if one["params"]["uri"] == ed.uri("a.md")
    ] == [1, 0]


async def test_a_client_that_pulls_is_asked_to_pull_again(editor, capabilities):
    capabilities["textDocument"]["diagnostic"] = {}
    capabilities["workspace"]["diagnostics"] = {"refreshSupport": True}
    ed = await editor("== a.md\n[[SPEC-001]]\n")
    [found] = await ed.diagnostics("a.md")
    assert (found.code, found.source, found.severity) == (STUB, "uds", types.DiagnosticSeverity.Information)
    ed.open("SPEC-001.md", "")
    await ed.until(lambda: ed.client.diagnostic_refresh_count)
    assert await ed.problems("a.md") == []


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("edits", [3_000, pytest.param(50_000, marks=pytest.mark.slow)])
def test_memory_does_not_grow_with_edits(examples, edits):
    uri, text = (
        (examples.root / "docs/DEC-009.md").as_uri(),
        "---\nid: DEC-{0}\nimpacts: [SPEC-001, SPEC-{0}]\n---\n[[X{0}-1]] 中",
    )
    with Raw() as server:

        def resident_after(numbers):
            for number in numbers:
                server.change(uri, text.format(number + 10))
                assert len(server.diagnostics(uri)) == 1
            return int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])

        server.start(examples.root).open(uri, "")
        before = resident_after(range(500))
        assert resident_after(range(500, 500 + edits)) < before * 1.1


@pytest.mark.parametrize(
    "words", [["--stdio", "--clientProcessId", "123"], ["--clientProcessId=123", "--stdio"]]
)
def test_it_starts_with_the_arguments_that_clients_add(words):
    with Raw([EXECUTABLE, *words]) as server:
        assert server.ask("initialize", {"capabilities": {}})["result"]["serverInfo"]["name"] == "uds-lsp"


def test_a_header_may_be_in_any_letter_case():
    with Raw() as server:
        for number, method in enumerate(["initialize", "shutdown"]):
            params = None if number else {"capabilities": {}}
            body = json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}).encode()
            server.process.stdin.write(b"content-length:%d\r\n\r\n%b" % (len(body), body))
            server.process.stdin.flush()
            assert "result" in server.answer(number)


def test_a_slow_request_sees_all_of_a_large_change_on_disk(tree):
    tree.write("SPEC-001.md", "")
    params = {"textDocument": {"uri": (tree.root / "SPEC-001.md").as_uri()}}
    with Raw() as server:
        server.start(tree.root).ask("uds/impact", params)
        names = [f"ADR-{number:03}.md" for number in range(1, 301)]
        for name in names:
            tree.write(name, "[[SPEC-001]]\n")
        changes = [{"uri": (tree.root / name).as_uri(), "type": 1} for name in names]
        server.tell("workspace/didChangeWatchedFiles", {"changes": changes})
        assert "ADR-300" in json.dumps(server.ask("uds/impact", params)["result"])


def test_no_child_process_gets_the_servers_input(tree):
    """On Windows it could hang on that pipe, and anywhere it could take a message."""
    child = """
import subprocess, sys
from uds_lsp.index.project import Project
load = Project.load
Project.load = lambda self: subprocess.run([sys.executable, "-c", "import sys; sys.stdin.read()"]) and load(self)
"""
    with Raw(patched(child)) as server:
        assert server.start(tree.add("== SPEC-001.md\n").root).ask("workspace/symbol", {"query": ""})[
            "result"
        ]
