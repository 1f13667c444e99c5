"""Take a translated section, check it, and put it in its place."""

import re
import textwrap
from collections.abc import Iterator
from itertools import count as counting
from itertools import takewhile

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import count, did_you_mean, shorten
from uds_lsp.subjects.i18n import chinese, templates
from uds_lsp.subjects.i18n.alignment import align
from uds_lsp.subjects.i18n.code_blocks import differences
from uds_lsp.subjects.i18n.desk.job import Job, text_of
from uds_lsp.subjects.i18n.desk.placing import (
    copies_of,
    level_for,
    marked_copies,
    others_stay,
    placing,
    removing,
)
from uds_lsp.subjects.i18n.desk.tasks import FRONTMATTER, removed_of
from uds_lsp.subjects.i18n.judging import CODE_DIFFERS, UNTRANSLATED, ignores_of
from uds_lsp.subjects.i18n.outline import TRANSLATE_MARK, Section
from uds_lsp.subjects.i18n.own_text import is_copy
from uds_lsp.subjects.i18n.read_outline import outline_of
from uds_lsp.subjects.i18n.skill_keys import is_for_people
from uds_lsp.subjects.i18n.terms import wrong_terms
from uds_lsp.syntax.text import Edit, with_line_ending
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Genre

_PARTS = {"ln": "list item", "t": "table row"}  # By their letters in `Section.shape`.
_WORDS_OF_A_SENTENCE = 6
_PROBE = "A section that may follow"


def handed_back(job: Job, name: str, text: str) -> list[Edit]:
    """Return the edits that give a section its translation. Raise a UserError that lists what is wrong."""
    text, removed = with_line_ending(text), removed_of(job)
    keys = [FRONTMATTER + key.value for key, _ in job.source.header.pairs() if is_for_people(key.value)]
    if name in removed:
        if text.strip():
            raise UserError("The canonical file no longer has this section. Give an empty text to delete it.")
        gone = job.targets[removed[name]]
        edits, faults = [removing(job, gone)], []
        bare = Edit(edits[0].start, edits[0].end, "")  # What it keeps will count as the section's before it.
        if not others_stay(job, job.doc.with_edits([bare]), [], gone):
            faults = ["Deleting it would change other sections"]
    elif not text.strip():
        raise UserError("The text is empty, so nothing was written.")
    elif name in keys and not job.by_keys:
        edits, faults = _key(job, name.removeprefix(FRONTMATTER), text.strip())
    elif name in job.names:
        index, text = job.names.index(name), textwrap.dedent(text) if job.by_keys else text
        edits = placing(job, {index: text})
        faults = list(_faults(job, index, _alone(job, text)))
        if not faults and not others_stay(job, job.doc.with_edits(edits), [index]):
            faults = ["It would change the sections around it. Close each code block, comment and quotation"]
        if not faults and not job.by_keys:
            edits = _unmistakable(job, index, text, edits)
    else:
        raise UserError(
            f"There is no section `{shorten(name)}`.{did_you_mean(name, [*job.names, *keys, *removed])}"
        )
    if faults:
        raise UserError(f"Nothing was written. {'. '.join(faults)}.")
    return edits


def _unmistakable(job: Job, index: int, text: str, edits: list[Edit]) -> list[Edit]:
    """Return edits after which the text is taken for this section's translation, and for no other's.

    Else a later write would replace it. Among missing sections of one form it could be any, so the others
    are then copied in with their marks.
    """
    if _is_paired(job, index, text, edits):
        return edits
    missing = set(job.verdict.missing)
    run = {at for step in (-1, 1) for at in takewhile(missing.__contains__, counting(index + step, step))}
    for others in (run, missing - {index}):
        edits = placing(job, marked_copies(job, sorted(others)) | {index: text})
        if _is_paired(job, index, text, edits) and others_stay(job, job.doc.with_edits(edits), [index]):
            return edits
    raise UserError(
        "Nothing was written. It would not be recognised as this section's translation. "
        "Keep closer to the source's paragraphs, names and numbers."
    )


def _is_paired(job: Job, index: int, text: str, edits: list[Edit]) -> bool:
    after = align(job.source, job.doc.with_edits(edits))
    title = outline_of(_alone(job, text)).sections[-1].title
    return index in after.pairs and after.variant.sections[after.pairs[index]].title == title


def _alone(job: Job, text: str) -> Document:
    """Return a section as a file of its own, in which it reads as it will in the variant."""
    return job.doc.with_text(f"section:\n{textwrap.indent(text, '  ')}" if job.by_keys else "\n" + text)


def _key(job: Job, key: str, text: str) -> tuple[list[Edit], list[str]]:
    piece = _alone(job, text)
    copied = key != "argument-hint" and _is_copy(job, job.source.header.text_at(key), piece)
    faults = [f"It has no {job.doc.place.locale} text"] * copied + list(_wrong_words(job, piece))
    return job.doc.editor().set({key: text}).finish().edits, faults


