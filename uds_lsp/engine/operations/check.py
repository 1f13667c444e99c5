"""`uds-lsp check`, and the same for an assistant."""

import os
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import UNSET, Struct, UnsetType

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import count, printable_line
from uds_lsp.engine import scope
from uds_lsp.engine.baseline import NAME, baseline_of
from uds_lsp.engine.checking import rules_named
from uds_lsp.engine.reports import text
from uds_lsp.engine.reports.rows import Row, RuleCount, counts_by_rule, rows, with_fixes
from uds_lsp.engine.tally import Tally
from uds_lsp.index.operations import Arguments, Call, Caller, Offset, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Safety, Severity
from uds_lsp.index.subject import Subjects, imported
from uds_lsp.subjects import i18n
from uds_lsp.workspace.disk import is_under, relative
from uds_lsp.workspace.roles import Role

if TYPE_CHECKING:
    from uds_lsp.engine.affected import Changes

_TYPED = [Caller.COMMAND]
_LONG_RUN = 20  # With more findings listed, the first have scrolled away, so a count by rule follows.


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
    since: (
        Annotated[
            str,
            argument("Only the files that differ from this git ref, and those they affect.", metavar="REF"),
        ]
        | None
    ) = None
    write_baseline: Annotated[
        bool, argument(f"Record the findings in {NAME}, so that only new ones count.", only=_TYPED)
    ] = False
    prune_baseline: Annotated[
        bool, argument("Drop the mended findings from the baseline, and add none.", only=_TYPED)
    ] = False
    no_baseline: Annotated[bool, argument("Report what the baseline hides too.")] = False
    statistics: Annotated[bool, argument("Count the findings by rule, and list none.", only=_TYPED)] = False
    format: Annotated[Literal["text", "json", "sarif", "github"], argument(only=_TYPED)] = "text"
    limit: Annotated[int, argument(at_least=1, at_most=200, only=[Caller.SERVICE])] = 50
    offset: Offset = 0


class Checked(Struct, frozen=True, kw_only=True):
    summary: dict[str, int]
    total: int | UnsetType = UNSET  # Where `findings` is one page of them.
    statistics: list[RuleCount] | UnsetType = UNSET
    findings: list[Row]


@operation("Report chimeras, drift and broken ids, and fix them", command="check", tool="check_files")
def check(call: Call, asked: Check) -> Outcome[Checked]:
    """Check languages, drift, skills, links, ids and lessons. Fixes come as diffs and are not applied: show
    an unsafe or manual one to the user first."""
    only = _chosen(call.subjects, asked)
    if call.caller is Caller.SERVICE:
        return Outcome(_page(call.project, asked, only))
    _refuse_clashing_options(asked)
    tally = Tally(only, baseline=not asked.no_baseline)
    fixed: list[Outcome[int]] = []
    notes: list[str] = []
    refusals: list[str] = []
    for project, paths, changes in _targets(call, asked, only):
        if asked.fix or asked.diff:
            try:
                fixed.append(_fix(project, paths, asked, only))
            except UserError as error:
                if asked.diff or not any(one.change for one in fixed):
                    raise
                # Another project is fixed already, and the report must say so.
                refusals.append(printable_line(f"uds-lsp: in {relative(project.root, call.path)}: {error}"))
        if not asked.diff:
            notes += _record(call, project, paths, asked, only)
            # A few selected rules run in less time than it takes to keep their findings.
            tally.add(project, paths, changes, remembering=not (asked.pre_commit or asked.select))
            notes += _translations_behind(project, paths, asked)
    if asked.diff:
        return _patch(call, fixed)
    return _report(call, asked, tally, fixed, [*notes, *tally.baseline_lines()], refusals)


