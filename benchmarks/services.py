"""The assistants' services, and the developer memory with a large store."""

import asyncio
import json
import random
import statistics
import subprocess
import tempfile
import time
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.commands import medians, output
from benchmarks.measure import new_cache, number, percentile_95, table, timed
from benchmarks.projects import Generated, add_memories, generate
from tests.harness.raw import Raw
from tests.harness.tree import EXECUTABLE

_ENTRIES = (50, 5000)


def _over_http(project: Generated, targets: list[str], environment: dict[str, str]) -> list[float]:
    command = [EXECUTABLE, "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=project.root, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            connection = HTTPConnection(server.stdout.readline().strip().rpartition("/")[2])

            def ask(id: str) -> None:
                connection.request("POST", "/graph/impact-analysis", json.dumps({"nodeId": id, "maxHops": 3}))
                assert {
                    node["id"] for node in json.load(connection.getresponse())["nodes"]
                } >= project.linked_from[id]

            ask(targets[0])
            time.sleep(2)
            return [timed(lambda id=id: ask(id)) for id in targets[1:]]
        finally:
            server.terminate()


async def _over_mcp(project: Generated, targets: list[str], environment: dict[str, str]) -> list[float]:
    times = []
    server = StdioServerParameters(command=EXECUTABLE, args=["mcp"], cwd=project.root, env=environment)
    async with Client(server) as client:
        for id in targets:
            started = time.perf_counter()
            result = await client.call_tool("impact_analysis", {"nodeId": id})
            times.append((time.perf_counter() - started) * 1000)
            assert result.structured_content["nodeId"] == id
            await asyncio.sleep(2 if id == targets[0] else 0)
    return times[1:]


def _edit(root: Path, environment: dict[str, str], hints: int) -> float:
    """The median time from an edit of a 2,000-line source file to its diagnostics."""
    uri, text = (
        (root / "src/long.py").as_uri(),
        "".join(f"value_{n} = compute(item, {n})\n" for n in range(1999)),
    )
    with Raw(env=environment) as server:
        server.start(root).open(uri, text)
        server.diagnostics(uri)
        time.sleep(1)

        def edit(turn: int) -> None:
            server.change(uri, f"{text}call_7_twice({turn})\n")
            assert len(server.diagnostics(uri)) == hints

        return statistics.median(timed(lambda turn=turn: edit(turn)) for turn in range(50))


def _memory(scratch: Path, entries: int) -> dict[str, float]:
    project, environment = generate(scratch / f"remembering-{entries}", 200), new_cache(scratch)
    without = _edit(project.root, environment, 0)
    add_memories(project, entries)
    times = {"Added by hints to an edit of 2,000 lines": _edit(project.root, environment, 1) - without}
    commands = {
        "query": (["query", "cache token"], "MEM-"),
        "feedback": (["feedback", "MEM-2026-0009", "valid"], "confidence"),
        "add": (["add", "--insight", "Flush before closing", "--category", "pitfall"], "Recorded"),
        "review": (["review"], "MEM-"),
    }

    def took(words: list[str], sign: str) -> float:
        def work() -> None:
            assert sign in output([EXECUTABLE, "memory", *words], project.root, environment)

        return timed(work)

    def hook(name: str, **event: object) -> float:
        sent = event | {"hook_event_name": name, "cwd": str(project.root), "session_id": str(random.random())}
        state = {
            "XDG_STATE_HOME": tempfile.mkdtemp(dir=scratch)
        }  # So that no cooldown holds the lesson back.
        run = partial(
            subprocess.run, [EXECUTABLE, "hook", "claude"], env=environment | state, capture_output=True
        )
        answers = []
        took = timed(lambda: answers.append(run(input=json.dumps(sent).encode()).stdout))
        assert b"MEM-2026-0007" in answers[0], answers
        return took

    (source := project.root / "edited.py").write_text("pass\n")
    edit = {"file_path": str(source), "old_string": "pass", "new_string": "call_7_twice()"}
    hooks = {
        "`hook`, for a prompt": lambda: hook("UserPromptSubmit", prompt="Why does call_7_twice fail here?"),
        "`hook`, for an edit": lambda: hook("PreToolUse", tool_name="Edit", tool_input=edit),
    }
    times |= medians(hooks, 7)
    times |= medians({f"`memory {name}`": lambda one=one: took(*one) for name, one in commands.items()}, 3)
    return times | asyncio.run(_memory_over_mcp(project.root, environment))


async def _memory_over_mcp(root: Path, environment: dict[str, str]) -> dict[str, float]:
    calls = {
        "memory_query": lambda _: {"text": "call_7_twice"},
        "memory_edit": lambda turn: {"id": "MEM-2026-0007", "context": f"Seen in job {turn}"},
    }
    times: dict[str, list[float]] = {tool: [] for tool in calls}
    server = StdioServerParameters(command=EXECUTABLE, args=["mcp"], cwd=root, env=environment)
    async with Client(server) as client:
        for turn in range(5):
            for tool, arguments in calls.items():
                started = time.perf_counter()
                result = await client.call_tool(tool, arguments(turn))
                times[tool].append((time.perf_counter() - started) * 1000)
                assert "MEM-2026-0007" in json.dumps(result.structured_content), result.content
    return {f"`{tool}` over MCP": statistics.median(times[tool]) for tool in calls}


def run(projects: dict[int, Generated], scratch: Path) -> None:
    rows = []
    for size, project in projects.items():
        targets, environment = random.Random(0).sample(project.ids, 101), new_cache(scratch)
        runs = (
            _over_http(project, targets, environment),
            asyncio.run(_over_mcp(project, targets, environment)),
        )
        figures = (figure(times) for times in runs for figure in (statistics.median, percentile_95))
        rows.append([f"{size:,}", *(f"{number(value)} ms" for value in figures)])
    header = ["Documents", "HTTP, median", "HTTP, 95th", "MCP, median", "MCP, 95th"]
    table("Impact over three hops in service mode", header, rows)
    columns = [_memory(scratch, entries) for entries in _ENTRIES]
    table(
        "Developer memory (medians)",
        ["Work", *(f"{entries:,} entries" for entries in _ENTRIES)],
        [[work, *(f"{number(times[work])} ms" for times in columns)] for work in columns[0]],
    )