def _faults(job: Job, index: int, piece: Document) -> Iterator[str]:
    """Yield what is wrong with the translation of one section, which is all that `piece` holds."""
    original = _alone(job, copies_of(job, [index])[0])
    sources, targets = outline_of(original).sections, outline_of(piece).sections
    if (
        fault := _wrong_keys(job, index, original, piece)
        if job.by_keys
        else _wrong_headings(job, index, piece)
    ):
        yield fault
        return
    if any(one.pending for one in targets):
        yield f"It still has the comment `{TRANSLATE_MARK}`"
    pairs = list(zip(sources, targets, strict=False))
    if job.by_keys:
        by_path = {one.keys: one for one in targets}
        pairs = [(one, by_path[one.keys]) for one in sources]
        if _has_sentence(original.header) and _is_copy(job, original.text, piece):
            yield f"It has no {job.doc.place.locale} text"
    else:
        yield from _left_out(*pairs[-1])
        if job.file.place.genre is not Genre.SKILL and _is_copy(job, original.text, piece):
            yield f"It has no {job.doc.place.locale} text"
    for source, target in pairs if _minds(job, piece, CODE_DIFFERS) else ():
        for one in differences(source, original.text, target, piece.text, job.doc.place.locale):
            yield f"Its code must have `{shorten(original.text[one.source.start : one.source.end], 120)}`"
    yield from _wrong_words(job, piece)


def _wrong_headings(job: Job, index: int, piece: Document) -> str:
    opening, *headed = outline_of(piece).sections
    if outline_of(piece.with_text(f"{piece.text}\n\n# {_PROBE}\n")).sections[-1].title != _PROBE:
        return "It would change the sections around it. Close each code block and comment"
    if not job.sources[index].level:
        return "The opening text must have no heading" if headed else ""
    level = level_for(job, index)
    if [one.level for one in headed] != [level] or piece.text[: opening.own.end].strip():
        return f"It must start with a heading `{'#' * level}` and have no other, since each is a section"
    return ""


def _wrong_keys(job: Job, index: int, original: Document, piece: Document) -> str:
    if piece.yaml.problems:
        return f"It is not valid YAML: {piece.yaml.problems[0].message.rstrip('.')}"
    wanted, given, kept = _keys_in(original), _keys_in(piece), _kept_keys(job, index)
    if lacking := [".".join(key) for key in wanted if key not in given]:
        return f"It lacks the key `{shorten(lacking[0])}`. Keys and ids are not translated"
    if lost := [".".join(key) for key in kept if key not in given]:
        return f"It lacks the key `{shorten(lost[0])}`, which is the translation's own"
    if further := [".".join(key) for key in given if key not in wanted and key not in kept]:
        return f"The source has no key `{shorten(further[0])}`"
    return ""


def _keys_in(piece: Document) -> list[tuple[str, ...]]:
    return [one.keys[1:] for one in outline_of(piece).sections]


def _kept_keys(job: Job, index: int) -> list[tuple[str, ...]]:
    """Return the keys that a section of the variant has now, less those that are to go or be renamed."""
    if (target := job.counterpart(index)) is None:
        return []
    renamed = [to for at, to in job.alignment.pairs.items() if job.sources[at].keys != job.targets[to].keys]
    going = {job.targets[at].keys for at in (*job.verdict.removed, *renamed)}
    above, keys = target.keys[:-1], _keys_in(_alone(job, textwrap.dedent(text_of(job.doc, target))))
    return [one for one in keys if not any(above + one[:end] in going for end in range(1, len(one) + 1))]


def _has_sentence(node: Node) -> bool:
    """Say whether some YAML has a value that is too long to be a name or a command."""
    return any(map(_has_sentence, node.items)) or len(node.value.split()) >= _WORDS_OF_A_SENTENCE


def _left_out(source: Section, target: Section) -> Iterator[str]:
    if len(source.blocks) != len(target.blocks):
        yield f"It has {count(len(target.blocks), 'code block')}, and the source has {len(source.blocks)}"
    for letters, part in _PARTS.items():
        wanted, given = (sum(map(one.shape.count, letters)) for one in (source, target))
        if given < wanted:
            yield f"It has {count(given, part)}, and the source has {wanted}"


def _wrong_words(job: Job, piece: Document) -> Iterator[str]:
    if _minds(job, piece, "locale:script-must-match") and (wrong := chinese.wrong_script(piece)):
        yield f"It has characters of the other Chinese script: {''.join(one.text for one in wrong.first)}"
    if _minds(job, piece, "locale:term"):
        yield from dict.fromkeys(
            f"Write {one.use} for {one.found}" for one in wrong_terms(job.project, piece)
        )
    if _minds(job, piece, "locale:l3-language-consistency"):
        for template in templates.in_variant(piece):
            yield f"Translate the template `{shorten(piece.text[template.span.start : template.span.end])}`"


def _is_copy(job: Job, source: str, piece: Document) -> bool:
    words = re.sub(r"\]\([^()]*\)", "]", piece.text)  # A link's anchor is in the locale's script already.
    return is_copy(source, words, job.doc.place.locale) and _minds(job, piece, UNTRANSLATED)


def _minds(job: Job, piece: Document, rule: str) -> bool:
    """Say whether a rule holds here. The settings, the file or a comment in the text itself may lift it."""
    whole_file = any(not one.start for one in ignores_of(job.project.text_facts(job.file).suppressions, rule))
    level = job.project.workspace.settings.rules.get(rule, "warn")
    return (
        level in ("error", "warn")
        and not whole_file
        and not ("uds-lsp:" in piece.text and rule in piece.text)
    )
