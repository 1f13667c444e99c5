"""`uds-lsp check`, and the same for an assistant."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import UNSET, Struct, UnsetType

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import count, printable_line
from uds_lsp.engine import scope
from uds_lsp.engine.checking import findings_by_file, rules_named
from uds_lsp.engine.reports import text
from uds_lsp.engine.reports.rows import FileFindings, Row, file_findings, rows, summary, with_fixes
from uds_lsp.index.operations import Arguments, Call, Caller, Offset, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Safety
from uds_lsp.index.subject import Subjects
from uds_lsp.subjects import i18n
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.disk import relative

_TYPED = [Caller.COMMAND]


class Check(Arguments, frozen=True):
    paths: Annotated[
        tuple[str, ...],
        argument("Files or folders. Without any, the whole project.", positional=True, metavar="PATH"),
    ] = ()
    i18n: Annotated[bool, argument("Only the language and translation rules.", only=_TYPED)] = False
    select: Annotated[
        tuple[str, ...],
        argument("Only these rules, or groups such as graph.", commas=True, metavar="RULE,..."),
    ] = ()
    ignore: Annotated[
        tuple[str, ...], argument("Not these rules or groups.", commas=True, metavar="RULE,...", only=_TYPED)
    ] = ()
    show_infos: Annotated[bool, argument("List the infos too, as --select does.", only=_TYPED)] = False
    fix: Annotated[bool, argument("Apply the safe fixes.", only=_TYPED)] = False
    unsafe_fixes: Annotated[bool, argument("With --fix or --diff, also the unsafe ones.", only=_TYPED)] = (
        False
    )
    diff: Annotated[bool, argument("Print what --fix would change, and write nothing.", only=_TYPED)] = False
    pre_commit: Annotated[
        bool,
        argument(
            "For the hook: check the PATHs and the files that the staged changes break, "
            "as if untracked files were not there.",
            only=_TYPED,
        ),
    ] = False
    format: Annotated[Literal["text", "json", "sarif", "github"], argument(only=_TYPED)] = "text"
    limit: Annotated[int, argument(at_least=1, at_most=200, only=[Caller.SERVICE])] = 50
    offset: Offset = 0


class Checked(Struct, frozen=True, kw_only=True):
    summary: dict[str, int]
    total: int | UnsetType = UNSET  # Where `findings` is one page of them.
    findings: list[Row]


@operation("Report chimeras, drift and broken ids, and fix them", command="check", tool="check_files")
def check(call: Call, asked: Check) -> Outcome[Checked]:
    """Check files by the UDS rules: languages, translation drift, skills, ids and the memory store.
    Each finding comes with its fixes as diffs, which are not applied. A safe fix keeps the meaning;
    show an unsafe or manual one to the user first. `total` counts the findings beyond `limit` too."""
    only = _chosen(call.subjects, asked)
    if call.caller is Caller.SERVICE:
        return Outcome(_page(call.project, asked, only))
    if asked.unsafe_fixes and not (asked.fix or asked.diff):
        raise UserError("--unsafe-fixes goes with --fix or --diff.")
    if asked.diff and asked.format != "text":
        raise UserError("--diff prints a diff, so it takes no --json or --format.")
    results: list[FileFindings] = []
    changes: Change = []
    patches: dict[str, str | None] = {}
    checked = fixes = 0
    named = scope.named_on_the_command_line(
        call, asked.paths, only, writing=asked.fix, committing=asked.pre_commit
    )
    refusals: list[str] = []
    for project, paths in list(named):  # A wrong path is refused before anything is written.
        if asked.fix or asked.diff:
            try:
                fixed = _fix(project, paths, asked, only)
            except UserError as error:
                if asked.diff or not changes:
                    raise
                # Another project is fixed already, and the report must say so.
                refusals.append(printable_line(f"uds-lsp: in {relative(project.root, call.path)}: {error}"))
                fixed = Outcome(0)
            fixes, changes = fixes + fixed.result, changes + fixed.change
        if asked.diff:
            from uds_lsp.engine.reports.patches import patch_of

            patches |= {file.path: patch_of(project.workspace, file, call.path) for file in fixed.change}
        else:
            checked += len(paths)
            results += _results(project, paths, only)
    found = list(rows(results, call.path))
    result = Checked(summary=summary(found), findings=found)
    if asked.diff:
        patch = "".join(patches[path] or "" for path in sorted(patches))
        notes = [
            f"{printable_line(relative(path, call.path))} is left out, since its diff would show a "
            "credential or text that steers a terminal or a CI log. --fix applies its fixes."
            for path in sorted(patches)
            if patches[path] is None
        ]
        notes.append(f"{count(fixes, 'fix', 'fixes')} would be applied.")
        return Outcome(result, lambda: patch, warnings=notes, status=int(fixes > 0), verbatim=True)
    whole = not any(project.failures for project in call.projects)
    status = 2 if refusals else int(result.summary["errors"] > 0)
    if asked.format == "sarif":
        from uds_lsp.engine.reports.sarif import MAX_RESULTS, sarif

        log = sarif(results, call.path, call.subjects.rules, whole=whole)
        cut = f"The log has only the {MAX_RESULTS:,} most severe findings, which is GitHub's limit."
        warnings = refusals + [cut] * (len(found) > MAX_RESULTS)
        return Outcome(result, lambda: log, warnings=warnings, status=status, verbatim=True)

    def as_text() -> str:
        if asked.format == "github":
            from uds_lsp.engine.reports.annotations import annotations

            return annotations(found)
        infos = asked.show_infos or bool(asked.select)
        totals = text.totals(found, checked, fixes if asked.fix else None, infos=infos, whole=whole)
        listed = text.listed(results, call.path, infos=infos)
        return "\n".join([*text.changed_lines(changes, call.path), *listed, *totals]) + "\n"

    return Outcome(result, as_text, warnings=refusals, status=status, verbatim=True)


def _chosen(subjects: Subjects, asked: Check) -> set[str] | None:
    def named(options: tuple[str, ...]) -> set[str]:
        return rules_named(subjects.rules, [name for option in options for name in option.split()])

    if not (asked.select or asked.ignore or asked.i18n):
        return None
    languages = {rule.id for rule in subjects.rules_by_title[i18n.SUBJECT.title]} if asked.i18n else set()
    return (named(asked.select) | languages or set(subjects.rules)) - named(asked.ignore)


def _results(project: Project, paths: list[str], only: Collection[str] | None) -> list[FileFindings]:
    found = findings_by_file(project, paths, only)
    return [file_findings(project, path, found[path]) for path in found]


def _fix(project: Project, paths: list[str], asked: Check, only: Collection[str] | None) -> Outcome[int]:
    """Return the number of fixes and their change, which is applied unless only a diff is wanted."""
    from uds_lsp.engine.applying import apply
    from uds_lsp.engine.fixing import fix_all

    def plan() -> Outcome[int]:
        for path in paths:  # Taking in a file that has changed drops it, if git ignores it.
            project.include(path)
        allowed = {Safety.SAFE, Safety.UNSAFE} if asked.unsafe_fixes else {Safety.SAFE}
        change, number = fix_all(project, paths, allowed, only)
        project.refuse_if_too_large()
        return Outcome(number, change=change, project=project)

    fixed = plan() if asked.diff else apply(plan, [project])
    for path in paths:
        project.include(path)
    return fixed


def _page(project: Project, asked: Check, only: Collection[str] | None) -> Checked:
    project.catch_up()  # An assistant asks right after writing, and takes silence for success.
    with project.draft() as set_text:
        results = _results(project, scope.named_in_a_service(project, asked.paths, set_text), only)
        found = list(rows(results, project.root))
        pairs = list(zip(found, (one for result in results for one in result.findings), strict=True))
        page = [with_fixes(project, *pair) for pair in pairs[asked.offset : asked.offset + asked.limit]]
    return Checked(summary=summary(found), total=len(found), findings=page)
