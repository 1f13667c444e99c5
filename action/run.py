"""The GitHub Action's script: check what a pull request changes, annotate it, and write the summary."""

import os
import subprocess
import sys

import msgspec
from checkout import base_commit, top_folder
from summary import findings_section, specs_section, translations_section

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import shorten
from uds_lsp.engine.operations.check import Checked
from uds_lsp.engine.reports.annotations import annotations, message
from uds_lsp.engine.reports.rows import summary
from uds_lsp.index.rules import Severity
from uds_lsp.subjects.i18n.coverage import Coverage
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.roots import root_around
from uds_lsp.workspace.since import changes_since

_FAILING = {"error": ("errors",), "warning": ("errors", "warnings"), "never": ()}


def main() -> int:
    fail_on = os.environ.get("INPUT_FAIL_ON", "").strip().lower() or "error"
    if fail_on not in _FAILING:
        raise UserError(f"`fail-on` is error, warning or never, not `{shorten(fail_on)}`.")
    written = os.environ.get("INPUT_PATH", "").strip()
    folder = os.path.realpath(os.path.join(os.environ.get("GITHUB_WORKSPACE", ""), written))
    if not os.path.isdir(folder):
        raise UserError(f"`path` names no folder: {shorten(written)}")
    top = top_folder(folder)  # GitHub counts an annotation's path from here.
    base, caveat = base_commit(top, os.environ.get("INPUT_SINCE", "").strip())
    if caveat:
        print(message(Severity.WARN, caveat))

    output, whole = _uds_lsp(top, "check", "--json", *([f"--since={base}"] if base else []), "--", folder)
    checked = msgspec.json.decode(output, type=Checked)
    # GitHub shows only a step's first annotations, so the gravest lead.
    new = sorted(
        (row for row in checked.findings if row.new is not False),
        key=lambda row: list(Severity).index(row.severity),
    )
    print(annotations(new), end="")
    counts = summary(new)
    _append("GITHUB_OUTPUT", f"errors={counts['errors']}\nwarnings={counts['warnings']}\n")
    caveats = [caveat, "" if whole else "The check is incomplete. The step's log says why."]
    _summarise(findings_section(new, checked, base, list(filter(None, caveats))))

    if base:
        root = root_around(folder, top).path
        changed = {relative(path, root) for path in changes_since(root, base).files}
        output, covered = _uds_lsp(root, "coverage", "--json")
        _summarise(translations_section(msgspec.json.decode(output, type=Coverage), changed))
        output, traced = _uds_lsp(root, "impact", f"--since={base}", "--format", "markdown")
        _summarise(specs_section(output))
        whole = whole and covered and traced
    if page := os.environ.get("INPUT_REPORT", "").strip():
        page = os.path.abspath(os.path.join(os.environ.get("GITHUB_WORKSPACE", ""), page))
        output, reported = _uds_lsp(folder, "report", f"--output={page}")
        print(output, end="")
        whole = whole and reported
    return int(any(counts[kind] for kind in _FAILING[fail_on])) if whole else 2


def _uds_lsp(folder: str, *words: str) -> tuple[str, bool]:
    """Return what a command prints, and whether that is its whole answer."""
    command = [sys.executable, "-P", "-m", "uds_lsp", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    whole = done.returncode in (0, 1)
    if not (whole or done.stdout):
        raise UserError(done.stderr.strip() or f"uds-lsp {words[0]} failed.")
    print(done.stderr, end="")
    return done.stdout, whole


def _summarise(section: str) -> None:
    _append("GITHUB_STEP_SUMMARY", f"{section}\n\n")


def _append(variable: str, text: str) -> None:
    """Add text to the file that the runner names in a variable."""
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8", errors="replace") as file:
            file.write(text)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        print(message(Severity.ERROR, str(error)))
        _summarise("**uds-lsp could not finish.** The step's log says why.")
        sys.exit(2)
