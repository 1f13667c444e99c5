"""Work on real repositories: upstream with its code and history, and `ecc` with its nine locales."""

import asyncio
import json
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks import tracing
from benchmarks.commands import medians, output, unpack
from benchmarks.measure import compared, new_cache, number, peak_memory, table, timed
from benchmarks.tracing import FUNCTION, REQUIREMENT
from tests.harness.raw import Raw, at
from tests.harness.tree import EXECUTABLE, Tree

_VARIANT = "locales/zh-TW/core/security-standards.md"
# Each command with a word that its answer must have.
_COMMANDS = {
    "check": "warning",
    "check --since HEAD~3": "file",
    f"check {_VARIANT}": "locale:missing-section",
    "coverage": "zh-TW",
    f"translation diff {_VARIANT}": "is missing",
    f"impact {FUNCTION}": "SHARED-03",
    f"impact {REQUIREMENT}": "health-scorer",
    "impact --since HEAD~30": "SPEC",
    "trace": "SPEC",
    f"trace {REQUIREMENT}": "health-scorer",
    "graph --code --json": "CALLS",
    "report --output ../report.html": "specs",
}


def run(corpus: Path, upstream: Path | None, peer: str | None, scratch: Path) -> None:
    if upstream:
        root = scratch / "upstream"
        subprocess.run(["git", "clone", "--quiet", "--shared", upstream, root], check=True)
        _commands(root, scratch)
        tracing.run(root, scratch)
        if peer:
            _against_code_review_graph(root, peer, scratch)
    _translating(unpack(corpus, "ecc", scratch), scratch)


def _commands(root: Path, scratch: Path) -> None:
    rows = []
    for words, sign in _COMMANDS.items():
        environment = new_cache(scratch)

        def work(words: str = words, sign: str = sign, environment: dict[str, str] = environment) -> None:
            assert sign in output([EXECUTABLE, *words.split()], root, environment), words

        first, later = timed(work), statistics.median(timed(work) for _ in range(3))
        name = words.replace(_VARIANT, "VARIANT").replace(FUNCTION, "FUNCTION")
        name = name.replace(REQUIREMENT, "REQUIREMENT")
        rows.append([f"`{name}`", f"{number(first)} ms", f"{number(later)} ms"])
    table(
        "Commands in a clone of upstream, with its code and history", ["Command", "No cache", "Later"], rows
    )


def _against_code_review_graph(root: Path, peer: str, scratch: Path) -> None:
    peaks: dict[str, float] = {}

    def first(name: str, command: list[str]) -> None:
        shutil.rmtree(root / ".code-review-graph", ignore_errors=True)
        environment = new_cache(scratch)
        environment["HOME"] = environment["XDG_CACHE_HOME"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=root, env=environment, **quiet) as process:
            if name in peaks:  # Sampling the memory takes time, so only the first run does it.
                process.wait()
            else:
                with peak_memory(process.pid) as samples:
                    process.wait()
                peaks[name] = samples[-1]
        assert process.returncode == 0, command

    commands = {"ours": [EXECUTABLE, "impact", FUNCTION], "peer": [peer, "build"]}
    times = medians(
        {name: lambda name=name: timed(lambda: first(name, commands[name])) for name in commands}, 3
    )
    rows = [
        compared("First `impact` of a function, and the peer's `build`", times["ours"], times["peer"]),
        compared("Peak memory", peaks["ours"], peaks["peer"], "MB"),
    ]
    table("Against code-review-graph, on upstream", ["Work", "uds-lsp", "code-review-graph", "Ratio"], rows)


def _translating(root: Path, scratch: Path) -> None:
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
