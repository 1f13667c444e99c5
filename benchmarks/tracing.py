"""Impact, tracing and requirements in the editor and over MCP, in a clone of upstream with its code."""

import asyncio
import json
import statistics
import time
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

from benchmarks.measure import new_cache, number, table, timed
from tests.harness.raw import Raw, at
from tests.harness.tree import EXECUTABLE

FUNCTION, REQUIREMENT = "cli/src/utils/hasher.js:computeFileHash", "SPEC-SELFDIAG-001:AC-1"
_SOURCE = "cli/src/utils/integration-generator.js"  # Of 135 kB, the largest with functions.
_SPEC = "docs/specs/SPEC-SELFDIAG-001-standards-self-diagnosis.md"
_TEST = "cli/tests/unit/utils/health-scorer.test.js"
_ROUNDS = 6
_HEADER = ["Work", "First", "After an edit"]


def run(root: Path, scratch: Path) -> None:
    """Each server starts with no cache, so its first question about code reads all of it."""
    table("Code in the editor, on upstream", _HEADER, _in_editor(root, new_cache(scratch)))
    table("Code over MCP, on upstream", _HEADER, asyncio.run(_over_mcp(root, new_cache(scratch))))


def _row(name: str, times: list[float]) -> list[str]:
    return [name, f"{number(times[0])} ms", f"{number(statistics.median(times[1:]))} ms"]


def _requests(root: Path) -> list[tuple[str, str, str, dict[str, Any], str]]:
    """Each has a title, the file to edit before it, its method and params, and a word of its answer."""

    def place(name: str, word: str) -> dict[str, Any]:
        before = (root / name).read_text("utf-8").partition(word)[0]
        return at((root / name).as_uri(), before.count("\n"), len(before.rpartition("\n")[2]) + 1)

    function, cited = place(_SOURCE, "writeIntegrationFile(tool"), place(_TEST, "AC-1")
    actions = {"range": dict.fromkeys(("start", "end"), function["position"]), "context": {"diagnostics": []}}
    references = cited | {"context": {"includeDeclaration": True}}
    return [
        ("Diagnostics of a source file of 135 kB", _SOURCE, "textDocument/diagnostic", function, "items"),
        ("Code actions in it", _SOURCE, "textDocument/codeAction", function | actions, "Show the impact"),
        ("Impact of a function in it", _SOURCE, "uds/impact", function, "SPEC"),
        ("Hover on a requirement in a test", _TEST, "textDocument/hover", cited, "AC-1"),
        ("References to it", _TEST, "textDocument/references", references, "SELFDIAG"),
        ("Lenses of a spec with 29 requirements", _SPEC, "textDocument/codeLens", place(_SPEC, "#"), "test"),
        ("The specs without code or tests", _SPEC, "uds/gaps", {}, "SPEC"),
    ]


def _in_editor(root: Path, environment: dict[str, str]) -> list[list[str]]:
    texts = {name: (root / name).read_text("utf-8") for name in (_SOURCE, _SPEC, _TEST)}
    rows = []
    with Raw(env=environment) as server:
        server.start(root)
        for name, text in texts.items():
            server.open((root / name).as_uri(), text)
        server.diagnostics((root / _SPEC).as_uri())
        for title, name, method, params, sign in _requests(root):

            def ask(method: str = method, params: dict[str, Any] = params, sign: str = sign) -> None:
                assert sign in json.dumps(server.ask(method, params)["result"]), method

            times = []
            for turn in range(_ROUNDS):
                server.change((root / name).as_uri(), texts[name] + _edit(turn))
                times.append(timed(ask))
            rows.append(_row(title, times))
    return rows


def _edit(turn: int) -> str:
    return f"\nfunction typed{turn}() {{}}\n"


async def _over_mcp(root: Path, environment: dict[str, str]) -> list[list[str]]:
    calls = [
        ("`impact_analysis` of a function", "impact_analysis", {"nodeId": FUNCTION}, "SHARED-03"),
        ("`impact_analysis` of a requirement", "impact_analysis", {"nodeId": REQUIREMENT}, _TEST),
        ("`lookup_artifact` of a requirement", "lookup_artifact", {"nodeId": REQUIREMENT}, _SPEC),
        ("`trace_specs` of a requirement", "trace_specs", {"ids": [REQUIREMENT]}, _TEST),
        ("`trace_specs` of all", "trace_specs", {}, "withTests"),
    ]
    rows, saved = [], (root / _SOURCE).read_bytes()
    server = StdioServerParameters(command=EXECUTABLE, args=["mcp"], cwd=root, env=environment)
    async with Client(server) as client:
        for title, tool, arguments, sign in calls:
            times = []
            for turn in range(_ROUNDS):
                (root / _SOURCE).write_bytes(saved + _edit(turn).encode())
                started = time.perf_counter()
                result = await client.call_tool(tool, arguments)
                times.append((time.perf_counter() - started) * 1000)
                assert sign in json.dumps(result.structured_content), title
            rows.append(_row(title, times))
    (root / _SOURCE).write_bytes(saved)
    return rows