def _refuse_clashing_options(asked: Check) -> None:
    if asked.unsafe_fixes and not (asked.fix or asked.diff):
        raise UserError("--unsafe-fixes goes with --fix or --diff.")
    if asked.diff and asked.format != "text":
        raise UserError("--diff prints a diff, so it takes no --json or --format.")
    if asked.statistics and (asked.diff or asked.format not in ("text", "json")):
        raise UserError("--statistics prints text or --json.")
    if asked.since is not None and asked.pre_commit:
        raise UserError("--since and --pre-commit each choose the files, so give one of them.")
    if (asked.write_baseline or asked.prune_baseline) and (asked.diff or asked.no_baseline):
        raise UserError("The baseline is not written with --diff or --no-baseline.")


def _targets(
    call: Call, asked: Check, only: Collection[str] | None
) -> "list[tuple[Project, list[str], Changes | None]]":
    """Return each project with its files to check. A wrong path or ref is refused before any write."""
    named = scope.named_on_the_command_line(
        call,
        asked.paths,
        only,
        writing=asked.fix or asked.write_baseline or asked.prune_baseline,
        committing=asked.pre_commit,
        one_repository=asked.since is not None,
    )
    return [(project, *_since(project, paths, asked, only)) for project, paths in named]


def _since(
    project: Project, paths: list[str], asked: Check, only: Collection[str] | None
) -> "tuple[list[str], Changes | None]":
    """Return those of the files that `--since` leaves, and the changes that chose them."""
    if asked.since is None:
        return paths, None
    from uds_lsp.engine.affected import Changes

    changes = Changes(project, asked.since, only, baseline=not asked.no_baseline)
    return changes.among(paths), changes


def _record(
    call: Call, project: Project, paths: list[str], asked: Check, only: Collection[str] | None
) -> Iterator[str]:
    """Write the baseline if the options ask for it, and yield a line that says so."""
    # A hook sees only what is tracked, and must not change a file that the commit did not.
    after_fixes = asked.fix and not (asked.pre_commit or asked.no_baseline) and baseline_of(project)
    if not (asked.write_baseline or asked.prune_baseline or after_fixes):
        return
    from uds_lsp.engine.recording import record

    if project.failures and after_fixes and not asked.write_baseline:
        return
    is_main = is_under(call.path, project.root)
    done = record(project, paths, only, adding=asked.write_baseline, even_if_empty=is_main)
    name = printable_line(relative(os.path.join(project.root, NAME), call.path))
    if done is None:
        yield from [f"There is no {name} to prune."] * (is_main and asked.prune_baseline)
    elif asked.write_baseline:
        changes = f"{done.added:,} added, {done.dropped:,} dropped"
        advice = "Git ignores it, so add it with `git add -f`" if done.ignored else "Commit it"
        yield f"Recorded {count(done.total, 'finding')} in {name} ({changes}). {advice}."
    elif done.dropped or asked.prune_baseline:
        yield f"Dropped {count(done.dropped, 'mended finding')} from {name}."
    if done and done.renamed:
        yield f"Moved the entries of {count(done.renamed, 'renamed file')} in {name}."


def _translations_behind(project: Project, paths: list[str], asked: Check) -> Iterator[str]:
    """Yield a line if canonical files were named whose variants are behind them, and were not checked."""
    if not asked.paths or asked.since or asked.pre_commit or asked.format != "text":
        return
    if any(map(os.path.isdir, asked.paths)):
        return
    canonicals = [path for path in paths if project.workspace.place_of(path).role is Role.CANONICAL]
    if not canonicals:
        return
    from uds_lsp.subjects.i18n.left_behind import variants_behind

    variants = (file for path in canonicals for file in variants_behind(project, path))
    if behind := [file for file in variants if file.path not in paths]:
        number = count(len(behind), "variant is", "variants are")
        locales = printable_line(", ".join(sorted({file.place.locale for file in behind})))
        files = "this file" if len(canonicals) == 1 else "these files"
        yield f"{number} behind {files} ({locales}). See `uds-lsp coverage --state drifted`."


