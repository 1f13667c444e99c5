"""Put sections into a variant where they belong, and leave every other byte alone."""

import re
import textwrap
from collections import Counter
from collections.abc import Collection, Sequence
from urllib.parse import unquote

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.i18n.alignment import Alignment, align
from uds_lsp.subjects.i18n.desk.copying import after_heading, comment, has_prose, marks_of, relinking
from uds_lsp.subjects.i18n.desk.definitions import definitions_in, labels_in, still_needed
from uds_lsp.subjects.i18n.desk.job import Job
from uds_lsp.subjects.i18n.following import renaming, with_links_following
from uds_lsp.subjects.i18n.judging import listed
from uds_lsp.subjects.i18n.outline import TRANSLATE_MARK, Outline, Section
from uds_lsp.subjects.i18n.read_outline import outline_of
from uds_lsp.syntax.markdown.anchors import Anchor, anchors_in
from uds_lsp.syntax.text import Edit, Span, apply_edits, line_at, with_line_ending
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Document

_DEEPEST_HEADING = 6


def copies_of(job: Job, indexes: Sequence[int]) -> list[str]:
    """Return the canonical's sections as they would stand in the variant, before they are translated."""
    edits = relinking(job.project, job.source, job.doc.path, job.doc.place.locale) + _reanchoring(job)
    defined = set() if job.by_keys else {one.label for one in definitions_in(job.doc)}
    lacking = [] if job.by_keys else [one for one in definitions_in(job.source) if one.label not in defined]

    def copied(span: Span) -> str:
        start, end = span.start, span.end
        own = [
            Edit(one.start - start, one.end - start, one.text) for one in edits if start <= one.start < end
        ]
        return with_line_ending(apply_edits(job.source.text[start:end], own))

    copies = []
    for index in indexes:
        section = job.sources[index]
        start, text = section.own.start, copied(section.whole if section.keys else section.own)
        labels = labels_in(text) if lacking else set()
        needed = [one.span for one in lacking if one.label in labels]
        if elsewhere := [
            copied(span).strip() for span in needed if not start <= span.start < section.own.end
        ]:
            text = "\n".join([text.rstrip(), "", *elsewhere])
        if section.keys:  # The first key of a list item shares its line with the dash.
            text = textwrap.dedent(" " * (start - line_at(job.source.text, start).start) + text)
        elif section.level:
            text = _at_level(text, section.level, level_for(job, index))
        copies.append(text.strip("\n") + "\n")
    return copies


def _at_level(text: str, level: int, wanted: int) -> str:
    """Return a section's text with its heading at another level."""
    if wanted == level:
        return text
    if underlined := re.match(r"(?! *#+\s) *(.*)\n.*", text):
        return f"{'#' * wanted} {underlined[1]}{text[underlined.end() :]}"
    return re.sub(r"^( *)#+", r"\1" + "#" * wanted, text, count=1)


def _reanchoring(job: Job) -> list[Edit]:
    """Return the edits that make the canonical's links to its own headings lead to the translated ones."""
    inner = [] if job.by_keys else [one for one in job.source.markdown.links if one.url.startswith("#")]
    if not inner:
        return []
    pairs = _heading_pairs(job.source, job.doc, job.alignment).values()
    names = {old.as_written: new.as_written for old, new in pairs}
    return [
        Edit(link.destination.start, link.destination.end, "#" + names[name])
        for link in inner
        if link.kind != "reference" and (name := unquote(link.url[1:]).lower()) in names
    ]


def _heading_pairs(
    source: Document, variant: Document, alignment: Alignment
) -> dict[int, tuple[Anchor, Anchor]]:
    """Return, by the canonical's section, the anchors of its heading and of that heading's translation."""
    ours, theirs = (
        # The first in a section is its own. Any other is in a quotation or a list.
        {
            outline.section_at(one.span.start): one
            for one in reversed(list(anchors_in(doc.markdown)))
            if one.title
        }
        for doc, outline in ((source, alignment.canonical), (variant, alignment.variant))
    )
    pairs = sorted(alignment.pairs.items())
    return {old: (ours[old], theirs[new]) for old, new in pairs if old and old in ours and new in theirs}


