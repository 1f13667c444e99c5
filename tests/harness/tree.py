"""A project on disk, written as one string.

    == docs/DEC-001.md
    impacts: [«SPEC-009», SP‸]

`== path` starts a file, `‸` is the cursor, and `«...»` marks the text that a finding must be on.
"""

import json
import os
import re
import shutil
import subprocess
import sysconfig
import textwrap
from pathlib import Path

import pytest

from tests.harness.forking import command_for

EXECUTABLE = shutil.which("uds-lsp", path=sysconfig.get_path("scripts"))
_LACKS_GIT = os.name == "nt" and not shutil.which("git")
needs_git = pytest.mark.skipif(_LACKS_GIT, reason="needs git, which Wine lacks")
_IS_WINE = os.name == "nt" and "WINEPREFIX" in os.environ
needs_parent_id = pytest.mark.skipif(_IS_WINE, reason="Wine 8 crashes on os.getppid")
moves_a_watched_folder = pytest.mark.skipif(
    _IS_WINE,
    reason="Wine reports a moved folder's files by their old paths",
)
needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions, file names or a shell")
EXAMPLES = Path(__file__).parents[2] / "examples"


def skip_without_git():
    if _LACKS_GIT:
        pytest.skip("needs git, which Wine lacks")


def split_lines(text):
    return re.split(r"\r\n|\r|\n", text)


class Tree:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.cursor = None  # A file's name and an offset.
        self.marks = []  # A file's name, the line and column from 1, and the text.

    def add(self, scenario):
        _, *parts = re.split(r"(?m)^== (.+)\n", textwrap.dedent(scenario))
        for name, marked in zip(parts[::2], parts[1::2], strict=True):
            if "‸" in marked:
                self.cursor = name, len(_plain(marked[: marked.index("‸")]))
            for mark in re.finditer("«([^»]*)»", marked):
                before = split_lines(_plain(marked[: mark.start()]))
                self.marks.append((name, len(before), len(before[-1]) + 1, _plain(mark[1])))
            self.write(name, _plain(marked))
        return self

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def snapshot(self):
        files = (path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}

    def run(self, *arguments, status=None, cwd=".", **options):
        done = subprocess.run(
            command_for(EXECUTABLE, list(map(str, arguments)), **options),
            cwd=self.root / cwd,
            capture_output=True,
            timeout=120,
            **options,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        done = self.run(*arguments, "--json", **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def findings(self, *arguments):
        return self.json("check", *arguments)["findings"]

    def rules(self, *arguments):
        return [finding["rule"] for finding in self.findings(*arguments)]

    def text_of(self, finding):
        lines = split_lines(self.read(finding["file"]).removeprefix("\ufeff"))
        lines = lines[finding["line"] - 1 : finding["endLine"]]
        lines[-1] = lines[-1][: finding["endColumn"] - 1]
        return "\n".join(lines)[finding["column"] - 1 :]

    def expect(self, *rules, select=None):
        """The findings are the marks, one to one. Give a rule for each mark in order, or one for all."""
        found = self.findings(*(["--select", select] if select else []))
        rules = rules * len(self.marks) if len(rules) == 1 else rules
        actual = [(one["file"], one["line"], one["column"], self.text_of(one), one["rule"]) for one in found]
        assert sorted(actual) == sorted((*mark, rule) for mark, rule in zip(self.marks, rules, strict=True))
        return found

    def fix(self, *options):
        """Run `check --fix`, and see that it converges and breaks no syntax."""
        broken = self.rules("--select", "yaml:invalid")
        self.run("check", "--fix", *options)
        once = self.snapshot()
        left = self.findings("--fix", *options)
        assert self.snapshot() == once
        assert sum(finding["rule"] == "yaml:invalid" for finding in left) <= len(broken)
        return left

    def git(self, *arguments, date="2026-01-10"):
        skip_without_git()
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{date}T12:00:00")
        command = ["git", *identity, *arguments]
        return subprocess.check_output(
            command, cwd=self.root, env=os.environ | dates, text=True, stderr=subprocess.PIPE
        )

    def commit(self, date="2026-01-10"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-qm", "Save", date=date)


def _plain(marked):
    return re.sub("[«»‸]", "", marked)
