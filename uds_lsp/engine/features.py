"""The editor features, joined from every subject's part."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from uds_lsp.base.errors import UserError, failure_message
from uds_lsp.engine import fixing
from uds_lsp.engine.applying import with_follow_ups
from uds_lsp.engine.checking import findings, shown_in_editor
from uds_lsp.index.features import (
    Action,
    Completions,
    DocumentLink,
    Hover,
    InlayHint,
    Landmark,
    Lens,
    Renameable,
    Symbol,
    Tie,
)
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Safety
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.changes import Change, combined
from uds_lsp.workspace.document import Document, Location

T = TypeVar("T")
_MAX_FIXED_AT_ONCE = 10  # A selection can touch thousands of findings; a menu cannot list them.


class EditorFeatures:
    """Every change that leaves here is whole: it has what other subjects add to it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._parts = project.subjects.features

    def hover(self, doc: Document, offset: int) -> Hover | None:
        found = list(self._answers((part for one in self._parts for part in one.hover), doc, offset))
        return Hover(found[0].span, "\n\n---\n\n".join(one.markdown for one in found)) if found else None

    def complete(self, doc: Document, offset: int) -> Completions | None:
        return next(self._answers((part for one in self._parts for part in one.complete), doc, offset), None)

    def definition(self, doc: Document, offset: int) -> list[Location]:
        return next(self._answers((part for one in self._parts for part in one.definition), doc, offset), [])

    def references(self, doc: Document, offset: int, declaration: bool) -> list[Location]:
        parts = (part for one in self._parts for part in one.references)
        return next(self._answers(parts, doc, offset, declaration), [])

    def implementations(self, doc: Document, offset: int) -> list[Location]:
        return self._joined((part for one in self._parts for part in one.implementations), doc, offset)

    def highlights(self, doc: Document, offset: int) -> list[Span]:
        return self._joined((part for one in self._parts for part in one.highlights), doc, offset)

    def links(self, doc: Document) -> list[DocumentLink]:
        return self._joined((part for one in self._parts for part in one.links), doc)

    def inlay_hints(self, doc: Document, span: Span) -> list[InlayHint]:
        return self._joined((part for one in self._parts for part in one.inlay_hints), doc, span)

    def lenses(self, doc: Document) -> list[Lens]:
        return self._joined((part for one in self._parts for part in one.lenses), doc)

    def symbols(self, doc: Document) -> list[Symbol]:
        return self._joined((part for one in self._parts for part in one.symbols), doc)

    def search(self, query: str) -> list[Landmark]:
        return self._joined((part for one in self._parts for part in one.search), query)

    def landmark_at(self, doc: Document, offset: int) -> Landmark | None:
        return next(self._answers((part for one in self._parts for part in one.landmark), doc, offset), None)

    def ties(self, target: str, *, incoming: bool) -> list[Tie]:
        return self._joined((part for one in self._parts for part in one.ties), target, incoming)

    def renameable(self, doc: Document, offset: int) -> Renameable | None:
        return next(self._answers((part for one in self._parts for part in one.rename), doc, offset), None)

    def rename(self, what: Renameable, name: str, *, move_files: bool) -> Change:
        return with_follow_ups(self._project, what.plan(name, move_files))

    def actions(self, doc: Document, span: Span) -> list[Action]:
        """Return the fixes of the findings that a selection touches, and then the other actions."""
        project = self._project
        touched = [one for one in shown_in_editor(project, doc.path) if one.span.touches(span)]
        touched = touched[:_MAX_FIXED_AT_ONCE]
        fixes = []
        for finding in touched:
            suggested = self._joined([lambda _, ask=finding.suggest: ask()]) if finding.suggest else []
            for fix in (*suggested, *finding.fixes):
                plan, preferred = partial(fixing.plan, project, fix), fix.safety is not Safety.MANUAL
                fixes.append(Action(fix.title, "quickfix", plan, None, finding, preferred, fix.slow))
        return fixes + self._joined((part for one in self._parts for part in one.actions), doc, span, touched)

    def has_safe_fix(self, doc: Document) -> bool:
        found = findings(self._project, doc.path)
        return any(fix.safety is Safety.SAFE for finding in found for fix in finding.fixes)

    def fix_all(self, doc: Document) -> Change:
        return fixing.fix_all(self._project, [doc.path], {Safety.SAFE})[0]

    def before_moving(self, moves: dict[str, str]) -> Change:
        """Return the edits that go with moving files or folders, to apply before they move."""
        project = self._project
        files = moves | {
            path: new + path[len(old) :]
            for old, new in moves.items()
            for path in (() if old in project.files else project.paths_under(old))
        }
        return combined(*(part(project, files) for one in self._parts for part in one.moves))

    def _answers(self, parts: Iterable[Callable[..., T | None]], *arguments: Any) -> Iterator[T]:
        """Yield each part's answer, if it has one. A part that fails costs only its own."""
        for part in parts:
            try:
                if answer := part(self._project, *arguments):
                    yield answer
            except UserError:
                continue
            except Exception as error:
                message = failure_message("an editor feature", self._project.root, error)
                self._project.failures[message] = None

    def _joined(self, parts: Iterable[Callable[..., Iterable[T]]], *arguments: Any) -> list[T]:
        def listed(part: Callable[..., Iterable[T]], project: Project) -> list[T]:
            return list(part(project, *arguments))

        return [item for items in self._answers(partial(listed, part) for part in parts) for item in items]
