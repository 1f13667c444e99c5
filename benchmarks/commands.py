"""The command line: beside upstream's `uds` and agnix on the `uds` corpus, and on its own elsewhere."""

import json
import os
import shutil
import statistics
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import uds_lsp
from benchmarks.measure import compared, new_cache, number, table, timed
from benchmarks.projects import Generated
from tests.harness.tree import EXECUTABLE

_ROUNDS = 11
_CHANGED = "locales/zh-TW/skills/ac-coverage/SKILL.md"
_UPSTREAMS_RULES = (
    "canonical:description-must-be-ascii",
    "canonical:l3-language-consistency",
    "locale:must-have-source-frontmatter",
    "locale:description-must-match-language",
    "translation-drift-warn",
    "translation-content-drift-warn",
    "translation-hash-missing",
)


def output(command: list[str], root: Path, environment: dict[str, str]) -> str:
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr  # noqa: PT018
    return done.stdout


def medians(works: dict[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """In turns, so that a busy moment costs every contender alike."""
    times = [{name: work() for name, work in works.items()} for _ in range(rounds)]
    return {name: statistics.median(one[name] for one in times) for name in works}


def unpack(corpus: Path, name: str, scratch: Path) -> Path:
    with tarfile.open(corpus / f"{name}.tar.xz") as archive:
        archive.extractall(scratch, filter="data")
    return scratch / name


def against_peers(root: Path, upstream: Path | None, agnix: str | None, scratch: Path) -> None:
    warm = new_cache(scratch)
    expected = json.loads(output([EXECUTABLE, "check", "--json"], root, warm))["findings"]

    def ours(*paths: str, cold: bool = False, rules: tuple[str, ...] = ()) -> float:
        with (root / _CHANGED).open("a", encoding="utf-8") as file:
            file.write("\n多一段。\n")
        words = [*paths, *(("--select", ",".join(rules)) if rules else ())]
        environment, outputs = new_cache(scratch) if cold else warm, []
        took = timed(
            lambda: outputs.append(output([EXECUTABLE, "check", "--json", *words], root, environment))
        )
        assert json.loads(outputs[0])["findings"] == [
            one
            for one in expected
            if (not paths or one["file"] in paths) and (not rules or one["rule"] in rules)
        ]
        return took

    def peer(command: list[str], sign: str) -> float:
        outputs = []
        took = timed(lambda: outputs.append(output(command, root, warm)))
        assert sign in outputs[0], outputs[0][:300]
        return took

    works = {
        "`check` of one changed file": lambda: ours(_CHANGED),
        "`check` of all, after one file changed": ours,
        "First `check` with upstream's seven rules, no cache": lambda: ours(
            cold=True, rules=_UPSTREAMS_RULES
        ),
        "First `check` with all rules, no cache": lambda: ours(cold=True),
    }
    peers: dict[str, Callable[[], float]] = {}
    if upstream:
        command = ["node", str(upstream / "cli/bin/uds.js"), "check", "--i18n", "--json"]
        peers["upstream"] = lambda: peer(command, "canonical:description-must-be-ascii")
    if agnix:
        peers["agnix"] = lambda: peer([agnix, "."], "SKILL.md")
    times = medians(works | peers, _ROUNDS)
    if upstream:
        rows = [compared(name, times[name], times["upstream"]) for name in works]
        table(
            "Against `uds check --i18n`, on the `uds` corpus",
            ["Work", "uds-lsp", "uds", "Ratio"],
            rows,
        )
    else:
        table(
            "`check` on the `uds` corpus",
            ["Work", "uds-lsp"],
            [[name, f"{number(times[name])} ms"] for name in works],
        )
    if agnix:
        ratios = ", ".join(f"{number(times['agnix'] / times[name])}×" for name in works)
        print(f"\nagnix, with other rules, takes {number(times['agnix'])} ms: {ratios} our four times.")


def restored(corpora: list[Path], scratch: Path) -> None:
    """As in CI: each run has a fresh checkout and a fresh copy of the program, each at a new path."""
    rows = []
    for root in corpora:
        saved = Path(tempfile.mkdtemp(dir=scratch))
        expected = output([EXECUTABLE, "check", "--json"], root, os.environ | {"UDS_LSP_CACHE": str(saved)})

        def job(cache: Path | None, root: Path = root, expected: str = expected) -> float:
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                checkout = Path(shutil.copytree(root, Path(folder, "checkout"), symlinks=True))
                shutil.copytree(Path(uds_lsp.__file__).parent, Path(folder, "site", "uds_lsp"))
                if cache:
                    shutil.copytree(cache, Path(folder, "cache"))
                environment = os.environ | {
                    "UDS_LSP_CACHE": f"{folder}/cache",
                    "PYTHONPATH": f"{folder}/site",
                }
                outputs = []
                took = timed(
                    lambda: outputs.append(output([EXECUTABLE, "check", "--json"], checkout, environment))
                )
            assert outputs == [expected]
            return took

        times = medians({"none": partial(job, None), "restored": partial(job, saved)}, 3)
        size = sum(path.stat().st_size for path in saved.rglob("*") if path.is_file())
        rows.append(
            [f"`{root.name}`", *(f"{number(one)} ms" for one in times.values()), f"{size / 1e6:.1f} MB"]
        )
    table("`check` in a fresh checkout", ["Project", "No cache", "Restored cache", "Its size"], rows)


def others(corpora: list[Path], projects: dict[int, Generated], scratch: Path) -> None:
    rows = []
    for root, label in [
        *((root, f"`{root.name}`") for root in corpora),
        *((one.root, f"{size:,} documents") for size, one in projects.items()),
    ]:
        warm = new_cache(scratch)

        def took(*arguments: str, folder: Path = root, environment: dict[str, str] = warm) -> float:
            return timed(lambda: output([EXECUTABLE, *arguments], folder, environment))

        first = took("check")
        nodes = json.loads(output([EXECUTABLE, "graph", "--json"], root, warm))["nodes"]
        commands = {
            "check": ["check"],
            "impact": ["impact", nodes[len(nodes) // 2]["id"]],
            "graph": ["graph"],
            "coverage": ["coverage"],
        }
        times = medians({name: lambda words=words: took(*words) for name, words in commands.items()}, 3)
        copy = Path(shutil.copytree(root, scratch / "fixed"))
        took("check", folder=copy)
        fixing = took("check", "--fix", "--unsafe-fixes", folder=copy)
        shutil.rmtree(copy)
        rows.append([label, *(f"{number(one)} ms" for one in (first, *times.values(), fixing))])
    table(
        "Commands",
        [
            "Project",
            "First `check`",
            "`check`",
            "`impact`",
            "`graph`",
            "`coverage`",
            "`--fix --unsafe-fixes`",
        ],
        rows,
    )
