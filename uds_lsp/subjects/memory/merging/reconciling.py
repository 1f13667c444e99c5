"""Finish a merge of a store where it reaches across files, which a merge driver never sees together."""

from collections.abc import Sequence
from functools import partial

from uds_lsp.subjects.memory.entries.schema import ARCHIVE
from uds_lsp.subjects.memory.merging import rewriting
from uds_lsp.subjects.memory.merging.driver import Merge, comments_on
from uds_lsp.subjects.memory.merging.fields import Uniter, with_gains
from uds_lsp.subjects.memory.merging.versions import (
    MENTION,
    Copy,
    Fields,
    Lesson,
    NewIds,
    Version,
    lessons_of,
    renumbered,
    separate,
)
from uds_lsp.subjects.memory.writing import placing
from uds_lsp.syntax.text import Edit, split_lines
from uds_lsp.syntax.yaml.tree import Node


class Reconciler:
    """Mends `result`, the store as git and the user have merged it. Doing so again changes nothing."""

    def __init__(self, versions: Sequence[Version], result: Version, *, replayed: bool) -> None:
        self.notes: list[str] = []  # What it did, or could not do.
        self._versions, self._result, self._replayed = versions, result, replayed
        lessons = lessons_of(*versions)
        taken = {id for one in versions for id in one.ids}
        separate(lessons, taken)  # As the merge driver did, which has rewritten references by these ids.
        planned = {lesson: lesson.id for lesson in lessons}
        self._copies = _copies_in(result, lessons)
        for lesson, copies in self._copies.items():
            if all(copy.id != lesson.id for copy in copies):
                lesson.id = copies[0].id
        separate(list(self._copies), taken | result.ids, planned)
        self._by_id = {lesson.id: lesson for lesson in self._copies}
        self.merge = Merge(versions, lessons)

    def run(self) -> None:
        self._renumber_comments()
        for lesson, copies in self._copies.items():
            for copy in copies:
                self._renumber(lesson, copy)
            if not self._replayed:
                self._add_equal_edits(lesson, copies[0])
        left = {lesson: spare for lesson in self._copies if (spare := self._join(lesson))}
        for lesson in left:
            self._pass_on_gains(lesson)
        for copy in sorted(left.values(), key=lambda one: -one.position):
            doc = self._result.doc(copy.name)
            self._result.put(copy.name, doc.after(placing.taken(doc, self._result.node(copy))[1].finish()))

    def _write(self, copy: Copy, fields: Fields) -> None:
        if fields != self._result.fields(copy):
            doc = self._result.doc(copy.name)
            after = rewriting.with_entries(doc, {copy.position: fields})
            lost = rewriting.counted_comments(doc) - rewriting.counted_comments(after)
            self._result.put(copy.name, rewriting.with_comments(after, lost, [doc]))

    def _renumber_comments(self) -> None:
        for side in (1, 2):
            for name in list(self._result.texts) if (ids := self.merge.new_ids[side]) else ():
                doc = self._result.doc(name)
                own, other = (
                    rewriting.counted_comments(self._versions[n].doc(name)) for n in (side, 3 - side)
                )
                written = own - other
                edits = [
                    Edit(span.start, span.end, renumbered(text, ids))
                    for span in rewriting.comments_of(doc)
                    if (text := doc.text[span.start : span.end]) in written
                ]
                if edits:
                    self._result.put(name, doc.with_edits(edits))

    def _renumber(self, lesson: Lesson, copy: Copy) -> None:
        """Give an entry its new id, and the references in it theirs, by the side that wrote each."""
        for side in (1, 2):
            own, other, ids = lesson.copies[side], lesson.copies[3 - side], self.merge.new_ids[side]
            if not (own and ids):
                continue
            meant, node = _mentions(self._versions[side].node(own)), self._result.node(copy)
            if {ids.get(id, id) for id in meant} <= _mentions(node):
                continue
            foreign = _mentions(self._versions[3 - side].node(other)) if other else set()
            moved = {id: new for id, new in ids.items() if id in meant and id not in foreign}
            doc = self._result.doc(copy.name)
            editor = doc.editor()
            for text in _referring(node):
                if renumbered(text.value, moved) != text.value:
                    editor.rewrite(text, partial(renumbered, ids=moved))
            self._result.put(copy.name, doc.after(editor.finish()))
            fields = self._result.fields(copy)
            for key in ("related", "merged_from"):  # Each side may have listed its own lesson of that id.
                if isinstance(listed := fields.get(key), list):
                    both = [new for id, new in ids.items() if id in meant & foreign and id in listed]
                    fields[key] = listed + [id for id in both if id not in listed]
            self._write(copy, fields)
        if copy.id != lesson.id:
            self._write(copy, self._result.fields(copy) | {"id": lesson.id} | lesson.provenance)
            self.notes.append(f"{copy.id} in {copy.name} is now {lesson.id}.")

    def _add_equal_edits(self, lesson: Lesson, copy: Copy) -> None:
        """Count both sides' verdicts in a file that they changed alike, which git takes as one change."""
        if lesson.base and lesson.ours and lesson.theirs and lesson.ours.name == lesson.theirs.name:
            base, ours, theirs = (one.texts.get(lesson.ours.name) for one in self._versions)
            if base != ours == theirs and self._result.fields(copy) == self._versions[1].fields(lesson.ours):
                self._write(copy, self.merge.united(lesson, Uniter()))

    def _join(self, lesson: Lesson) -> Copy | None:
        """Unite the copies of a lesson that one side moved to another file, and return the spare one."""
        copies = self._copies[lesson]
        if not (lesson.ours and lesson.theirs and len(copies) == 2):
            return None
        if sorted(one.name for one in copies) != sorted({lesson.ours.name, lesson.theirs.name}):
            return None
        uniter = Uniter()
        fields = self.merge.united(lesson, uniter)
        if uniter.conflicts or lesson in self._heirs(lesson):
            cause = f"changed its `{uniter.conflicts[0]}`" if uniter.conflicts else "merged it the other way"
            places = " and ".join(one.name for one in copies)
            self.notes.append(f"{lesson.id} stays in both {places}, since each side {cause}. Delete one.")
            return None
        home = lesson.base.name if lesson.base else ""
        spare, kept = sorted(copies, key=lambda one: (one.name.startswith(f"{ARCHIVE}/"), one.name != home))
        self._write(kept, fields)
        missing = comments_on(self._result, spare) - rewriting.counted_comments(self._result.doc(kept.name))
        doc, source = self._result.doc(kept.name), self._result.doc(spare.name)
        self._result.put(kept.name, rewriting.with_comments(doc, missing, [source]))
        self._copies[lesson] = [kept]
        self.notes.append(f"{lesson.id} has both sides' changes, in {kept.name}.")
        return spare

    def _heirs(self, lesson: Lesson) -> list[Lesson]:
        """Return the lesson that this one was merged into, the one that took in that, and so on."""
        heirs: list[Lesson] = []
        while True:
            _, ours, theirs = self.merge.fields(lesson)
            heir = self._by_id.get(str(ours.get("merged_into") or theirs.get("merged_into")))
            if heir is None or heir in heirs:
                return heirs
            heirs.append(lesson := heir)

    def _pass_on_gains(self, lesson: Lesson) -> None:
        """Give the lessons that took this one in what it gained meanwhile on the other side."""
        base, ours, theirs = self.merge.fields(lesson)
        gained = theirs if "merged_into" in ours else ours
        for heir in self._heirs(lesson) if base and "merged_into" not in gained else ():
            copy = self._copies[heir][0]
            self._write(copy, with_gains(self._result.fields(copy), base, gained))


