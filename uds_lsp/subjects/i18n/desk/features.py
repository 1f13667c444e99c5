"""In the editor: from a heading to its counterpart, its source on hover, and the actions on sections."""

from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import count
from uds_lsp.index.features import Action, Hover
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.behind import earlier_canonical
from uds_lsp.subjects.i18n.desk.copying import marks_of
from uds_lsp.subjects.i18n.desk.job import Job, text_of
from uds_lsp.subjects.i18n.desk.placing import with_missing_sections, without_marks
from uds_lsp.subjects.i18n.desk.tasks import State, old_text, states_of
from uds_lsp.subjects.i18n.judging import MISSING_SECTION, pair_of
from uds_lsp.subjects.i18n.language_sections import parts_of
from uds_lsp.subjects.i18n.outline import Outline, Section
from uds_lsp.subjects.i18n.variants import Variants
from uds_lsp.syntax.diff import changed_lines
from uds_lsp.syntax.markdown import escape, fenced
from uds_lsp.syntax.text import Edit, Span, with_line_ending
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.document import Document, Location
from uds_lsp.workspace.roles import Role

_SHOWN_LINES = 60
_SAYINGS: dict[State, str] = {
    "missing": "missing",
    "untranslated": "still to translate",
    "changed": "changed since it was translated",
    "differs": "a command or a number differs",
}


def counterparts(project: Project, doc: Document, offset: int) -> list[Location]:
    """Return the heading's source in the canonical file, or from there its translation in each variant."""
    if (found := _heading_at(project, doc, offset)) is None:
        return []
    file, (outline, index) = project.files[doc.path], found
    if pair := pair_of(project, file):
        source = pair.alignment.source_of(index)
        return [] if source is None else [_place(pair.canonical.path, pair.alignment.canonical, source)]
    pairs = filter(None, (pair_of(project, variant) for variant in drift.variants_of(project, doc.path)))
    return [
        *(
            _place(one.variant.path, one.alignment.variant, one.alignment.pairs[index])
            for one in pairs
            if index in one.alignment.pairs
        ),
        *(Location(doc.path, one.heading) for one in _in_other_languages(project, doc, outline, index)),
    ]


def hover(project: Project, doc: Document, offset: int) -> Hover | None:
    if (found := _heading_at(project, doc, offset)) is None:
        return None
    outline, index = found
    if doc.place.role is Role.VARIANT:
        text = _source_of(Job(project, doc.path), index)
    elif others := _in_other_languages(project, doc, outline, index):
        text = "\n\n".join(_shown(text_of(doc, one), "markdown") for one in others)
    else:  # The title's hover tells of the whole file.
        text = _by_locale(project, doc, index) if index > 1 else ""
    return Hover(outline.sections[index].heading, text) if text else None


def actions(project: Project, doc: Document, span: Span, touched: list[Finding]) -> Iterator[Action]:
    outline = project.facts(Outline, project.files[doc.path]) if doc.place.role is Role.VARIANT else None
    if outline is None:
        return
    part, index = "key" if outline.by_keys else "section", outline.section_at(span.start)
    lacking = next((finding for finding in touched if finding.rule == MISSING_SECTION), None)
    pair = pair_of(project, project.files[doc.path])
    if pair and (lacking or outline.sections[index].heading.touches(span)) and (missing := pair.missing()):
        yield Action(
            f"Insert the {count(len(missing), f'missing {part}')}, marked for translation",
            "quickfix" if lacking else "refactor",
            lambda: with_missing_sections(Job(project, doc.path))[0],
            finding=lacking,
            slow=True,
        )
    # In YAML the cursor may be on the mark above a key, or on a key within the marked one.
    at = min(span.start, len(doc.text) - 1)
    for section in reversed([one for one in outline.sections if one.pending]):
        marks, reach = marks_of(doc, section), section.whole if section.keys else section.own
        if marks and min(marks[0].start, reach.start) <= at < reach.end:
            plan = partial(edited, doc, [Edit(mark.start, mark.end, "") for mark in marks])
            if pair and not outline.by_keys:  # Links may have to follow its heading, in any file.
                plan = partial(_translated, project, doc.path, section)
            yield Action(f"Mark this {part} as translated", "refactor", plan, slow=not outline.by_keys)
            break


def _translated(project: Project, path: str, section: Section) -> Change:
    return without_marks(Job(project, path), section)


def _heading_at(project: Project, doc: Document, offset: int) -> tuple[Outline, int] | None:
    is_either = doc.place.role in (Role.VARIANT, Role.ROOT_INSTRUCTIONS) or Variants.of(project).naming(
        doc.path
    )
    outline = project.facts(Outline, project.files[doc.path]) if is_either else None
    index = outline.section_at(offset) if outline else 0
    return (outline, index) if outline and index and outline.sections[index].heading.holds(offset) else None


def _place(path: str, outline: Outline, index: int) -> Location:
    return Location(path, outline.sections[index].heading)


def _in_other_languages(project: Project, doc: Document, outline: Outline, index: int) -> list[Section]:
    """Return the sections that say the same in a root instruction file with a part for each language."""
    if doc.place.role is not Role.ROOT_INSTRUCTIONS:
        return []
    section = outline.sections[index]
    pairs = [
        (part.alignment.canonical.sections[source], part.alignment.variant.sections[target])
        for part in parts_of(project, project.files[doc.path], outline)
        for source, target in part.alignment.pairs.items()
    ]
    return [
        source if target == section else target for source, target in pairs if section in (source, target)
    ]


def _source_of(job: Job, index: int) -> str:
    """Return the hover on a variant's heading: the canonical's section, and what changed in it."""
    name, source = escape(job.project.workspace.relative(job.canonical.path)), job.alignment.source_of(index)
    if source is None:
        return f"{name} {'no longer has this' if index in job.verdict.removed else 'has nothing like this'}."
    state, now = states_of(job).get(source), text_of(job.source, job.sources[source])
    parts = [f"From {name}" + (f": **{_SAYINGS[state]}**" if state else "")]
    earlier = earlier_canonical(job.project, job.file) if state == "changed" else None
    if earlier and (old := old_text(job, source, earlier)):
        since = f"Since {earlier.date} (commit {earlier.commit}):"
        parts += [since, _shown(changed_lines(old, with_line_ending(now).strip("\n") + "\n"), "diff")]
    return "\n\n".join([*parts, _shown(now, "yaml" if job.by_keys else "markdown")])


def _by_locale(project: Project, doc: Document, index: int) -> str:
    lines = []
    for variant in drift.variants_of(project, doc.path):
        if pair_of(project, variant):
            job = Job(project, variant.path)
            state, target = states_of(job).get(index), job.counterpart(index)
            notes = [escape(target.title)] if target and not job.by_keys else []
            notes += [_SAYINGS[state]] if state else [] if target else ["left out"]
            lines.append(f"- **{escape(variant.place.locale)}**: {' · '.join(notes) or 'present'}")
    return "In translation\n\n" + "\n".join(lines) if lines else ""


def _shown(text: str, language: str) -> str:
    lines = with_line_ending(text).strip("\n").split("\n")
    return fenced("\n".join(lines[:_SHOWN_LINES] + ["…"] * (len(lines) > _SHOWN_LINES)), language)
