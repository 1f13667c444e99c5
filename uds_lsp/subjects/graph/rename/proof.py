"""Try a rename before it is offered: the graph must keep its shape, and every link its target."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import accumulate
from urllib.parse import unquote

from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.base.turns import checkpoint
from uds_lsp.base.wording import shorten
from uds_lsp.index.subject import imported
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import GraphFacts, Mention, Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.moves import Moves
from uds_lsp.subjects.graph.rename.anchors import may_link_to_anchors
from uds_lsp.subjects.graph.rename.edits import Renaming
from uds_lsp.syntax.markdown import Link
from uds_lsp.syntax.markdown.anchors import anchor_names
from uds_lsp.syntax.text import without_lone_cr
from uds_lsp.workspace.changes import Change, FileChange
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import anchor_of, file_link
from uds_lsp.workspace.roles import Form

_Identity = tuple[str, str]  # A node's path and the key of its id.


def prove(renaming: Renaming, change: Change, with_new_anchors: Collection[str]) -> None:
    """Raise an error that names the first place where the project would not mean the same afterwards."""
    trial = _Trial(renaming, change)
    trial.check_nodes()
    trial.check_edges()
    trial.check_links(with_new_anchors)


class _Trial:
    """The edited files are read again, beside the index and not into it, so the job can pause anywhere."""

    def __init__(self, renaming: Renaming, change: Change) -> None:
        self._renaming, self._project, self._old = renaming, renaming.project, renaming.graph
        self._files = {file.path: file for file in change}
        self._moves = Moves(renaming.moved)
        self._family = self._old.family(renaming.node)
        self._twins = [self._identity(twin) for twin in self._old.twins(renaming.node)]
        self._documents = {file.path: self._after(file.path) for file in change if not self._is_plain(file)}
        self._facts = {path: self._read(doc) for path, doc in self._documents.items()}
        gone: dict[str, GraphFacts | None] = dict.fromkeys(self._facts)
        arrived = {self._path(path): one for path, one in self._facts.items()}
        self._new, self._gaining_or_losing = self._old.with_nodes(gone | arrived)
        self._anchors: dict[tuple[str, bool], set[str]] = {}

    def _is_plain(self, file: FileChange) -> bool:
        """Say whether a file's edits only put one id for another in relations, and it has no link.

        It then reads as before but for those names, which spares a hub's thousands of files a second parse.
        """
        facts, text = self._old.files.get(file.path), file.before or ""
        if facts is None or facts.linked or file.path in self._renaming.own or "]:" in text:
            return False
        named = facts.mentions.get(self._renaming.node.keys[0], ())
        spans = {(one.start, one.end) for one in named if one.field and ids.is_id(text[one.start : one.end])}
        return all((edit.start, edit.end) in spans and ids.is_id(edit.text) for edit in file.edits)

    def _path(self, path: str) -> str:
        return self._renaming.moved.get(path, path)

    def _after(self, path: str) -> Document:
        if path not in self._files:
            return self._project.workspace.read(path)
        return self._project.workspace.with_text(self._path(path), self._files[path].after)

    def _read(self, doc: Document) -> GraphFacts | None:
        checkpoint()
        reader = self._project.subjects.readers[doc.place.role].get(GraphFacts)
        facts: GraphFacts | None = imported(reader.function)(doc) if reader else None
        return facts

    def _refusal(self, path: str, text: str, offset: int, harm: str) -> UserError:
        line = without_lone_cr(text).count("\n", 0, offset) + 1
        place = f"{self._project.workspace.relative(path)}:{line}"
        return UserError(f"Nothing was renamed, because at {place} {harm}.")

    # The graph

    def _identity(self, node: Node) -> _Identity:
        return node.path, ids.key(node.id)

    def _expected(self, node: Node) -> _Identity:
        """Return the identity that a node of the old graph must have in the new one."""
        renamed = self._renaming.node
        is_renamed = node in self._family or (node.stub and renamed.stub and node.keys == renamed.keys)
        return self._path(node.path), ids.key(self._renaming.new if is_renamed else node.id)

    def check_nodes(self) -> None:
        old, new, renamed = self._old.nodes, self._new.nodes, self._renaming.node
        if self._old.is_artifact(renamed) and not self._old.is_artifact(
            replace(renamed, id=self._renaming.new)
        ):
            harm = "an id that is not in upper case would be taken for the slug of a site's page"
            raise self._refusal(
                renamed.path, self._files[renamed.path].before or "", renamed.span.start, harm
            )
        # A prefix that comes into use or goes out of it also affects files that are not edited.
        differing = self._gaining_or_losing - set(self._renaming.moved.values())
        for path in sorted({*self._facts, *differing}):
            before, after = old.get(path, []), new.get(self._path(path), [])
            expected, found = list(map(self._expected, before)), list(map(self._identity, after))
            if expected != found:
                kept = set(found)
                lost = next((node for node in before if self._expected(node) not in kept), None)
                if lost in self._family:
                    harm = f"the file would not declare {self._renaming.new}"
                else:
                    harm = f"{shorten(lost.id)} would be lost" if lost else "a new artifact would appear"
                text = self._project.workspace.read(path).text
                raise self._refusal(path, text, lost.span.start if lost else 0, harm)

    def check_edges(self) -> None:
        for path, facts in self._facts.items():
            old = self._old.files.get(path)
            self._compare(path, old.relations() if old else [], facts.relations() if facts else [])
        renamed = (node for path in self._renaming.own for node in self._new.nodes.get(self._path(path), ()))
        keys = {key for node in (*self._family, *renamed) if node.extent is None for key in node.keys}
        for key in sorted({*keys, *self._renaming.node.keys, ids.key(self._renaming.new)}):
            for path, mentions in self._old.mentioned.get(key, {}).items():
                if path not in self._facts:
                    before = [mention for mention in mentions if mention.field]
                    names = (
                        {edit.start: edit.text for edit in self._files[path].edits}
                        if path in self._files
                        else {}
                    )
                    self._compare(
                        path, before, [replace(one, name=names.get(one.start, one.name)) for one in before]
                    )

    def _compare(self, path: str, before: list[Mention], after: list[Mention]) -> None:
        checkpoint()
        found = Counter(
            (one.field, one.owner, self._identity(target))
            for one, target in _targets(self._new, self._path(path), after)
        )
        for mention, target in _targets(self._old, path, before):
            # Of a duplicate, the other files keep the old id, which then means the other document.
            twins = self._twins if target is self._renaming.node else []
            edges = [(mention.field, mention.owner, one) for one in (self._expected(target), *twins)]
            if edge := next((edge for edge in edges if found[edge] > 0), None):
                found[edge] -= 1
            elif not target.stub or path in self._old.nodes:
                name = shorten(mention.name)
                if target.stub and target.keys[0] == ids.key(self._renaming.new):
                    harm = f"{name} already stands for a document that is yet to be written"
                else:
                    harm = f"{name} would no longer lead to the same document"
                raise self._refusal(path, self._project.workspace.read(path).text, mention.start, harm)
        for mention, target in (
            _targets(self._new, self._path(path), after) if path in self._old.nodes else ()
        ):
            if found[mention.field, mention.owner, self._identity(target)] > 0:
                harm = f"{shorten(mention.name)} would make a new edge"
                raise self._refusal(path, self._after(path).text, mention.start, harm)

    # Links

    def check_links(self, with_new_anchors: Collection[str]) -> None:
        linking = may_link_to_anchors(self._project, [*self._renaming.moved, *with_new_anchors])
        for path in sorted({*self._documents, *linking}):
            doc = self._project.workspace.read(path)
            if doc.place.form is not Form.MARKDOWN or not doc.markdown.links:
                continue
            after = self._documents.get(path) or self._after(path)
            edits = sorted(self._files[path].edits, key=lambda edit: edit.end) if path in self._files else []
            ends = [edit.end for edit in edits]
            shifts = [0, *accumulate(len(edit.text) - edit.end + edit.start for edit in edits)]
            now: dict[int, list[Link]] = {}
            for link in after.markdown.links:
                now.setdefault(link.span.start, []).append(link)
            for link in doc.markdown.links:
                there = now.get(link.span.start + shifts[bisect_right(ends, link.span.start)])
                if not there or not self._leads_alike(doc, link, after, there.pop(0)):
                    raise self._refusal(
                        path, doc.text, link.span.start, f"the link to {shorten(link.url)} would break"
                    )

    def _leads_alike(self, doc: Document, link: Link, after: Document, new: Link) -> bool:
        root = self._project.root
        was, now = file_link(doc, link, root), file_link(after, new, root)
        if was and not self._moves.exists(was.path):
            return True
        if (was and self._moves.after(was.path)) != (now and now.path):
            return False
        anchor = anchor_of(doc, link, root)
        if anchor is None:
            return was is not None or link.url == new.url
        path = anchor[1]
        if path not in self._files or not self._has_anchor(path, link, after=False):
            return True
        return self._has_anchor(path, new, after=True)

    def _has_anchor(self, path: str, link: Link, *, after: bool) -> bool:
        if (path, after) not in self._anchors:
            doc = self._after(path) if after else self._project.workspace.read(path)
            found = anchor_names(doc.markdown) if doc.place.form is Form.MARKDOWN else []
            self._anchors[path, after] = {anchor.lower() for anchor in found}
        return unquote(link.url.partition("#")[2]).lower() in self._anchors[path, after]


def _targets(graph: Graph, path: str, mentions: list[Mention]) -> Iterator[tuple[Mention, Node]]:
    for mention in mentions:
        if target := graph.target(path, mention):
            yield mention, target
