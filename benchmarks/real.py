"""Work on real repositories: upstream with its code and history, and `ecc` with its nine locales."""

import shutil
import statistics
import subprocess
from functools import partial
from pathlib import Path

from benchmarks import tracing, translating
from benchmarks.commands import medians, output, unpack
from benchmarks.measure import compared, new_cache, number, peak_memory, table, timed
from benchmarks.tracing import FUNCTION, REQUIREMENT
from tests.harness.tree import EXECUTABLE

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
        translating.in_largest_variant(root, scratch)
        tracing.run(root, scratch)
        if peer:
            _against_code_review_graph(root, peer, scratch)
    translating.with_open_variants(unpack(corpus, "ecc", scratch), scratch)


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
        environment = new_cache(scratch)
        environment["HOME"] = environment["XDG_CACHE_HOME"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=root, env=environment, **quiet) as process:
            if name in peaks:
                process.wait()
            else:
                with peak_memory(process.pid) as samples:
                    process.wait()
                peaks[name] = samples[-1]
        assert process.returncode == 0, command

    def timed_first(name: str) -> float:
        shutil.rmtree(root / ".code-review-graph", ignore_errors=True)  # Which is no part of either's work.
        return timed(lambda: first(name, commands[name]))

    commands = {"ours": [EXECUTABLE, "impact", FUNCTION], "peer": [peer, "build"]}
    for name in commands:  # Sampling the memory takes time, so that run does not count.
        timed_first(name)
    times = medians({name: partial(timed_first, name) for name in commands}, 5)
    rows = [
        compared("First `impact` of a function, and the peer's `build`", times["ours"], times["peer"]),
        compared("Peak memory", peaks["ours"], peaks["peer"], "MB"),
    ]
    table("Against code-review-graph, on upstream", ["Work", "uds-lsp", "code-review-graph", "Ratio"], rows)