def with_new_ids(text: str, own: str, other: str, ids: NewIds) -> str:
    """Return a merged text with new ids in the lines that one side's version has and the other's lacks."""
    written = set(map(str.strip, split_lines(own))) - set(map(str.strip, split_lines(other)))
    return "".join(renumbered(line, ids) if line.strip() in written else line for line in split_lines(text))


def _referring(entry: Node) -> list[Node]:
    own_id = entry.get("id")
    return [one for one in rewriting.scalars_in(entry) if one is not own_id]


def _mentions(entry: Node) -> set[str]:
    return {id.upper() for one in _referring(entry) for id in MENTION.findall(one.value)}


def _copies_in(result: Version, lessons: Sequence[Lesson]) -> dict[Lesson, list[Copy]]:
    """Return the entries that each lesson has in the merged store, leaving out lessons that have none."""
    by_wording: dict[tuple[str, str], list[Lesson]] = {}
    by_id: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        by_id.setdefault(lesson.id, []).append(lesson)
        for wording in {one.wording for one in (lesson.ours, lesson.theirs) if one}:
            by_wording.setdefault(wording, []).append(lesson)
    found: dict[Lesson, list[Copy]] = {lesson: [] for lesson in lessons}

    def likeness(copy: Copy, lesson: Lesson) -> tuple[bool, bool, bool]:
        known = [one for one in lesson.copies if one]
        same_id = copy.id == lesson.id or any(copy.id == one.id for one in known)
        return same_id, any(copy.name == one.name for one in known), not found[lesson]

    for copy in sorted(result.copies, key=lambda one: one.wording not in by_wording):
        reworded = (one for one in by_id.get(copy.id, ()) if not found[one])  # By hand, in a conflict.
        if fitting := by_wording.get(copy.wording) or list(reworded):
            found[max(fitting, key=partial(likeness, copy))].append(copy)
    return {lesson: copies for lesson, copies in found.items() if copies}