def with_links(job: Job, edits: list[Edit], translated: int | None = None) -> Change:
    """Return the change that makes edits in the variant, and keeps the links to its headings.

    A link that was copied from the canonical file has the anchor of a heading there. It follows once that
    section is the one `translated`, or when it comes in the edits' text.
    """
    if job.by_keys or translated is None:
        return with_links_following(job.project, job.doc, edits)
    after = job.doc.with_edits(edits)
    pairs = _heading_pairs(job.source, after, align(job.source, after))
    own = renaming([pairs[translated]] if translated in pairs else [])
    return with_links_following(job.project, job.doc, edits, own, renaming(pairs.values()))


def without_marks(job: Job, target: Section) -> Change:
    """Return the change that marks one of the variant's sections as translated."""
    edits = [Edit(mark.start, mark.end, "") for mark in marks_of(job.doc, target)]
    return with_links(job, edits, job.alignment.source_of(job.targets.index(target))) if edits else []


def level_for(job: Job, index: int) -> int:
    """Return a section's level in the variant, whose headings may all be deeper than the canonical's."""
    if counterpart := job.counterpart(index):
        return counterpart.level
    level, pairs = job.sources[index].level, job.alignment.pairs
    alike = [job.targets[pairs[at]].level for at in pairs if job.sources[at].level == level]
    return min(Counter(alike).most_common(1)[0][0], _DEEPEST_HEADING) if alike else level


def with_missing_sections(job: Job) -> tuple[Change, list[int]]:
    """Return the change that copies in the missing sections with their marks, and those that it copies."""
    wanted = [at for at in job.verdict.missing if not _has_stray_copy(job, at)]
    if job.verdict.missing and not wanted:
        raise UserError(
            f"Nothing to copy: {listed(job.sources, job.verdict.missing)} came into {job.name} before, but "
            "out of place. Give the headings there the order and the levels of the canonical file's."
        )
    texts = marked_copies(job, wanted)
    if not _fit(job, texts):  # As where the variant has plain text in place of a list.
        texts = {index: text for index, text in texts.items() if _fit(job, {index: text})}
        if not (texts and _fit(job, texts)):
            raise UserError(f"Copy the sections by hand: a plain copy would change others in {job.name}.")
    return with_links(job, placing(job, texts)), list(texts)


def _has_stray_copy(job: Job, index: int) -> bool:
    """Say whether a marked copy of a missing section is there, though it is not taken for that section."""
    title = job.sources[index].title
    own = {target for source, target in job.alignment.pairs.items() if job.sources[source].title == title}
    return any(one.pending and one.title == title and at not in own for at, one in enumerate(job.targets))


def marked_copies(job: Job, indexes: Sequence[int]) -> dict[int, str]:
    """Return some of the canonical's sections, each with the mark that says it is still to translate."""
    texts, mark = {}, comment(job.doc, TRANSLATE_MARK)
    for index, text in zip(indexes, copies_of(job, indexes), strict=True):
        section = job.sources[index]
        if section.keys:
            texts[index] = f"{mark}\n{text}" if has_prose(job.source, section) else text
        else:
            at = after_heading(text, outline_of(job.doc.with_text(text)).sections[bool(section.level)])
            texts[index] = f"{text[:at]}{mark}\n{text[at:]}"
    return texts


def _fit(job: Job, new: dict[int, str]) -> bool:
    after = job.doc.with_edits(placing(job, new))
    return len(outline_of(after).sections) >= len(job.targets) + len(new) and others_stay(job, after, [])


