"""Run the rules on files, under the project's settings."""

import os
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from itertools import accumulate
from typing import Protocol

from uds_lsp.base.errors import UserError, failure_message
from uds_lsp.base.limits import MAX_FINDINGS_PER_FILE
from uds_lsp.base.turns import checkpoint
from uds_lsp.base.wording import did_you_mean
from uds_lsp.engine.baseline import Baseline, baseline_of, is_deleted
from uds_lsp.engine.fingerprints import Comparison, compare, fingerprints
from uds_lsp.engine.renames import earlier_names
from uds_lsp.index.facts import Facts, TextFacts
from uds_lsp.index.project import Project
from uds_lsp.index.rules import TOO_MANY, Finding, Rule, Severity
from uds_lsp.index.subject import Subjects
from uds_lsp.workspace.roles import Role

# For a role, the rules that apply with the severity that the user has set, by the facts that they take.
_InForce = Callable[[Role], dict[type[Facts], list[tuple[Rule, Severity | None]]]]
_RANK = {severity: rank for rank, severity in enumerate(Severity)}


class Checker(Protocol):
    def __call__(self, path: str, limit: int = ...) -> list[Finding]:
        """Return a file's findings. Past the limit, one more finding stands for the rest."""


def findings(
    project: Project, path: str, only: Collection[str] | None = None, *, hints: bool = False
) -> list[Finding]:
    """Return a file's findings in the order of its text. `hints` adds those that only editors show.

    A rule that raises costs only its own findings, and leaves a message in `project.failures`.
    """
    return checker(project, only, hints=hints)(path)


def checker(project: Project, only: Collection[str] | None, *, hints: bool = False) -> Checker:
    """Return `findings` as a function of the path, which chooses the rules once for many files."""
    return partial(_findings, project, _in_force(project, only, hints=hints))


def judge(
    project: Project, only: Collection[str] | None, *, baseline: bool = True, check: Checker | None = None
) -> Callable[[str], Comparison]:
    """Return a function from a path to its findings, parted into those that the baseline has and new ones."""
    check, accepted = check or checker(project, only), baseline_of(project) if baseline else None

    renamed = cache(lambda: renamed_since(project, accepted or {}))

    def judged(path: str) -> Comparison:
        if not accepted:
            return Comparison(check(path))
        name = project.workspace.relative(path)
        if not (entries := accepted.get(name)):
            found = check(path)
            # The first test spares most files the search of the whole project.
            if not _is_like_a_deleted_file(project, path, found, accepted) or name not in renamed():
                return Comparison(found)
            entries = accepted[renamed()[name]]
        entries = [entry for entry in entries if only is None or entry.rule in only]
        # However many findings are accepted, they must leave room for new ones.
        return compare(project, path, check(path, MAX_FINDINGS_PER_FILE + len(entries)), entries)

    return judged


def renamed_since(project: Project, accepted: Baseline) -> dict[str, str]:
    """Return the name that the baseline has for each file which has been renamed since it was written."""
    gone = {name: entries for name, entries in accepted.items() if is_deleted(project, name)}
    if not gone:
        return {}
    rules = {entry.rule for entries in gone.values() for entry in entries}
    endings, relative = tuple({os.path.splitext(name)[1] for name in gone}), project.workspace.relative
    paths = [one for one in project.paths_under(project.root) if one.endswith(endings)]
    found = findings_by_file(project, [path for path in paths if relative(path) not in accepted], rules)
    return earlier_names(gone, {relative(path): fingerprints(project, path, found[path]) for path in found})


def _is_like_a_deleted_file(project: Project, path: str, found: list[Finding], accepted: Baseline) -> bool:
    own = {one.mark for one in fingerprints(project, path, found)}
    entries = (entry for group in accepted.values() for entry in group) if own else ()
    return any(one.mark in own and is_deleted(project, one.file) for one in entries)


