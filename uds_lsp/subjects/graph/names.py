"""Who declares and who mentions each name. An update touches only the names in that one file."""

import os
import re
from collections import Counter, OrderedDict
from collections.abc import Iterator, MutableMapping
from typing import Self

from msgspec.structs import replace

from uds_lsp.base.turns import checkpoint
from uds_lsp.index.table import Table
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import COPIES, GraphFacts, Mention, Node, Origin
from uds_lsp.subjects.graph.overlay import Overlay
from uds_lsp.workspace.files import Workspace

_RECORD_FOLDERS = ("adr", "adrs", "decisions")
_SLICE = 200  # Files whose mentions are filed in about two milliseconds.
_TEACHES = (Origin.FRONTMATTER, Origin.HEADER, Origin.MEMORY)


class Names(Table[GraphFacts]):
    kind = GraphFacts
    late_roles = COPIES

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.files: MutableMapping[str, GraphFacts] = {}
        self.nodes: MutableMapping[str, list[Node]] = {}  # By path.
        self.declared: MutableMapping[str, list[Node]] = {}  # By key.
        self._mentioned: dict[str, dict[str, list[Mention]]] = {}  # By key, then path.
        # Files whose mentions are not in there yet. Filing them is most of the work of building this table,
        # and many questions never ask who mentions a name. None once all are filed.
        self._unfiled: OrderedDict[str, None] | None = OrderedDict()
        self.replacing: dict[str, set[str]] = {}  # Who names a key under `supersedes` or `superseded_by`.
        self.salvaged: dict[str, tuple[str, ...]] = {}  # The keys in each file that is not UTF-8.
        self._kinds: dict[str, str] = {**ids.KINDS, **workspace.settings.prefixes}
        self._taught: Counter[str] = Counter()
        # Files whose id depends on a prefix being in use, or on an `.adr-dir` that names a folder.
        self._waiting: MutableMapping[str, set[str]] = {}
        self._record_folders: dict[str, str] = {}  # By the path of the `.adr-dir`.
        self._named_folders: Counter[str] = Counter()
        self._members: MutableMapping[str, dict[str, int]] = {}  # By a spec's folder, each file's rank.
        self._present: Counter[str] = Counter()  # Keys with a document, by prefix.
        self._missing: dict[str, set[str]] = {}  # Keys that are only mentioned, by prefix.

    @property
    def mentioned(self) -> dict[str, dict[str, list[Mention]]]:
        """Every mention, by key and then by path."""
        self.complete()
        return self.mentioned_in_originals

    @property
    def mentioned_in_originals(self) -> dict[str, dict[str, list[Mention]]]:
        """As `mentioned`, but perhaps without those in variants and installed copies."""
        while self._unfiled is not None and self._file_some():
            checkpoint()
        return self._mentioned

    def work_ahead(self) -> bool:
        self.complete()
        return self._file_some()

    def _file_some(self) -> bool:
        unfiled = self._unfiled or OrderedDict()
        for _ in range(min(_SLICE, len(unfiled))):
            path, _ = unfiled.popitem(last=False)
            self._update_mentions(path, {}, self.files[path].mentions)
        if not unfiled:
            self._unfiled = None
        return bool(unfiled)

    def mentions_under(self, key: str, path: str) -> list[Mention]:
        """Return one file's mentions of a key."""
        facts = self.files.get(path)
        return facts.mentions.get(key, []) if facts else []

    def is_prefix(self, prefix: str) -> bool:
        if prefix in self._kinds or self._taught[prefix] > 0:
            return True
        return "-" in prefix and self.is_prefix(prefix.partition("-")[0])

    def kind_of(self, id: str) -> str:
        prefix = ids.prefix(id)
        kind = self._kinds.get(prefix.partition("-")[0]) or ids.standard_kind(prefix)
        return kind or (ids.MEMORY if prefix == "MEM" else ids.DOCUMENT)

    def head_of(self, folder: str) -> str:
        """Return the file that stands for a spec's folder, or "" if the folder is no spec."""
        ranked = ((rank, path) for path, rank in self._members.get(folder, {}).items() if rank)
        return min(ranked, default=(0, ""))[1]

    def folder_of(self, node: Node) -> str:
        """Return the folder that a document stands for, or ""."""
        facts = self.files.get(node.path)
        return facts.folder if facts and facts.rank and self.head_of(facts.folder) == node.path else ""

    def parts_of(self, node: Node) -> list[str]:
        """Return the other files in a spec's folder, but for those that have an id of their own."""
        return sorted(path for path in self._members.get(self.folder_of(node), ()) if path not in self.nodes)

    def with_nodes(self, changes: dict[str, GraphFacts | None]) -> tuple[Self, set[str]]:
        """Return a view in which these files declare other nodes, and the files that start or cease to.

        The view resolves names, but has no mentions.
        """
        trial = type(self)(self.workspace)
        trial.nodes = nodes = Overlay(self.nodes)
        trial.files, trial.declared = Overlay(self.files), Overlay(self.declared, list.copy)
        trial._waiting = Overlay(self._waiting, set.copy)
        trial._members = Overlay(self._members, dict.copy)
        trial._taught, trial._named_folders = self._taught.copy(), self._named_folders.copy()
        for path, facts in changes.items():
            checkpoint()
            if old := trial.files.get(path):
                trial.files[path] = replace(old, mentions={})
                trial._replace(path, None)  # Or the nodes that it shares with this table would be moved.
            trial._replace(path, facts and replace(facts, mentions={}))
        return trial, nodes.added_or_removed()

    def _replace(self, path: str, facts: GraphFacts | None) -> bool:
        """Say whether a node or a prefix came, went or reads differently."""
        old = self.files.pop(path, None)
        for key in old.replacing if old else ():
            self.replacing.get(key, set()).discard(path)
            if not self.replacing.get(key):
                self.replacing.pop(key, None)
        for key in facts.replacing if facts else ():
            self.replacing.setdefault(key, set()).add(path)
        self.salvaged.pop(path, None)
        if facts:
            self.files[path] = facts
            if facts.salvaged:
                self.salvaged[path] = facts.salvaged
        if self._unfiled is None or (old and path not in self._unfiled):
            self._update_mentions(path, old.mentions if old else {}, facts.mentions if facts else {})
        elif facts:
            self._unfiled[path] = None
        else:
            self._unfiled.pop(path, None)
        flipped = self._learn(path, old, -1) ^ self._learn(path, facts, +1)
        affected = {prefix.partition("-")[0] for prefix in flipped}
        folders = []
        if folder := self._record_folders.pop(path, None):
            folders.append(folder)
            self._named_folders[folder] -= 1
        if facts and facts.records_folder:
            folder = os.path.normpath(os.path.join(os.path.dirname(path), facts.records_folder))
            folders.append(folder)
            self._record_folders[path] = folder
            self._named_folders[folder] += 1
        for folder in folders:
            for other in self._waiting.get(folder, ()):
                self._declare(other)
        changed = False
        for member in self._update_members(path, old, facts):
            changed |= self._declare(member)
        changed |= self._declare(path)
        for condition in affected:
            for other in self._waiting.get(condition, ()):
                self._declare(other)
        return changed or bool(affected or folders)

    def _update_members(self, path: str, old: GraphFacts | None, new: GraphFacts | None) -> set[str]:
        """Note a file's place in a spec's folder, and return the others if it heads or headed that."""
        folder = (new and new.folder) or (old and old.folder)
        if not folder:
            return set()
        before = self.head_of(folder)
        members = self._members.setdefault(folder, {})
        members.pop(path, None)
        if new and new.folder:
            members[path] = new.rank
        elif not members:
            del self._members[folder]
        return members.keys() - {path} if path in (before, self.head_of(folder)) else set()

    def _update_mentions(
        self, path: str, old: dict[str, list[Mention]], new: dict[str, list[Mention]]
    ) -> None:
        mentioned = self._mentioned
        for key in old.keys() - new.keys() if old else ():
            del mentioned[key][path]
            if not mentioned[key]:
                del mentioned[key]
                self._recount(key)
        for key, mentions in new.items():
            if paths := mentioned.get(key):
                paths[path] = mentions
            else:
                mentioned[key] = {path: mentions}
                self._recount(key)

    def _recount(self, key: str) -> None:
        if key in self._mentioned and key not in self.declared and key[0] != " ":
            self._missing.setdefault(ids.prefix(key), set()).add(key)
        elif self._missing and (prefix := ids.prefix(key)) in self._missing:
            self._missing[prefix].discard(key)
            if not self._missing[prefix]:
                del self._missing[prefix]

    def _learn(self, path: str, facts: GraphFacts | None, step: int) -> set[str]:
        """Count a file's prefixes in or out, and return those that thereby come into use or go out of it."""
        flipped = set()
        for node in (*facts.candidates, *facts.nodes) if facts else ():
            if node.origin in _TEACHES or _names_its_kind(node):
                prefix = ids.prefix(node.id)
                if node.keys[0][0] != " " and node.id.startswith(prefix):
                    self._taught[prefix] += step
                    if self._taught[prefix] == max(step, 0):
                        flipped.add(prefix)
                    if not self._taught[prefix]:
                        del self._taught[prefix]
            elif node.origin in (Origin.NAME, Origin.HEADING, Origin.RECORD):
                is_record = node.origin is Origin.RECORD
                for condition in folders_above(path) if is_record else [node.id.partition("-")[0].upper()]:
                    waiting = self._waiting.setdefault(condition, set())
                    (waiting.add if step > 0 else waiting.discard)(path)
                    if not waiting:
                        del self._waiting[condition]
        return flipped

    def _declare(self, path: str) -> bool:
        old, new = self.nodes.get(path, []), self._nodes_in(path)
        if len(old) == len(new) and list(map(_reading, old)) == list(map(_reading, new)):
            for kept, fresh in zip(old, new, strict=True):  # Most edits only move them.
                kept.span, kept.extent = fresh.span, fresh.extent
            return False
        self.nodes.pop(path, None)
        if new:
            self.nodes[path] = new
        for node in old:
            for key in node.keys:
                self.declared[key].remove(node)
                if not self.declared[key]:
                    del self.declared[key]
                    self._present[ids.prefix(key)] -= 1
                    self._recount(key)
        for node in new:
            for key in node.keys:
                if key in self.declared:
                    self.declared[key].append(node)
                else:
                    self.declared[key] = [node]
                    self._present[ids.prefix(key)] += 1
                    self._recount(key)
        return True

    def _nodes_in(self, path: str) -> list[Node]:
        facts = self.files.get(path)
        if facts is None:
            return []
        head = self.head_of(facts.folder) if facts.candidates and facts.folder else ""
        for node in facts.candidates:
            if head not in ("", path) and _repeats(node, self.files[head]):
                return []
            if node.origin is Origin.RECORD:
                if self._holds_records(os.path.dirname(path)):
                    return [replace(node, kind=ids.DECISION)]
            elif node.origin is Origin.FOLDER:
                if head == path:
                    return [replace(node)]
            elif node.origin not in (Origin.NAME, Origin.HEADING) or self.is_prefix(ids.prefix(node.id)):
                return [replace(node, kind=node.kind or self.kind_of(node.id))]
        return [self.placed(node) if node.origin is Origin.CODE else replace(node) for node in facts.nodes]

    def placed(self, code: Node) -> Node:
        """Return a code node with its full id: `path` or `path:Class.method`."""
        path = self.workspace.relative(code.path)
        return replace(code, id=f"{path}:{code.id}" if code.id else path)

    def _holds_records(self, folder: str) -> bool:
        # MADR sorts records into categories, one folder down.
        names = folder.removeprefix(self.workspace.base_of(folder + os.sep)).lower().split(os.sep)[-2:]
        return any(name in _RECORD_FOLDERS for name in names) or any(
            self._named_folders[top] for top in (folder, *folders_above(folder))
        )


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders that hold a path, the nearest first."""
    while (folder := os.path.dirname(path)) != path:
        yield (path := folder)


def _repeats(node: Node, head: GraphFacts) -> bool:
    """Say whether a file in a spec's folder only repeats the spec's id, as a plan's title does."""
    is_written = node.origin in (Origin.FRONTMATTER, Origin.HEADING, Origin.HEADER)
    return is_written and any(node.keys[0] == own.keys[0] for own in head.candidates)


def _names_its_kind(node: Node) -> bool:
    """Say whether an id is like `ACME-ADR-0001`. `REPORT-DEC-2024` is not: it lacks the leading zero."""
    if node.origin not in (Origin.NAME, Origin.HEADING) or node.id.count("-") < 2:
        return False
    prefix = ids.prefix(node.id)
    return "-" in prefix and (prefix.endswith("ADR") or re.search(r"-0\d\d+$", node.id) is not None)


def _reading(node: Node) -> tuple[object, ...]:
    return node.id, node.title, node.status, node.confidence, node.kind, node.origin, node.keys
