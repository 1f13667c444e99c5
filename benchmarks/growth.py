"""Work that must not grow faster than its input, each at one size and at ten times that."""

import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.commands import output
from benchmarks.measure import cpu_time, new_cache, number, table, timed
from benchmarks.projects import add_memories, generate, sentence
from benchmarks.servers import Session
from tests.harness.raw import Raw, at
from tests.harness.tree import EXECUTABLE, Tree

_ENTRIES_IN_A_FILE = 100  # The standard splits a file by topic from there on.


def _record_folders(tree: Tree, size: int) -> float:
    for folder in range(size):
        for record in range(1, 11):
            tree.write(f"p{folder}/docs/adr/{record:04}-x.md", f"# {record}. Title\n\nSee [[ADR-0001]].\n")
    printed = []
    took = timed(
        lambda: printed.append(output([EXECUTABLE, "graph"], tree.root, new_cache(tree.root.parent)))
    )
    assert printed[0].count("-.-") == 9 * size
    return took


def _diff(tree: Tree, size: int) -> float:
    chance = random.Random(size)
    lines = [f"{sentence(chance, 3)}.\n" * (number % 3 > 0) + "\n" for number in range(size * 1000 // 13)]
    tree.write("core/a.md", "**Version**: 1.0.0\n" + "".join(lines))
    tree.write("locales/ja/core/a.md", "---\nsource_version: 1.0.0\n---\n")
    tree.commit()
    tree.write(
        "core/a.md",
        "**Version**: 2.0.0\n" + "".join(line.replace("the", "THE").replace("er", "ER") for line in lines),
    )
    with Raw(env=new_cache(tree.root.parent)) as server:
        params = {"textDocument": {"uri": (tree.root / "locales/ja/core/a.md").as_uri()}}
        server.start(tree.root)

        def ask() -> None:
            assert "+**Version**: 2.0.0" in server.ask("uds/drift", params)["result"]["diff"]

        return statistics.median(timed(ask) for _ in range(3))


def _open_buffers(tree: Tree, size: int) -> float:
    project = generate(tree.root / "project", 2000)
    with Raw(env=new_cache(tree.root.parent)) as server:
        session = Session(server, project)
        for id in project.ids[: size - 1]:
            server.open(uri := project.path(id).as_uri(), project.path(id).read_text("utf-8"))
            server.receive(lambda message, uri=uri: (message.get("params") or {}).get("uri") == uri)
        return _cpu_for(server, lambda turn: session.edit(turn % 2 == 0))


def _new_folder(tree: Tree, size: int) -> float:
    for file in range(size):
        tree.write(f"src/p{file // 500}/m{file // 20}/f{file}.py", "pass\n")
    with Raw(env=new_cache(tree.root.parent)) as server:
        text = "".join(f"[[SPEC-{turn + 1}]]\n" for turn in range(10))
        server.start(tree.root).open(uri := (tree.root / "n.md").as_uri(), text)
        server.diagnostics(uri)

        def make(turn: int) -> None:
            tree.write(f"src/new{turn}/SPEC-{turn + 1}.md", "")
            time.sleep(0.15)
            while len(server.diagnostics(uri)) != 9 - turn:
                time.sleep(0.05)

        return _cpu_for(server, make)


def _cpu_for(server: Raw, work: Callable[[int], None]) -> float:
    """The server's processor time for one of ten turns, with what it does after it has answered."""
    time.sleep(3)
    before = cpu_time(server.process.pid)
    for turn in range(10):
        work(turn)
        time.sleep(0.1)
    return (cpu_time(server.process.pid) - before) / 10


def _store(tree: Tree, size: int) -> float:
    project = generate(tree.root / "project", 20)
    add_memories(project, size, _ENTRIES_IN_A_FILE)
    path = sorted((project.root / ".memory").iterdir())[-1]
    uri, text = path.as_uri(), path.read_text("utf-8")
    with Raw(env=new_cache(tree.root.parent)) as server:
        server.start(project.root).open(uri, text)
        server.diagnostics(uri)

        def type_on(turn: int) -> None:
            server.change(uri, text.replace("insight: ", f"insight: {'x' * turn} ", 1).replace("0.7", "7", 1))
            assert "memory:schema" in [one["code"] for one in server.diagnostics(uri)]

        return statistics.median(timed(lambda turn=turn: type_on(turn)) for turn in range(1, 12))


def _dense_yaml(tree: Tree, size: int) -> float:
    tree.write("a.ai.yaml", "a: [" + "1," * (size * 500_000) + "]\n")
    done = []
    took = timed(lambda: done.append(output([EXECUTABLE, "check"], tree.root, new_cache(tree.root.parent))))
    assert ("past the limit" in done[0]) == (size > 1)
    return took


def _long_insight(tree: Tree, size: int) -> float:
    async def refused() -> float:
        server = StdioServerParameters(
            command=EXECUTABLE, args=["mcp"], cwd=tree.root, env=new_cache(tree.root.parent)
        )
        async with Client(server) as client:
            started = time.perf_counter()
            result = await client.call_tool(
                "memory_record", {"insight": "word " * (size * 200), "category": "pitfall"}
            )
            assert "past the limit" in result.content[0].text
            return (time.perf_counter() - started) * 1000

    return asyncio.run(refused())


def _beside_a_rename(tree: Tree, size: int) -> float:
    project = generate(tree.root / "project", size)
    with Raw(env=new_cache(tree.root.parent)) as server:
        session, times = Session(server, project), []
        hub = project.path(project.ids[0]).as_uri()
        time.sleep(2)
        for turn in range(20):
            server.send(
                {
                    "id": f"slow{turn}",
                    "method": "textDocument/rename",
                    "params": at(hub, 1, 6) | {"newName": "SPEC-88888"},
                }
            )
            time.sleep(0.004 * (turn + 1))
            times.append(timed(lambda turn=turn: session.edit(turn % 2 == 0)))
            server.tell("$/cancelRequest", {"id": f"slow{turn}"})
            time.sleep(0.2)
        return statistics.median(times)


# The work, its unit, and the smaller size.
_CASES = [
    ("First `graph` of `docs/adr/` folders with ten records each", "folders", _record_folders, 100),
    ("`uds/drift` where most lines changed", "kB", _diff, 122),
    ("Processor time for an edit, with other files open", "open", _open_buffers, 50),
    ("Processor time for a new folder", "files", _new_folder, 5000),
    ("A keystroke in a store of 100 entries a file", "entries", _store, 5000),
    ("`check` of dense YAML, which is refused at 10 MB", "MB", _dense_yaml, 1),
    ("Refusing a long insight over MCP", "kB", _long_insight, 1200),
    ("A keystroke's diagnostics while the hub is being renamed", "documents", _beside_a_rename, 2000),
]


def run(scratch: Path) -> None:
    rows = []
    for work, unit, measure, size in _CASES:
        rows.append([work])
        for one in (size, 10 * size):
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                (root := Path(folder, "tree")).mkdir()
                rows[-1] += [f"{one:,} {unit}", f"{number(measure(Tree(root), one))} ms"]
    table("Growth", ["Work", "Size", "Time", "Ten times the size", "Time"], rows)
