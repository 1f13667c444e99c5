"""The translator's editor features."""

from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import count
from uds_lsp.index.features import Action, Command, Features, Hover, Lens
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding
from uds_lsp.subjects.i18n import drift, keys
from uds_lsp.subjects.i18n.coverage import Translation, translations
from uds_lsp.subjects.i18n.desk import features as sections
from uds_lsp.subjects.i18n.judging import BEHIND_CANONICAL, pair_of
from uds_lsp.subjects.i18n.operations.coverage import show_variants
from uds_lsp.subjects.i18n.operations.drift import show_drift
from uds_lsp.subjects.i18n.operations.translation_diff import show_sections
from uds_lsp.subjects.i18n.stamping import mark_as_synced
from uds_lsp.subjects.i18n.tables import locale_list, tally
from uds_lsp.subjects.i18n.translate import follow_moves, new_variants
from uds_lsp.subjects.i18n.variants import Variants
from uds_lsp.subjects.i18n.verdict import verdict_of
from uds_lsp.syntax.markdown import escape
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.workspace import disk
from uds_lsp.workspace.document import Document, Location
from uds_lsp.workspace.roles import Form, Role

_TOP = Span(0, 0)


def _in_head(doc: Document, offset: int) -> bool:
    """Say whether a cursor is on the file as a whole: its frontmatter, its title, or its `meta`."""
    if doc.place.form is Form.MARKDOWN:
        title = next(doc.markdown.headings(), None)
        return offset <= max(doc.markdown.body_start - 1, line_at(doc.text, 0).end) or bool(
            title and title.span.holds(offset)
        )
    meta = doc.header.get("meta") or doc.header.get("standard", "meta")
    return offset <= (meta.end if meta else line_at(doc.text, doc.header.start).end)


def _translations(project: Project, doc: Document) -> dict[str, Translation]:
    """Return the file's state in each locale, or nothing if it is not one that gets translated."""
    known = doc.place.role is Role.CANONICAL or Variants.of(project).naming(doc.path)
    return translations(project, doc.path) if known and doc.place.role is not Role.VARIANT else {}


def _hover(project: Project, doc: Document, offset: int) -> Hover | None:
    file = project.files[doc.path]
    source = drift.tracing(project, file).source
    on_source = source is not None and source.span.holds(offset)
    # A variant with no `source` has its state on its title.
    is_asked = on_source or (
        not source and not doc.in_yaml(offset) and file.place.mirror and _in_head(doc, offset)
    )
    if is_asked and (canonical := drift.canonical_of(project, file)):
        verdict = verdict_of(project, file)
        state = verdict.reason.replace("`", "") or f"This translation is current, {verdict.basis}"
        return Hover(
            source.span if source else line_at(doc.text, offset),
            f"Translates {escape(project.workspace.relative(canonical.path))}\n\n{escape(state)}.",
        )
    found = _translations(project, doc)
    return (
        Hover(line_at(doc.text, offset), locale_list(project, found))
        if found and _in_head(doc, offset)
        else None
    )


def _definition(project: Project, doc: Document, offset: int) -> list[Location]:
    pair = doc.header.pair("source") if doc.place.role is Role.VARIANT else None
    if pair is None or not pair[0].start <= offset <= pair[1].end:
        return []
    file = project.files[doc.path]
    target = drift.named_source(project, file) or drift.canonical_of(project, file)
    return [Location(target.path, _TOP)] if target else []


def _references(project: Project, doc: Document, offset: int, declaration: bool) -> list[Location]:
    canonical = (
        drift.canonical_of(project, project.files[doc.path]) if _definition(project, doc, offset) else None
    )
    path = canonical.path if canonical else doc.path
    sources = ((file.path, drift.tracing(project, file).source) for file in drift.variants_of(project, path))
    found = [Location(variant, source.span if source else _TOP) for variant, source in sources]
    return [Location(path, _TOP), *found] if canonical and declaration else found


def _actions(project: Project, doc: Document, span: Span, touched: list[Finding]) -> Iterator[Action]:
    file = project.files[doc.path]
    drifts = [finding for finding in touched if finding.rule.endswith(("drift-warn", BEHIND_CANONICAL))]
    if canonical := drift.canonical_of(project, file):
        if drifts or _in_head(doc, span.start):
            title = "Show what changed in the canonical since this was translated"
            command = Command(show_drift, doc.path)
            yield Action(
                title,
                "quickfix" if drifts else "refactor",
                command=command,
                finding=drifts[0] if drifts else None,
            )
            if verdict_of(project, file).reasons and pair_of(project, file):
                yield Action("Show the sections to do", "refactor", command=Command(show_sections, doc.path))
            for fix in () if drifts else mark_as_synced(project, file, canonical):
                yield Action(fix.title, "refactor", fix.plan)
    elif doc.place.role is Role.CANONICAL or Variants.of(project).naming(doc.path):
        for locale, one in _translations(project, doc).items():
            if one.state == "missing" and not disk.lexists(one.path) and _in_head(doc, span.start):
                yield Action(
                    f"Create the {locale} variant",
                    "refactor",
                    partial(new_variants, project, {doc.path: one.path}, locale),
                )


def _lenses(project: Project, doc: Document) -> Iterator[Lens]:
    file = project.files[doc.path]
    if found := _translations(project, doc):
        yield Lens(_TOP, _states(found), Command(show_variants, doc.path))
    elif (canonical := drift.canonical_of(project, file)) and (verdict := verdict_of(project, file)).reasons:
        if verdict.awaits_review:  # Nothing has changed in the canonical, so there is no diff to show.
            yield Lens(_TOP, "Awaits review", Command(show_variants, canonical.path))
        elif verdict.alignment:
            yield Lens(
                _TOP,
                f"Drifted: show {count(verdict.work, 'section')} to do",
                Command(show_sections, doc.path),
            )
        else:
            yield Lens(_TOP, "Drifted: show what changed in the canonical", Command(show_drift, doc.path))


def _states(found: dict[str, Translation]) -> str:
    """Return the lens of a canonical file. Unlike coverage, it does not call a new translation drifted."""
    new = [locale for locale, one in found.items() if one.awaits_review]
    others = tally({locale: one for locale, one in found.items() if locale not in new})
    waiting = f"{new[0]} awaits review" if len(new) == 1 else f"{len(new)} await review"
    return " · ".join(filter(None, (others, waiting))) if new else others


FEATURES = Features(
    hover=[keys.hover, _hover, sections.hover],
    complete=[keys.complete],
    definition=[_definition, sections.counterparts],
    references=[_references],
    actions=[sections.actions, _actions],
    lenses=[_lenses],
    moves=[follow_moves],
)
