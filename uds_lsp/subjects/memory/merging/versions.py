"""A store as one commit has it, and which of its entries are the same lesson as another commit's."""

import os
import re
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.entries.schema import INDEX_FILES, number_of
from uds_lsp.subjects.memory.reading.layout import layout_of
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.syntax.yaml.values import Bare, plain_value
from uds_lsp.workspace.document import Document

MENTION = compiled(r"(?<![A-Za-z0-9])MEM-[0-9]{4}-[0-9]{4,9}(?![A-Za-z0-9])", re.IGNORECASE)
RENUMBERED = "renumbered_from"
Fields = dict[str, Any]
NewIds = Mapping[str, str]  # By the old id, in upper case.


def renumbered(text: str, ids: NewIds) -> str:
    return MENTION.sub(lambda found: ids.get(found[0].upper(), found[0]), text) if ids else text


def is_lesson(node: Node) -> bool:
    """Say whether a map can be known again in another version. Other tools keep files in `.memory` too."""
    return bool(node.text_at("id") or node.text_at("insight"))


def fields_of(node: Node) -> Fields:
    """Return a map's plain values, without the keys that are null."""

    def present(value: Any) -> Any:
        if isinstance(value, dict):
            nulls = [key for key, one in value.items() if isinstance(one, Bare) and one in ("null", "~")]
            return {key: present(one) for key, one in value.items() if key not in nulls}
        return [present(one) for one in value] if isinstance(value, list) else value

    return dict(present(plain_value(node)))


class Copy(Struct, frozen=True, eq=False):
    """An entry as one version has it."""

    name: str  # Of its file, within the store.
    position: int  # Among the file's entries.
    id: str  # In upper case.
    wording: tuple[str, str]  # The day of recording, and the insight without the ids in it.
    renumbered_from: str

    @property
    def origin(self) -> str:
        """What `renumbered_from` says of this entry. It is no id, so nothing takes it for a reference."""
        return f"{self.id.removeprefix('MEM-')}/{zlib.crc32(self.wording[1].encode(errors='replace')):08x}"


class Version:
    """The files of a store, by their names within it."""

    def __init__(self, folder: str, texts: Mapping[str, str]) -> None:
        self.folder, self.texts = folder, dict(sorted(texts.items()))
        self._docs: dict[str, Document] = {}
        self._nodes: dict[str, list[Node]] = {}

    def doc(self, name: str) -> Document:
        if name not in self._docs:
            path = os.path.join(self.folder, *name.split("/"))
            self._docs[name] = Document(path, self.texts.get(name, ""), os.path.dirname(self.folder))
        return self._docs[name]

    def nodes(self, name: str) -> list[Node]:
        if name not in self._nodes:
            self._nodes[name] = [] if name.lower() in INDEX_FILES else layout_of(self.doc(name)).entries
        return self._nodes[name]

    def node(self, copy: Copy) -> Node:
        return self.nodes(copy.name)[copy.position]

    def fields(self, copy: Copy | None) -> Fields:
        return fields_of(self.node(copy)) if copy else {}

    def put(self, name: str, doc: Document) -> None:
        """Replace a file. `copies` goes on describing the entries as they were."""
        self.texts[name], self._docs[name] = doc.text, doc
        self._nodes.pop(name, None)

    def renumbered(self, ids: NewIds) -> "Version":
        """Return this version with other ids. Each entry keeps its file and its position."""
        if not ids:
            return self
        return Version(self.folder, {name: renumbered(text, ids) for name, text in self.texts.items()})

    @cached_property
    def copies(self) -> list[Copy]:
        return [
            Copy(
                name,
                position,
                node.text_at("id").upper(),
                (node.text_at("created_at"), MENTION.sub("", node.text_at("insight"))),
                node.text_at(RENUMBERED),
            )
            for name in self.texts
            for position, node in enumerate(self.nodes(name))
            if is_lesson(node)
        ]

    @property
    def ids(self) -> set[str]:
        """Every id that has been given out, as far as this version knows."""
        indexes = (self.doc(name).header for name in self.texts if name.lower() in INDEX_FILES)
        return {copy.id for copy in self.copies} | {index.text_at("last_id").upper() for index in indexes}


