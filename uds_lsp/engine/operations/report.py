"""`uds-lsp report`"""

import os
from typing import Annotated

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import count, printable_line
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.workspace.changes import Binary, FileChange
from uds_lsp.workspace.disk import is_under, relative
from uds_lsp.workspace.report_mark import REPORT_START, is_report


class ReportOrder(Arguments, frozen=True):
    output: Annotated[
        str,
        argument("The file to write, or - for standard output.", metavar="FILE", flags=["--output", "-o"]),
    ] = "uds-lsp-report.html"
    title: Annotated[str, argument("The page's heading, in place of the name of the project's folder.")] = ""
    no_baseline: Annotated[bool, argument("Show what the baseline hides too.")] = False
    force: Annotated[bool, argument("Replace the file even if it is not a report.")] = False


@operation("Write one HTML page of the findings, translations, trace and memory", "writes", command="report")
def report(call: Call, asked: ReportOrder) -> Outcome[None]:
    from uds_lsp.workspace.writes import inside

    if asked.output == "-":
        page, _ = _page(call, asked)
        return Outcome(None, lambda: page, verbatim=True)
    root, path = call.project.root, os.path.normpath(os.path.join(call.path, asked.output))
    name = printable_line(relative(path, call.path) if is_under(path, root) else asked.output)
    if not os.path.basename(asked.output) or (os.path.exists(path) and not os.path.isfile(path)):
        raise UserError(f"--output takes a file, such as site/index.html, and `{name}` is none.")
    # A link in a cloned project must not choose a file elsewhere. Only the user may, by naming one.
    path = inside(root, path) if is_under(path, root) else os.path.realpath(path)
    before = _replaceable(path, name, force=asked.force)
    if path in call.project.files:  # The next report must not count this one among the project's files.
        call.project.refresh([path], ignored=[path])
    page, summary = _page(call, asked)
    change = [FileChange(path, None, binary=Binary(before, page.encode(errors="backslashreplace")))]
    text = f"Wrote {name}: {summary}."
    if is_under(path, root):
        return Outcome(None, lambda: text, change)
    return Outcome(None, lambda: text, then=lambda: _write_elsewhere(change[0]))


def _page(call: Call, asked: ReportOrder) -> tuple[str, str]:
    """Return the page, and a few words on what it holds."""
    # A server imports every operation, and has no use for these.
    from uds_lsp.engine.page.contents import contents_of
    from uds_lsp.engine.page.discretion import discreet
    from uds_lsp.engine.page.html import page_of
    from uds_lsp.subjects.memory.sharing import personal

    root = call.project.root
    if personal.holds(root):
        raise UserError("No report is made of your personal store. Run this in a project.")
    contents = contents_of(call, baseline=not asked.no_baseline)
    title = asked.title.strip() or os.path.basename(root)
    parts = (
        count(sum(len(rule.rows) for rule in contents.findings.rules), "finding"),
        count(len(contents.locales), "locale"),
        count(len(contents.trace.specs), "spec"),
        count(sum(review.entries for review in contents.stores.values()), "lesson"),
    )
    return page_of(contents, title, discreet(root, call.projects)), ", ".join(parts)


def _replaceable(path: str, name: str, *, force: bool) -> bytes | None:
    """Return what the file holds, or None if there is none. Refuse one that is somebody else's work."""
    try:
        with open(path, "rb") as file:
            start = file.read(4 * len(REPORT_START))
            # Windows PowerShell's `>` makes UTF-16, and such a report is ours all the same.
            if not start or force or is_report(start.decode("ascii", "ignore").replace("\0", "")):
                return start + file.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"{name} cannot be written: {error.strerror}.") from error
    raise UserError(f"{name} is not a report, so it is left alone. Name another file, or add --force.")


def _write_elsewhere(file: FileChange) -> None:
    from uds_lsp.workspace.locks import project_lock
    from uds_lsp.workspace.writes import staged

    folder = os.path.dirname(file.path)
    with project_lock(folder), staged(folder, [file]) as write:
        write()
