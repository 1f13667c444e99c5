"""A server process spoken to in bare JSON, for messages that a proper client would not send."""

import json
import subprocess
import sys
import tempfile

from tests.harness.tree import EXECUTABLE


def read_message(stream):
    """The next message, or None at the end of the stream."""
    headers = dict(line.lower().split(b":") for line in iter(lambda: stream.readline().strip(), b""))
    return json.loads(stream.read(int(headers[b"content-length"]))) if headers else None


class Raw:
    def __init__(self, command=(EXECUTABLE,), **options):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log, **options
        )
        self.others = []
        self._id = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self._log.close()

    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def send(self, *messages):
        bodies = (
            one if isinstance(one, bytes) else json.dumps({"jsonrpc": "2.0", **one}).encode()
            for one in messages
        )
        self.process.stdin.write(
            b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies)
        )
        self.process.stdin.flush()

    def receive(self, wanted):
        while True:
            message = read_message(self.process.stdout)
            assert isinstance(message, dict), f"The server ended.\n{self.log()}"
            if wanted(message):
                return message
            self.others.append(message)

    def answer(self, id):
        return self.receive(lambda message: "method" not in message and message["id"] == id)

    def ask(self, method, params=None):
        self._id += 1
        self.send({"id": self._id, "method": method, "params": params})
        return self.answer(self._id)

    def tell(self, method, params=None):
        self.send({"method": method, "params": params})

    def start(self, root=None, **params):
        capabilities = {"textDocument": {"diagnostic": {}}}
        self.ask("initialize", {"rootUri": root and root.as_uri(), "capabilities": capabilities, **params})
        self.tell("initialized", {})
        return self

    def open(self, uri, text):
        self.tell(
            "textDocument/didOpen",
            {"textDocument": {"uri": uri, "languageId": "", "version": 0, "text": text}},
        )

    def change(self, uri, text, **change):
        self.tell(
            "textDocument/didChange",
            {"textDocument": {"uri": uri, "version": 1}, "contentChanges": [{"text": text, **change}]},
        )

    def diagnostics(self, uri):
        return self.ask("textDocument/diagnostic", {"textDocument": {"uri": uri}})["result"]["items"]


def patched(code):
    """The real command, with a fault put into it first."""
    return [sys.executable, "-c", f"{code}\nfrom uds_lsp.cli.main import main\nmain()"]


def at(uri, line, character):
    return {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}