class Lesson(Struct, eq=False):
    """One lesson through a merge."""

    base: Copy | None
    ours: Copy | None
    theirs: Copy | None
    id: str = ""  # After the merge.

    @property
    def copies(self) -> tuple[Copy | None, Copy | None, Copy | None]:
        return self.base, self.ours, self.theirs

    @property
    def provenance(self) -> Fields:
        """The key that a newly renumbered lesson gains, by which a later merge knows it even if reworded."""
        known = [copy for copy in (self.ours, self.theirs) if copy]
        return {RENUMBERED: known[-1].origin} if known and all(one.id != self.id for one in known) else {}


_Key = Callable[[Copy], object]
# Each is a way to tell that two copies are one lesson, by a key of the first and a key of the second.
_SURELY_SAME: list[tuple[_Key, _Key]] = [
    (lambda one: (one.name, one.id, one.wording),) * 2,
    (lambda one: (one.id, one.wording),) * 2,
    (lambda one: one.origin, lambda one: one.renumbered_from),
    (lambda one: one.renumbered_from, lambda one: one.origin),
    (lambda one: one.renumbered_from,) * 2,
]
_DESCENDED: list[tuple[_Key, _Key]] = [
    *_SURELY_SAME,
    (lambda one: one.wording,) * 2,
    (lambda one: one.id and (one.name, one.id),) * 2,
    (lambda one: one.id,) * 2,
]


def _paired(first: Sequence[Copy], second: Sequence[Copy], ways: list[tuple[_Key, _Key]]) -> dict[Copy, Copy]:
    pairs: dict[Copy, Copy] = {}
    for key_of_first, key_of_second in ways:
        used, free = set(pairs.values()), dict[object, list[Copy]]()
        for copy in second:
            if copy not in used and (key := key_of_second(copy)):
                free.setdefault(key, []).append(copy)
        for copy in first:
            if copy not in pairs and (candidates := free.get(key_of_first(copy))):
                pairs[copy] = candidates.pop(0)
    return pairs


def lessons_of(base: Version, ours: Version, theirs: Version) -> list[Lesson]:
    """Return the lessons of three versions. Two of them may still want the same id."""
    to_ours, to_theirs = (_paired(base.copies, side.copies, _DESCENDED) for side in (ours, theirs))
    old = {*to_ours.values(), *to_theirs.values()}
    new_ours, new_theirs = ([copy for copy in side.copies if copy not in old] for side in (ours, theirs))
    in_both = _paired(new_ours, new_theirs, _SURELY_SAME)
    shared = set(in_both.values())
    lessons = [
        *(Lesson(copy, to_ours.get(copy), to_theirs.get(copy)) for copy in base.copies),
        *(Lesson(None, copy, in_both.get(copy)) for copy in new_ours),
        *(Lesson(None, None, copy) for copy in new_theirs if copy not in shared),
    ]
    for lesson in lessons:
        was, mine, other = lesson.copies
        follows_theirs = mine and other and (mine.id == was.id if was else not mine.renumbered_from)
        lesson.id = next(copy.id for copy in (other if follows_theirs else mine, other, was) if copy)
    return lessons


def separate(
    lessons: Sequence[Lesson], taken: Collection[str], planned: Mapping[Lesson, str] | None = None
) -> None:
    """Give a free id to each lesson that the merge brings to the id of another. Ours keep theirs.

    Two that shared an id on one branch already stay so, since nobody can tell what its mentions mean.
    """
    used, holders = {lesson.id for lesson in lessons}, dict[str, Lesson]()
    highest: dict[int, int] = {}
    for year, number in map(number_of, (*taken, *used, *(planned or {}).values())):
        highest[year] = max(number, highest.get(year, 0))
    present = [lesson for lesson in lessons if lesson.ours or lesson.theirs]
    for lesson in sorted(present, key=lambda one: not (one.ours and one.ours.id == one.id)):
        holder, year = holders.setdefault(lesson.id, lesson), number_of(lesson.id)[0]
        pairs = zip(holder.copies, lesson.copies, strict=True)
        if year and not any(one and other and one.id == other.id for one, other in pairs):
            if planned and planned[lesson] not in used:
                lesson.id = planned[lesson]
            else:
                highest[year] += 1
                lesson.id = f"MEM-{year}-{highest[year]:04}"
            used.add(lesson.id)


def new_ids(lessons: Sequence[Lesson]) -> list[dict[str, str]]:
    """Return how the ids of the base, of ours and of theirs change."""
    return [
        {copy.id: one.id for one in lessons if (copy := one.copies[side]) and copy.id not in ("", one.id)}
        for side in range(3)
    ]
