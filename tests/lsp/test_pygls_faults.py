"""Each fault for which lsp/pygls_faults.py overrides something, in a plain pygls server.

test_protocol.py shows that ours lacks them. When one of these fails, pygls is mended and the override can go.
"""

import sys

import attrs
import pytest
from lsprotocol import types
from pygls.protocol import JsonRPCResponseMessage, default_converter

from tests.harness.raw import Raw

PLAIN = """
from pygls.lsp.server import LanguageServer
server = LanguageServer("plain", "1")
server.feature("ping")(lambda params: "pong")
server.feature("notJson")(lambda params: {"a": object()})
server.feature("textDocument/hover")(lambda params: None)
server.feature("lines")(lambda params: len(server.workspace.get_text_document(params.uri).lines))
server.feature("documents")(lambda params: len(server.workspace.text_documents))
server.feature("textDocument/didChange")(lambda params: None)
server.feature("futures")(lambda params: len(server.protocol._request_futures))
server.start_io()
"""
NOVEL = {"textDocument": {"hover": {"contentFormat": ["asciidoc"]}}}


@pytest.fixture
def plain():
    with Raw([sys.executable, "-c", PLAIN]) as server:
        yield server


def test_it_serves_before_initialize_and_leaves_bad_requests_unanswered(plain):
    assert plain.ask("ping")["result"] == "pong"
    plain.start().send(
        b"{not json",
        {"id": "params", "method": "textDocument/hover", "params": {}},
        {"id": "result", "method": "notJson"},
    )
    plain.ask("ping")
    plain.ask("shutdown")
    plain.send({"id": "late", "method": "ping"})
    plain.tell("exit")
    assert [one for one in plain.others if "id" in one] == []
    assert b'"id"' not in plain.process.stdout.read()


def test_its_documents_split_at_other_characters_go_by_spelling_and_leak(plain):
    plain.start().open("file:///c:/a.md", "a\u2028b\x0cc")
    plain.open("file:///C:/a.md", "")
    assert plain.ask("lines", {"uri": "file:///c:/a.md"})["result"] > 1
    assert plain.ask("documents")["result"] == 2
    for _ in range(100):
        plain.change("file:///c:/a.md", "x")
    assert plain.ask("futures")["result"] >= 100


def test_one_capability_that_it_does_not_know_fails_initialize(plain, tree):
    plain.send({"id": "first", "method": "initialize", "params": {"capabilities": NOVEL}})
    plain.ask("ping")
    assert [one for one in plain.others if "id" in one] == []
    with Raw() as ours:
        assert ours.ask("initialize", {"capabilities": NOVEL})["result"]["capabilities"]["hoverProvider"]


def test_its_converter_copies_plain_json_and_learns_every_type_of_initialize():
    converter, learned, result = default_converter(), [], [{"uri": "x"}]
    assert converter.unstructure(JsonRPCResponseMessage(1, "2.0", result))["result"][0] is not result[0]
    converter.register_unstructure_hook_func(lambda kind: attrs.has(kind) and learned.append(kind), print)
    converter.unstructure(types.InitializeResult(types.ServerCapabilities()))
    assert len(set(learned)) > 10