def shown_in_editor(project: Project, path: str) -> list[Finding]:
    """Return a file's findings with those that only editors show. Those of the baseline become hints."""
    judged = judge(project, None, check=checker(project, None, hints=True))(path)
    if not judged.known:
        return judged.new
    for finding in judged.known:
        finding.severity = Severity.HINT
    return sorted([*judged.new, *judged.known], key=lambda finding: (finding.span.start, finding.rule))


def _findings(
    project: Project, rules: _InForce, path: str, limit: int = MAX_FINDINGS_PER_FILE
) -> list[Finding]:
    checkpoint()
    file = project.file(path)
    if file is None or not project.workspace.owns(path) or project.is_excluded(path):
        return []
    if not (in_force := rules(file.place.role)):
        return []
    found: list[Finding] = []
    text = project.text_facts(file)
    for kind, taking in in_force.items():
        facts = project.facts(kind, file)
        for rule, chosen in taking:
            if facts is None and not rule.without_facts:
                continue
            try:
                room = len(found) + limit
                results = rule.check(project, file, facts)
                for finding in _unsuppressed(rule, text, results) if text.suppressions else results:
                    finding.rule, finding.severity = rule.id, chosen or finding.grade or rule.severity
                    found.append(finding)
                    if len(found) > room:
                        break
            except Exception as error:
                project.failures[failure_message(f"the rule {rule.id}", path, error)] = None
    if file.failure:
        project.failures[file.failure] = None
    if len(found) > limit:
        found.sort(key=lambda finding: (_RANK[finding.severity], finding.span))
        message = f"This file has more than {limit} findings. The others are not shown."
        rest = Finding(found[limit].span, message, rule=TOO_MANY, severity=Severity.INFO)
        found[limit:] = [rest]
    return sorted(found, key=lambda finding: (finding.span.start, finding.rule))


def findings_by_file(
    project: Project, paths: Collection[str], only: Collection[str] | None = None
) -> dict[str, list[Finding]]:
    """Return the findings of each file that has some."""
    read_for_rules(project, paths, only)
    check = checker(project, only)
    return {path: found for path in paths if (found := check(path))}


def read_for_rules(project: Project, paths: Collection[str], only: Collection[str] | None) -> None:
    """Read in one pass the facts that the chosen rules take. Whatever else they ask for is read then."""
    rules = _in_force(project, only)
    files = list(filter(None, map(project.file, paths)))
    project.read_ahead({kind for role in {file.place.role for file in files} for kind in rules(role)}, files)


def rules_named(subjects: Subjects, names: Collection[str]) -> set[str]:
    """Return the ids of the rules named in full, or by the part before the colon, such as `graph`."""
    if {rule.id for rule in subjects.rules_among(names)} == set(names):
        return set(names)  # Only the subjects up to theirs have been loaded.
    rules, chosen = subjects.rules, set[str]()
    for name in names:
        matches = {known for known in rules if name.lower().rstrip(":*") in (known, known.partition(":")[0])}
        if not matches:
            raise UserError(f"There is no rule `{name}`.{did_you_mean(name, rules)}")
        chosen |= matches
    return chosen


def _in_force(project: Project, only: Collection[str] | None, *, hints: bool = False) -> _InForce:
    levels, silent = project.workspace.settings.rules, ("off",) if hints else ("off", "hint")

    @cache
    def for_role(role: Role) -> dict[type[Facts], list[tuple[Rule, Severity | None]]]:
        found: dict[type[Facts], list[tuple[Rule, Severity | None]]] = {}
        for rule in project.subjects.rules_for(role, only):
            level = levels.get(rule.id, rule.severity)
            if level not in silent:
                found.setdefault(rule.kind, []).append((rule, Severity(level) if rule.id in levels else None))
        return found

    return for_role


def _unsuppressed(rule: Rule, text: TextFacts, found: Iterable[Finding]) -> Iterator[Finding]:
    silenced = sorted({silence.span for silence in text.suppressions if rule.id in silence.rules})
    reach = list(accumulate((span.end for span in silenced), max, initial=-1))
    starts = [span.start for span in silenced]
    return (
        finding for finding in found if finding.span.start > reach[bisect_right(starts, finding.span.start)]
    )