def placing(job: Job, texts: dict[int, str]) -> list[Edit]:
    """Return the edits that give these sections of the canonical their text in the variant."""
    doc, edits, new = job.doc, [], dict[int, list[str]]()
    for index, text in sorted(texts.items()):
        text = with_line_ending(text).strip("\n").rstrip()
        target = job.counterpart(index)
        if target is None:
            placed = textwrap.indent(text, _margin(job, index)) if job.by_keys else text
            new.setdefault(offset_for(job, index), []).append(placed)
        elif job.by_keys:
            start = target.whole.start
            column = start - line_at(doc.text, start).start
            margin = " " * column or _margin_at(doc.text, start)
            indented = textwrap.indent(text, margin)[column:]
            edits += [Edit(mark.start, mark.end, "") for mark in marks_of(doc, target)]
            edits.append(_keeping_gaps(doc, start, target.whole.end, indented))
        elif doc.text[target.own.start : target.own.end].strip():
            text = "\n\n".join(filter(None, (text, still_needed(doc, target.own, text))))
            edits.append(_keeping_gaps(doc, target.own.start, target.own.end, text))
        else:
            new.setdefault(target.own.end, []).append(text)
    gap = "\n" if job.by_keys else "\n\n"
    for at, added in new.items():
        before = with_line_ending(doc.text[max(0, at - 4) : at])
        lead = gap[len(before) - len(before.rstrip("\n")) :] if at else ""
        text = lead + gap.join(added) + (gap if at < len(doc.text) else "\n")
        edits.append(Edit(at, at, with_line_ending(text, doc.newline)))
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def removing(job: Job, target: Section) -> Edit:
    """Return the edit that deletes a section, but for the lines in it that the rest of the file needs."""
    span = target.whole if target.keys else target.own
    if not target.keys and (kept := still_needed(job.doc, span, "")):
        lead = "" if re.search(r"\n\r?\n\Z", job.doc.text[max(0, span.start - 3) : span.start]) else "\n"
        return _keeping_gaps(job.doc, span.start, span.end, lead + kept)
    return Edit(span.start, span.end, "")


def others_stay(job: Job, after: Document, texts: Collection[int], gone: Section | None = None) -> bool:
    """Say whether a new text of the variant reads as before, but for the sections that were to change."""
    touched = [target for target in (gone, *map(job.counterpart, texts)) if target]

    def kept(one: Section) -> bool:
        return not any(
            one is other or (one.keys and one.keys[: len(other.keys)] == other.keys) for other in touched
        )

    left = iter(_prints(outline_of(after)))
    in_order = all(
        mark in left
        for one, mark in zip(job.targets, _prints(job.alignment.variant), strict=True)
        if kept(one)
    )
    same_head = job.by_keys or _frontmatter(after) == _frontmatter(job.doc)
    return in_order and same_head and len(after.yaml.problems) <= len(job.doc.yaml.problems)


def _prints(outline: Outline) -> list[tuple[str, int, int]]:
    return [(one.title, one.level, one.digest) for one in outline.sections]


def _frontmatter(doc: Document) -> str:
    return doc.text[: doc.markdown.body_start].rstrip()


def _keeping_gaps(doc: Document, start: int, end: int, text: str) -> Edit:
    """Return the edit that replaces some lines, but not the blank ones around them."""
    old = doc.text[start:end]
    first = start + len(old) - len(old.lstrip("\r\n"))
    return Edit(first, start + len(old.rstrip()), with_line_ending(text, doc.newline))


def offset_for(job: Job, index: int) -> int:
    """Return where a missing section goes: after the one before it, and that one's subsections."""
    if job.by_keys:
        at, text = job.alignment.place_for(index), job.doc.text
        if text[line_at(text, at).start : at].strip() and at < len(text):  # After a list item's dash.
            return job.targets[job.alignment.variant.section_at(at)].whole.end
        following = job.targets[job.alignment.variant.section_at(at)]
        return min([at, *(mark.start for mark in marks_of(job.doc, following) if mark.end == at)])
    pairs, level = job.alignment.pairs, level_for(job, index)
    later = {target for source, target in pairs.items() if source > index}
    at = next((pairs[before] for before in reversed(range(index)) if before in pairs), 0)
    while at + 1 < len(job.targets) and job.targets[at + 1].level > level and at + 1 not in later:
        at += 1
    return job.targets[at].own.end


def _margin(job: Job, index: int) -> str:
    """Return the indentation of a missing key: that of the keys beside it, or else the canonical's."""
    above = job.sources[index].keys[:-1]
    beside = [one for one in job.targets if one.keys and one.keys[:-1] == above]
    doc, start = (job.doc, beside[-1].own.start) if beside else (job.source, job.sources[index].own.start)
    return " " * (start - line_at(doc.text, start).start) or _margin_at(doc.text, start)


def _margin_at(text: str, start: int) -> str:
    line = text[start : line_at(text, start).end]
    return line[: len(line) - len(line.lstrip(" "))]