def _patch(call: Call, fixed: list[Outcome[int]]) -> Outcome[Checked]:
    """Return the outcome of `--diff`."""
    from uds_lsp.engine.reports.patches import patch_of

    patches = {
        file.path: patch_of(one.project.workspace, file, call.path)
        for one in fixed
        for file in one.change
        if one.project
    }
    patch, fixes = "".join(patches[path] or "" for path in sorted(patches)), sum(one.result for one in fixed)
    notes = [
        f"{printable_line(relative(path, call.path))} is left out, since its diff would show a "
        "credential or text that steers a terminal or a CI log. --fix applies its fixes."
        for path in sorted(patches)
        if patches[path] is None
    ]
    notes.append(f"{count(fixes, 'fix', 'fixes')} would be applied.")
    result = Checked(summary={}, findings=[])
    return Outcome(result, lambda: patch, warnings=notes, status=int(fixes > 0), verbatim=True)


def _report(
    call: Call, asked: Check, tally: Tally, fixed: list[Outcome[int]], notes: list[str], refusals: list[str]
) -> Outcome[Checked]:
    """Return the findings in the format that was asked for. Only the text has the `notes` within it."""
    found = list(rows(tally.results, call.path))
    by_rule = counts_by_rule(found) if asked.statistics else UNSET
    result = Checked(summary=tally.summary(found), statistics=by_rule, findings=found)
    whole = not any(project.failures for project in call.projects)
    status = 2 if refusals else int(result.summary["errors"] > 0)
    warnings = refusals if asked.format == "text" else refusals + notes
    if asked.format == "sarif":
        from uds_lsp.engine.reports.sarif import MAX_RESULTS, sarif

        log = sarif(tally.results, call.path, call.subjects.rules, whole=whole)
        cut = f"The log has only the {MAX_RESULTS:,} most severe findings, which is GitHub's limit."
        warnings = warnings + [cut] * (len(found) > MAX_RESULTS)
        return Outcome(result, lambda: log, warnings=warnings, status=status, verbatim=True)

    def as_text() -> str:
        if asked.format == "github":
            from uds_lsp.engine.reports.annotations import annotations

            return annotations(found)
        infos = asked.show_infos or asked.statistics or bool(asked.select)
        shown = [row for row in found if infos or row.severity is not Severity.INFO]
        fixes = sum(one.result for one in fixed) if asked.fix else None
        lines = [
            *text.changed_lines([file for one in fixed for file in one.change], call.path),
            *(() if asked.statistics else text.listed(tally.results, call.path, infos=infos)),
            *(text.statistics(shown) if asked.statistics or len(shown) > _LONG_RUN else ()),
            *text.totals(found, tally.checked, fixes, infos=infos, whole=whole, hidden=bool(tally.hidden)),
            *notes,
        ]
        return "\n".join(lines) + "\n"

    return Outcome(result, as_text, warnings=warnings, status=status, verbatim=True)


def _chosen(subjects: Subjects, asked: Check) -> set[str] | None:
    def named(options: tuple[str, ...]) -> set[str]:
        return rules_named(subjects, [name for option in options for name in option.split()])

    if not (asked.select or asked.ignore or asked.i18n):
        return None
    titled = [one for one in subjects.all if asked.i18n and one.rules and one.title == i18n.SUBJECT.title]
    languages = {rule.id for subject in titled for rule in imported(subject.rules)}
    return (named(asked.select) | languages or set(subjects.rules)) - named(asked.ignore)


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
        tally = Tally(only, baseline=not asked.no_baseline)
        paths = scope.named_in_a_service(project, asked.paths, set_text)
        tally.add(project, *_since(project, paths, asked, only))
        found = list(rows(tally.results, project.root))
        pairs = list(zip(found, (one for result in tally.results for one in result.findings), strict=True))
        page = [with_fixes(project, *pair) for pair in pairs[asked.offset : asked.offset + asked.limit]]
    return Checked(summary=tally.summary(found), total=len(found), findings=page)
