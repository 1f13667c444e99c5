"""Clients of real server processes."""

import asyncio
import http.client
import json
import os
from contextlib import asynccontextmanager

import msgspec
from mcp import Client, StdioServerParameters

from tests.harness.forking import command_for
from tests.harness.tree import EXECUTABLE
from uds_lsp.engine.engine import Engine
from uds_lsp.engine.parameters import read_arguments
from uds_lsp.index.operations import Call, Caller
from uds_lsp.workspace.roots import Root

CHAIN = """
    == specs/SPEC-001.md
    ---
    id: SPEC-001
    title: 登入 Login
    ---
    == decisions/DEC-001.md
    ---
    id: DEC-001
    title: Use tokens
    impacts: [SPEC-001]
    ---
    == app.py
    # implements SPEC-001
    def login(): os.fork()
"""


class Assistant:
    """The SDK's client, which also checks that a result's text and its structured form agree."""

    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def refused(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        assert "Internal error" not in result.content[0].text
        return result.content[0].text


@asynccontextmanager
async def assistant(tree, program=(), arguments=(), **options):
    environment = {**os.environ, "UDS_LSP_TODAY": "2026-06-15"}
    program = program or command_for(EXECUTABLE)
    server = StdioServerParameters(
        command=program[0], args=[*program[1:], "mcp", *arguments, str(tree.root)], env=environment
    )
    async with Client(server, read_timeout_seconds=120, **options) as client:
        yield Assistant(client)


def in_process(tree):
    """Call tools without a server, for tests that need thousands of calls. It gives the result as JSON."""
    engine = Engine()
    project, tools = engine.open(Root(str(tree.root))), {one.tool: one for one in engine.operations()}

    def call(tool, /, **arguments):
        asked = read_arguments(tools[tool], Caller.SERVICE, arguments)
        outcome = engine.run(tools[tool], Call(Caller.SERVICE, project.root, engine.subjects, project), asked)
        return json.loads(msgspec.json.encode(outcome.result))

    call.project = project
    return call


async def eventually(ask, expected):
    """For a change that the server learns of in its own time."""
    for _ in range(1200):
        if await ask() == expected:
            return
        await asyncio.sleep(0.05)
    assert await ask() == expected


class Served:
    def __init__(self, url):
        self.url, self.port = url, int(url.rpartition(":")[2])

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(
            method, path, body, {name.replace("_", "-"): value for name, value in headers.items()}
        )
        with connection.getresponse() as response:
            answer = response.status, json.load(response)
        connection.close()
        return answer

    def impact(self, id, **more):
        return self.request("POST", "/graph/impact-analysis", json.dumps({"nodeId": id, **more}))
