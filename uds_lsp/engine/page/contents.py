"""What the page holds: the answers of `check`, `coverage`, `trace` and `memory review`, grouped for it."""

from collections.abc import Iterator

from msgspec import Struct

from uds_lsp.engine import scope
from uds_lsp.engine.reports.rows import Row, RuleCount, counts_by_rule, rows
from uds_lsp.engine.tally import Tally
from uds_lsp.index.history import History, Log
from uds_lsp.index.operations import Call
from uds_lsp.index.project import Project
from uds_lsp.subjects.code.operations.trace import TraceQuery, trace
from uds_lsp.subjects.code.tracing.trace import Trace
from uds_lsp.subjects.i18n.coverage import Coverage, State, Translation, coverage_of
from uds_lsp.subjects.memory.review.suggestions import Review, review
from uds_lsp.subjects.memory.sharing import personal
from uds_lsp.subjects.memory.store.stores import Stores
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.roles import Form, Role, store_folder
from uds_lsp.workspace.settings import Settings

_MOST_URGENT: tuple[State, ...] = ("drifted", "missing", "current")


class RuleFindings(Struct, frozen=True):
    counted: RuleCount
    meaning: str
    rows: list[Row]


class Findings(Struct, frozen=True):
    summary: dict[str, int]
    checked: int  # Files.
    rules: list[RuleFindings]
    baseline: list[str]  # What it hides, as sentences.


class Locale(Struct, frozen=True):
    tag: str
    counts: dict[State, int]
    files: list[tuple[str, Translation]]  # Each under its canonical file's path.


class Unread(Struct, frozen=True):
    path: str
    cause: str
    is_code: bool
    is_translated: bool  # It is a canonical file or a variant.


class Contents(Struct, frozen=True, kw_only=True):
    """Paths count from the project's root."""

    findings: Findings
    coverage: Coverage
    locales: list[Locale]
    trace: Trace
    stores: dict[str, Review]  # By folder.
    log: Log
    settings: Settings
    nested: list[str]  # The projects inside this one, of which it has only the findings.
    unread: list[Unread]
    failures: list[str]  # Of rules and readers, and a baseline that is broken.


def contents_of(call: Call, *, baseline: bool) -> Contents:
    project = call.project
    findings = _findings(call, baseline=baseline)
    coverage = coverage_of(project)
    return Contents(
        findings=findings,
        coverage=coverage,
        locales=[_locale(coverage, tag) for tag in coverage.locales],
        trace=trace.run(call, TraceQuery()).result,
        stores=dict(_reviews(project)),
        log=History.of(project).log(),
        settings=project.workspace.settings,
        nested=sorted(relative(one.root, project.root) for one in call.projects if one is not project),
        unread=[unread for one in call.projects for unread in _unread(one, project.root)],
        failures=[message for one in call.projects for message in one.peek_at_failures()],
    )


def _findings(call: Call, *, baseline: bool) -> Findings:
    tally = Tally(None, baseline=baseline)
    for project, paths in scope.named_on_the_command_line(
        call, (), None, writing=False, committing=False, one_repository=False
    ):
        tally.add(project, [path for path in paths if not personal.holds(path)], remembering=True)
    found = list(rows(tally.results, call.project.root))
    by_rule: dict[tuple[str, str], list[Row]] = {}
    for row in found:
        by_rule.setdefault((row.rule, row.severity), []).append(row)
    rules = [
        RuleFindings(one, call.subjects.rules[one.rule].summary, by_rule[one.rule, one.severity])
        for one in counts_by_rule(found)
    ]
    return Findings(tally.summary(found), tally.checked, rules, list(tally.baseline_lines()))


def _locale(coverage: Coverage, tag: str) -> Locale:
    files = [(row.path, row.variants[tag]) for row in coverage.files if tag in row.variants]
    files.sort(key=lambda pair: (_MOST_URGENT.index(pair[1].state), -pair[1].to_do, pair[0]))
    return Locale(tag, coverage.summary[tag], files)


def _reviews(project: Project) -> Iterator[tuple[str, Review]]:
    """Yield each of the project's own stores, also one of which no file can be read."""
    files = [project.files[path] for path in project.paths_under(project.root)]
    folders = {store_folder(file.path, file.place) for file in files if file.place.role is Role.MEMORY}
    for folder in sorted(folders):
        if not personal.holds(folder):
            yield project.workspace.relative(folder), review(project, Stores.of(project).at(folder))


def _unread(project: Project, top: str) -> Iterator[Unread]:
    for path in project.paths_under(project.root):
        file = project.files[path]
        if (cause := project.text_facts(file).unreadable) and not personal.holds(path):
            is_translated = file.place.role in (Role.CANONICAL, Role.VARIANT)
            yield Unread(relative(path, top), cause, file.place.form is Form.CODE, is_translated)
