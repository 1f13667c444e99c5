"""Translations in the editor and over MCP, in real files."""

import asyncio
import json
import statistics
import time
from functools import partial
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

from benchmarks.commands import output
from benchmarks.measure import new_cache, number, table, timed
from tests.harness.raw import Raw, at
from tests.harness.tree import EXECUTABLE, Tree


def in_largest_variant(root: Path, scratch: Path) -> None:
    """Time upstream's largest variant, and one of the usual size, each after a keystroke in its middle."""
    by_size = sorted(root.glob("locales/*/**/*.md"), key=lambda path: path.stat().st_size)
    paths, environment = [by_size[len(by_size) // 2], by_size[-1]], new_cache(scratch)
    with Raw(env=environment) as server:
        server.start(root)
        columns = [_requests_in(server, path) for path in paths]
    for path, times in zip(paths, columns, strict=True):
        name = path.relative_to(root).as_posix()
        times["`translation_sections` over MCP"] = asyncio.run(_sections(root, name, environment))
    table(
        "A keystroke in a variant of upstream (medians)",
        ["Work", *(f"{path.stat().st_size // 1000} kB" for path in paths)],
        [[work, *(f"{number(times[work])} ms" for times in columns)] for work in columns[0]],
    )


def _requests_in(server: Raw, path: Path) -> dict[str, float]:
    uri, text = path.as_uri(), path.read_text("utf-8")
    heading = at(uri, text.count("\n", 0, text.index("\n## ") + 1), 4)
    actions = {"range": dict.fromkeys(("start", "end"), heading["position"]), "context": {"diagnostics": []}}
    requests = {
        "Diagnostics": ("textDocument/diagnostic", heading),
        "Hover on a heading": ("textDocument/hover", heading),
        "Code actions": ("textDocument/codeAction", heading | actions),
        "The desk": ("uds/desk", heading),
    }
    server.open(uri, text)
    middle, times = text.index("\n\n", len(text) // 2), {}
    for name, (method, params) in requests.items():

        def work(turn: int, method: str = method, params: dict[str, Any] = params) -> None:
            server.change(uri, text[:middle] + "x" * turn + text[middle:])
            assert server.ask(method, params)["result"] or method.endswith("codeAction"), method

        times[name] = statistics.median([timed(partial(work, turn)) for turn in range(1, 12)][1:])
    return times


def with_open_variants(root: Path, scratch: Path) -> None:
    tree, environment = Tree(root), new_cache(scratch)
    tree.commit()
    files = json.loads(output([EXECUTABLE, "coverage", "--json"], root, environment))["files"]
    existing = {
        row["path"]: [one["path"] for one in row["variants"].values() if one["state"] != "missing"]
        for row in files
    }
    rows = []
    for name in ("skills/tdd-workflow/SKILL.md", "README.md"):
        times = _typing(tree, name, existing[name][:5], environment)
        times.append(asyncio.run(_sections(root, existing[name][0], environment)))
        rows.append([f"`{name}`, {len(tree.read(name)) // 1000} kB", *(f"{number(one)} ms" for one in times)])
    header = [
        "Canonical file",
        "Edit to its diagnostics",
        "And to all five variants'",
        "Hover on a variant's heading",
    ]
    table(
        "Translating in `ecc`, with five variants open (medians)", [*header, "`translation_sections`"], rows
    )


def _typing(tree: Tree, name: str, variants: list[str], environment: dict[str, str]) -> list[float]:
    uri, text = (tree.root / name).as_uri(), tree.read(name)
    others = [(tree.root / variant).as_uri() for variant in variants]
    with Raw(env=environment) as server:
        server.start(tree.root)
        for one, path in zip([uri, *others], [name, *variants], strict=True):
            server.open(one, tree.read(path))
            server.diagnostics(one)
        time.sleep(1)
        middle, own, rest = text.index(" the ", len(text) // 2), [], []
        for turn in range(1, 31):
            edited = text[:middle] + "x" * turn + text[middle:]
            own.append(timed(lambda edited=edited: (server.change(uri, edited), server.diagnostics(uri))))
            rest.append(own[-1] + timed(lambda: list(map(server.diagnostics, others))))
        line = next(n for n, one in enumerate(tree.read(variants[0]).split("\n")) if one.startswith("## "))

        def hover() -> None:
            assert server.ask("textDocument/hover", at(others[0], line, 4))["result"]

        return list(map(statistics.median, (own, rest, [timed(hover) for _ in range(10)])))


async def _sections(root: Path, variant: str, environment: dict[str, str]) -> float:
    times = []
    async with Client(
        StdioServerParameters(command=EXECUTABLE, args=["mcp"], cwd=root, env=environment)
    ) as client:
        for _ in range(6):
            started = time.perf_counter()
            assert not (await client.call_tool("translation_sections", {"path": variant})).is_error
            times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times[1:])
