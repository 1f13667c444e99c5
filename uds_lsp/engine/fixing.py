"""Plan fixes: one for the editor's light bulb, or all that are allowed for `--fix` and fix-all."""

from collections.abc import Collection, Iterable

from uds_lsp.base.errors import UserError, failure_message
from uds_lsp.engine.applying import with_follow_ups
from uds_lsp.engine.checking import checker, read_for_rules
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety
from uds_lsp.syntax.text import Edit, edits_between
from uds_lsp.workspace.changes import Change, FileChange, combined, keeping_meaning

_MAX_PASSES = 50


def plan(project: Project, fix: Fix) -> Change:
    """Return a fix's edits.

    One that changes no meaning leaves the translations that were current, current.
    """
    change = fix.plan()
    return with_follow_ups(project, change if fix.safety is Safety.MANUAL else keeping_meaning(change))


def fix_all(
    project: Project, paths: Iterable[str], allowed: Collection[Safety], only: Collection[str] | None = None
) -> tuple[Change, int]:
    """Apply fixes to a draft until none is left. Return the whole change and the number of fixes."""
    originals: dict[str, str | None] = {}
    applied = 0
    with project.draft() as set_text:
        pending = list(paths)
        read_for_rules(project, pending, only)
        check = checker(project, only)
        for _ in range(_MAX_PASSES):
            again = []
            for path in pending:
                if not (found := check(path)):
                    continue
                change, number = _one_pass(project, path, found, allowed)
                for file in with_follow_ups(project, keeping_meaning(change)):
                    originals.setdefault(file.path, file.before)
                    set_text(file.path, file.after)
                if number:
                    applied += number
                    again.append(path)
            if not (pending := again):
                break
        results = {path: project.workspace.buffers[path].text for path in originals}
    change = [
        FileChange(path, before, tuple(edits_between(before or "", results[path])))
        for path, before in originals.items()
    ]
    return [file for file in change if file.edits], applied


def _one_pass(
    project: Project, path: str, found: list[Finding], allowed: Collection[Safety]
) -> tuple[Change, int]:
    """Return the fixes of one file that stay clear of each other. The others wait for the next pass."""
    changes: list[Change] = []
    taken: dict[str, list[Edit]] = {}
    for finding in found:
        fix = next((fix for fix in finding.fixes if fix.safety in allowed), None)
        try:
            change = fix.plan() if fix else []
        except UserError:
            continue
        except Exception as error:
            project.failures[failure_message(f"the fix of {finding.rule}", path, error)] = None
            continue
        clashes = any(
            edit.start <= other.end and other.start <= edit.end
            for file in change
            for edit in file.edits
            for other in taken.get(file.path, ())
        )
        if not clashes and any(file.after != file.before for file in change):
            changes.append(change)
            for file in change:
                taken.setdefault(file.path, []).extend(file.edits)
    return combined(*changes), len(changes)
