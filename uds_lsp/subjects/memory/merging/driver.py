"""Unite one file of a store, as git's merge driver.

Git lets it write that file alone. So an entry that one side moved away and the other changed stays here too,
and `reconciling` joins the two copies once all files are merged.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.entries.schema import INDEX_FILES, number_of
from uds_lsp.subjects.memory.merging import rewriting
from uds_lsp.subjects.memory.merging.fields import Uniter
from uds_lsp.subjects.memory.merging.versions import (
    Copy,
    Fields,
    Lesson,
    Version,
    fields_of,
    is_lesson,
    new_ids,
)
from uds_lsp.subjects.memory.reading.layout import layout_of
from uds_lsp.subjects.memory.writing import placing
from uds_lsp.syntax.text import Span, split_lines
from uds_lsp.syntax.yaml.layout import comments_above, item_lines
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document


class United(Struct, frozen=True):
    text: str
    conflicts: list[str]  # The keys whose two values stand between conflict markers.


class Merge:
    """The base, ours and theirs, each with the ids that the lessons have after the merge."""

    def __init__(self, versions: Sequence[Version], lessons: Sequence[Lesson]) -> None:
        self.lessons = lessons
        self.new_ids = new_ids(lessons)
        self.versions = [one.renumbered(ids) for one, ids in zip(versions, self.new_ids, strict=True)]
        self._in_base = {lesson.id: lesson.base for lesson in lessons}

    def fields(self, lesson: Lesson) -> list[Fields]:
        return [one.fields(copy) for one, copy in zip(self.versions, lesson.copies, strict=True)]

    def united(self, lesson: Lesson, uniter: Uniter) -> Fields:
        """Return the fields of a lesson that both sides have."""
        base, ours, theirs = self.fields(lesson)
        united = uniter.entry(base, ours, theirs, lambda id: self.versions[0].fields(self._in_base.get(id)))
        return united | lesson.provenance

    def file(self, name: str) -> United:
        """Return a united file. Raise a UserError for one that cannot be read or edited as entries."""
        if any(one.doc(name).data.problems for one in self.versions):
            raise UserError("One side has a syntax error.")
        if not all(is_lesson(node) for one in self.versions for node in one.nodes(name)):
            raise UserError("It holds something other than entries.")
        uniter = Uniter()
        doc = self._file(name, uniter)
        if not uniter.conflicts:
            return United(doc.text, [])
        other = self._file(name, Uniter(prefer_theirs=True))
        return United("".join(_with_markers(doc, other)), uniter.conflicts)

    def _file(self, name: str, uniter: Uniter) -> Document:
        docs = [one.doc(name) for one in self.versions]
        if name.lower() in INDEX_FILES:
            doc = self._index(docs, uniter)
        else:
            doc = self._entries(name, _with_united_frame(docs, uniter), uniter)
        base, ours, theirs = map(rewriting.counted_comments, docs)
        dropped = (base - ours) | (base - theirs)
        wanted = base - dropped + ((ours - base) | (theirs - base))
        present = rewriting.counted_comments(doc)
        doc = rewriting.without_comments(doc, (present - wanted) & (base - theirs))
        return rewriting.with_comments(doc, wanted - present, docs[:0:-1])

    def _index(self, docs: list[Document], uniter: Uniter) -> Document:
        if any(top is not doc.header for doc in docs for top in doc.yaml.documents if not top.is_empty):
            raise UserError("The index is not one set of keys.")
        base, ours, theirs = (fields_of(doc.header) for doc in docs)
        wanted = uniter.fields(base, ours, theirs)
        if "last_id" in wanted:
            wanted["last_id"] = max([str(wanted["last_id"]), *self.new_ids[2].values()], key=number_of)
        return rewriting.with_fields(docs[1], lambda now: {now.header: wanted})

    def _entries(self, name: str, doc: Document, uniter: Uniter) -> Document:
        wanted, gone, added = dict[int, Fields](), list[int](), list[tuple[Copy, Lesson]]()
        for lesson in self.lessons:
            base, ours, theirs = (one if one and one.name == name else None for one in lesson.copies)
            if ours and theirs:
                if lesson.provenance or not (base and self._is_untouched(base, theirs, 2)):
                    wanted[ours.position] = self.united(lesson, uniter)
            elif ours and base and self._is_untouched(base, ours, 1):
                gone.append(ours.position)
            elif theirs and not (base and self._is_untouched(base, theirs, 2)):
                added.append((theirs, lesson))
        doc = rewriting.with_entries(doc, wanted)
        for copy, lesson in sorted(added, key=lambda one: one[0].position):
            doc = _with_copy(doc, self.versions[2], copy, lesson.provenance)
        for position in sorted(gone, reverse=True):
            doc = doc.after(placing.taken(doc, layout_of(doc).entries[position])[1].finish())
        return doc

    def _is_untouched(self, base: Copy, copy: Copy, side: int) -> bool:
        before, after = self.versions[0], self.versions[side]
        return before.fields(base) == after.fields(copy) and not (
            comments_on(after, copy) - comments_on(before, base)
        )


def comments_on(version: Version, copy: Copy) -> Counter[str]:
    """Return the comments in an entry and right above it."""
    doc = version.doc(copy.name)
    lines = item_lines(doc.text, version.node(copy))
    start = comments_above(doc.text, lines.start) if copy.position else lines.start
    if "#" not in doc.text[start : lines.end]:
        return Counter()
    return rewriting.counted_comments(doc, Span(start, lines.end))


def _with_copy(doc: Document, source: Version, copy: Copy, more: Fields) -> Document:
    """Return a file with an entry of theirs, as they wrote it if that fits here."""
    fields = source.fields(copy)
    category = str(fields.get("category", ""))
    try:
        written = placing.taken(source.doc(copy.name), source.node(copy))[0]
        doc = doc.after(placing.appended(doc, written, category).finish())
    except UserError:  # It leans on an anchor, or the two lists differ in style.
        doc = doc.after(placing.appended(doc, rewriting.for_file(fields, doc), category).finish())
    if not more:
        return doc
    position = max(at for at, one in enumerate(layout_of(doc).entries) if one.text_at("id") == fields["id"])
    return rewriting.with_entries(doc, {position: fields | more})


def _with_united_frame(docs: list[Document], uniter: Uniter) -> Document:
    """Return our file with the united keys that stand beside its list of entries."""
    frames = []
    for doc in docs:
        layout = layout_of(doc)
        lists, tops = [slot.key for slot in layout.slots if slot.key], doc.data.documents
        if layout.strays or (lists and len(tops) > 1):
            raise UserError("It holds something other than entries.")
        beside = [one for pair in doc.header.pairs() if pair[0] not in lists for one in pair] if lists else []
        frames.append((fields_of(Node("map", 0, 0, items=beside)), lists))
    (base, _), (ours, lists), (theirs, _) = frames
    wanted = uniter.fields(base, ours, theirs)
    if wanted == ours:
        return docs[1]
    if not lists:
        raise UserError("The two sides lay it out in different ways.")
    kept = {key: one for key, one in fields_of(docs[1].header).items() if key not in ours}
    return rewriting.with_fields(docs[1], lambda now: {now.header: kept | wanted})


def _with_markers(ours: Document, theirs: Document) -> Iterator[str]:
    """Yield the lines of two results that differ only in the values in conflict, with git's markers."""
    newline = ours.newline
    mine, other = (split_lines(doc.text.rstrip("\r\n") + newline) for doc in (ours, theirs))
    matcher = SequenceMatcher(None, mine, other, autojunk=False)
    for kind, start, end, other_start, other_end in matcher.get_opcodes():
        if kind == "equal":
            yield from mine[start:end]
        else:
            yield from (f"<<<<<<< ours{newline}", *mine[start:end], f"======={newline}")
            yield from (*other[other_start:other_end], f">>>>>>> theirs{newline}")
