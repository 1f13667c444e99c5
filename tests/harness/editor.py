"""A small editor on pytest-lsp's client, talking to a real server process.

It counts columns, applies edits and keeps buffers on its own, so it is an independent check of ours.
"""

import asyncio
import copy
import itertools
import os
import re
from pathlib import Path
from typing import Union
from urllib.parse import urlparse
from urllib.request import url2pathname

from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, LanguageClient
from pytest_lsp.protocol import LanguageClientProtocol

from tests.harness.capabilities import has, unadvertised
from tests.harness.forking import command_for
from tests.harness.tree import EXECUTABLE

CONVERTER = default_converter()
# lsprotocol takes any code action that has a command for a bare command.
CONVERTER.register_structure_hook(
    Union[types.Command, types.CodeAction],  # noqa: UP007
    lambda data, _: CONVERTER.structure(data, types.CodeAction),
)
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
TIMEOUT = 60


def path_of(uri):
    return Path(url2pathname(urlparse(uri).path))


class _Protocol(LanguageClientProtocol):
    def structure_message(self, data):
        if "jsonrpc" in data:
            self._server.received.append(copy.deepcopy(data))
        return super().structure_message(data)


class _Client(LanguageClient):
    async def start_io(self, *arguments, **options):
        await super(LanguageClient, self).start_io(*arguments, **options)
        self.log = asyncio.create_task(self._server.stderr.read())


class Editor:
    def __init__(self, tree, capabilities):
        self.tree, self.capabilities = tree, capabilities
        self.buffers, self.versions = {}, {}
        self.accepts_edits = True
        self.client = _Client(protocol_cls=_Protocol, converter_factory=lambda: CONVERTER)
        self.client.received = []
        self._counter = itertools.count(1)
        self._published = {}
        handlers = {
            types.WORKSPACE_APPLY_EDIT: self._on_apply_edit,
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: self._on_diagnostics,
            types.WORKSPACE_CODE_LENS_REFRESH: lambda _: None,
            types.WORKSPACE_INLAY_HINT_REFRESH: lambda _: None,
        }
        for method, handler in DEFAULT_CLIENT_FEATURES.items():
            if method not in handlers:
                self.client.feature(method)(handler)
        for method, handler in handlers.items():
            self.client.feature(method)((lambda handle: lambda params: handle(params))(handler))

    async def start(self, folders=(".",), **options):
        await self.client.start_io(*command_for(EXECUTABLE, **options), **options)
        params = {
            "capabilities": self.capabilities,
            "workspaceFolders": [{"uri": self.uri(name), "name": name} for name in folders] or None,
        }
        result = await self.client.initialize_session(CONVERTER.structure(params, types.InitializeParams))
        self.server = result.capabilities
        self.codec, self.width = CODECS[self.server.position_encoding]
        return self

    async def stop(self):
        await asyncio.wait_for(self.client.shutdown_session(), TIMEOUT)
        await self.client.stop()
        log = (await self.client.log).decode()
        assert "Traceback" not in log, log
        assert not {
            fault for message in self.client.received for fault in unadvertised(self.capabilities, message)
        }

    def can(self, capability):
        return has(self.capabilities, capability)

    # Names, text and positions

    def uri(self, name):
        return name if re.match(r"(untitled|file):", name) else (self.tree.root / name).as_uri()

    def name(self, uri):
        if uri in self.buffers or not uri.startswith("file:"):
            return uri
        return Path(os.path.relpath(path_of(uri), self.tree.root)).as_posix()

    def text(self, name):
        return self.buffers[name] if name in self.buffers else self.tree.read(name).removeprefix("\ufeff")

    def position(self, name, offset):
        lines = re.split(r"\r\n|\r|\n", self.text(name)[:offset])
        return types.Position(
            len(lines) - 1, len(lines[-1].encode(self.codec, "surrogatepass")) // self.width
        )

    def offset(self, text, position):
        starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
        row = re.match(r"[^\r\n]*", text[starts[position.line] :])[0].encode(self.codec, "surrogatepass")
        assert position.character * self.width <= len(row), "a column lies past the end of its line"
        return starts[position.line] + len(
            row[: position.character * self.width].decode(self.codec, "surrogatepass")
        )

    def covered(self, name, where):
        text = self.text(name)
        return text[self.offset(text, where.start) : self.offset(text, where.end)]

    def places(self, locations):
        """Each location as its file's name and the text that it covers."""
        return [(self.name(one.uri), self.covered(self.name(one.uri), one.range)) for one in locations or ()]

    def at(self, name=None, needle=None):
        """The params for the fixture's cursor, or for the first character of `needle` in a file."""
        name, offset = (name, self.text(name).index(needle or "")) if name else self.tree.cursor
        return {"text_document": self.document(name), "position": self.position(name, offset)}

    def document(self, name):
        if name not in self.buffers:
            self.open(name)
        return types.TextDocumentIdentifier(self.uri(name))

    # Buffers

    def open(self, name, text=None):
        self.buffers[name] = self.text(name) if text is None else text
        self.versions[name] = next(self._counter)
        self._published.pop(self.uri(name), None)
        item = types.TextDocumentItem(self.uri(name), "plaintext", self.versions[name], self.buffers[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, name, text):
        self.document(name)
        self.buffers[name], self.versions[name] = text, next(self._counter)
        self._published.pop(self.uri(name), None)
        document = types.VersionedTextDocumentIdentifier(version=self.versions[name], uri=self.uri(name))
        whole = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [whole]))

    def replace(self, name, old, new):
        assert old in self.text(name)
        self.change(name, self.text(name).replace(old, new, 1))

    def close(self, name):
        del self.buffers[name]
        self.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(self.uri(name)))
        )

    def save(self, name):
        self._store(name, self.buffers[name])
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.document(name)))

    def save_all(self):
        for name in self.buffers:
            if ":" not in name:
                self.save(name)

    # Requests

    async def request(self, method, params=None, **fields):
        """`fields` are those of the method's params type. Our own methods take and give plain JSON."""
        if method.startswith("uds/"):
            id = f"r{next(self._counter)}"
            await asyncio.wait_for(self.client.protocol.send_request_async(method, params, id), TIMEOUT)
            return next(
                message["result"] for message in reversed(self.client.received) if message.get("id") == id
            )
        params = params or types.METHOD_TO_TYPES[method][2](**fields)
        return await asyncio.wait_for(self.client.protocol.send_request_async(method, params), TIMEOUT)

    async def diagnostics(self, name):
        """Those of the file's current text."""
        document = self.document(name)
        if self.can("textDocument.diagnostic"):
            return list((await self.request("textDocument/diagnostic", text_document=document)).items)
        await self.until(lambda: document.uri in self._published)
        return list(self._published[document.uri])

    async def problems(self, name):
        """Each diagnostic as its rule and the text that it covers."""
        return [(one.code, self.covered(name, one.range)) for one in await self.diagnostics(name)]

    async def settles(self, name, expected):
        await self.eventually(lambda: self.problems(name), expected)

    async def eventually(self, ask, expected):
        """Wait for an answer after a change that the server learns of in its own time."""
        for _ in range(TIMEOUT * 10):
            if await ask() == expected:
                return
            await asyncio.sleep(0.025)
        assert await ask() == expected

    async def until(self, condition):
        async with asyncio.timeout(TIMEOUT):
            while not condition():
                await asyncio.sleep(0.002)

    async def hover(self, *where):
        found = await self.request("textDocument/hover", **self.at(*where))
        return found and re.sub(r"\\(\W|_)", r"\1", found.contents.value)

    async def completions(self, *where):
        found = await self.request("textDocument/completion", **self.at(*where))
        return list(found.items) if found else []

    async def labels(self, *where):
        return [item.label for item in await self.completions(*where)]

    async def definition(self, *where):
        return self.places(await self.request("textDocument/definition", **self.at(*where)))

    async def references(self, *where, declaration=False):
        context = types.ReferenceContext(declaration)
        return self.places(await self.request("textDocument/references", context=context, **self.at(*where)))

    async def actions(self, *where, only=None, length=0):
        at = self.at(*where)
        name = self.name(at["text_document"].uri)
        end = self.position(name, self.offset(self.text(name), at["position"]) + length)
        context = types.CodeActionContext([], only=only)
        params = types.CodeActionParams(at["text_document"], types.Range(at["position"], end), context)
        return list(await self.request("textDocument/codeAction", params) or ())

    async def titles(self, *where, **options):
        return [action.title for action in await self.actions(*where, **options)]

    async def act(self, title, *where, **options):
        """Carry out the first action whose title starts with `title`."""
        actions = await self.actions(*where, **options)
        matching = [action for action in actions if action.title.startswith(title)]
        assert matching, [action.title for action in actions]
        action = matching[0]
        if action.data and not action.edit:
            action = await self.request("codeAction/resolve", action)
        if action.edit:
            self.apply(action.edit)
        if action.command:
            await self.execute(action.command)

    async def execute(self, command):
        await self.request("workspace/executeCommand", command=command.command, arguments=command.arguments)

    async def rename(self, new_name, *where):
        self.apply(await self.request("textDocument/rename", new_name=new_name, **self.at(*where)))

    def messages(self):
        return [message.message for message in self.client.messages]

    def report(self):
        """The text of the last report shown, whichever way this client is shown one."""
        if self.client.shown_documents:
            return path_of(self.client.shown_documents[-1].uri).read_text("utf-8")
        return Path(self.messages()[-1].rpartition("See ")[2]).read_text("utf-8")

    # Edits

    def apply(self, edit):
        """Open files change in their buffers and the others on disk, which we report as VS Code does."""
        touched = []
        for uri, edits in (edit.changes or {}).items():
            touched.append(self._edit(uri, edits))
        for operation in edit.document_changes or ():
            if isinstance(operation, types.CreateFile):
                assert not (self.tree.root / self.name(operation.uri)).exists()
                self.tree.write(self.name(operation.uri), "")
                touched.append(operation.uri)
            elif isinstance(operation, types.RenameFile):
                self.move(self.name(operation.old_uri), self.name(operation.new_uri))
            else:
                document = operation.text_document
                assert document.version in (None, self.versions.get(self.name(document.uri)))
                touched.append(self._edit(document.uri, operation.edits))
        self._report(touched)

    def move(self, old, new):
        assert not (self.tree.root / new).exists()
        (self.tree.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.tree.root / old).rename(self.tree.root / new)
        if old in self.buffers:
            text = self.buffers[old]
            self.close(old)
            self.open(new, text)
        self._report([self.uri(old), self.uri(new)])

    def _report(self, uris):
        events = [types.FileEvent(uri, types.FileChangeType.Changed) for uri in uris]
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))

    def _edit(self, uri, edits):
        name = self.name(uri)
        text = self.text(name)
        spans = [
            (self.offset(text, one.range.start), self.offset(text, one.range.end), one.new_text)
            for one in edits
        ]
        limit = len(text)
        for start, end, new in sorted(spans, key=lambda span: span[:2], reverse=True):
            assert start <= end <= limit, "edits overlap"
            text, limit = text[:start] + new + text[end:], start
        (self.change if name in self.buffers else self._store)(name, text)
        return uri

    def _store(self, name, text):
        had_bom = (self.tree.root / name).exists() and self.tree.read(name).startswith("\ufeff")
        self.tree.write(name, "\ufeff" * had_bom + text.removeprefix("\ufeff"))

    def _on_apply_edit(self, params):
        if self.accepts_edits:
            self.apply(params.edit)
        return types.ApplyWorkspaceEditResult(applied=self.accepts_edits)

    def _on_diagnostics(self, params):
        if params.version in (None, self.versions.get(self.name(params.uri))):
            self._published[params.uri] = params.diagnostics
