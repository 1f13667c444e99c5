"""The edits of a rename in one file."""

import os
import re
from collections.abc import Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Mention, Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.rename.addresses import in_longer_name, names_no_document, names_what_stays
from uds_lsp.subjects.graph.rename.labels import with_matching_labels
from uds_lsp.subjects.graph.rename.spelling import pattern_of, renumbered, respelled
from uds_lsp.subjects.graph.scan import WIKI_LINK
from uds_lsp.syntax.source import source_of
from uds_lsp.syntax.text import Edit, Span, covers
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import file_link, file_of_page
from uds_lsp.workspace.roles import Form

# The number in `10. Title`, `0010 Title`, `#10` and `Decision 10`, but not in `10 reasons`.
_NUMBER = compiled(
    r"[*_`\[]*(?:(?:#|(?i:decision|record) #?)(\d{1,6}+)(?!\w|\.\d)"
    r"|(0\d{1,5}+(?!\w)|\d{1,6}+(?=[.:)](?!\d)|[*_`\]]*(?:\Z| [-–—]))))"
)


class Renaming:
    """One rename: of what, to what, and which files move with it."""

    def __init__(self, project: Project, node: Node, new: str, own: list[str], *, move_files: bool) -> None:
        """Work out what moves among `own`: the document, its companions and their translations."""
        self.project, self.graph = project, Graph.of(project)
        self.node, self.new, self.own = node, new, own
        self._spelling = re.compile(f"(?i)(?<![a-z0-9]){pattern_of(node.id)}")
        renamed = {path: self._renamed(path) for path in own if move_files}
        self.moved = {path: target for path, target in renamed.items() if target != path}
        self._staying = {ids.stem_of(path) for path in own if path not in self.moved} - {node.id}
        self.file_names = self._file_names()

    def _renamed(self, path: str) -> str:
        folder, name = os.path.split(path)
        if self.node.origin is Origin.RECORD:
            return os.path.join(folder, re.sub(r"^\d+", ids.split(self.new)[1], name))
        found = self._spelling.match(name) if self.node.origin is not Origin.MEMORY else None
        return os.path.join(folder, self._edit(found).text + name[found.end() :]) if found else path

    def _file_names(self) -> dict[str, str]:
        """Return the old and new names that the index does not take for mentions, as `0010-dns.md`.

        A name that a file keeps too is left out, since nobody can tell which file it means.
        """
        names = {
            os.path.basename(old): os.path.basename(new)
            for old, new in self.moved.items()
            if not ids.leading(os.path.basename(old)).isupper()
        }
        others = self.project.files.keys() - self.moved.keys() if names else ()
        kept = set(map(os.path.basename, others))
        names = {old: new for old, new in names.items() if old not in kept}
        return names | {
            ids.stem_of(old): ids.stem_of(new) for old, new in names.items() if re.search(r"\d-\w", old)
        }

    def edits(self, doc: Document, mentions: list[Mention], taken: list[Span]) -> list[Edit]:
        """Return a file's edits. None touches the spans that are `taken` by those that follow the move."""
        found = [*self._mentions(doc, mentions), *self._declarations(doc)]
        addresses: list[Span] = []
        if doc.place.form is Form.MARKDOWN:
            # A destination changes only as its target moves, and an anchor only with its heading.
            anchors = WIKI_LINK.finditer(doc.text) if self._has_wiki_anchor(doc) else ()
            addresses = sorted(
                [*doc.markdown.link_targets(), *(Span(*one.span(2)) for one in anchors if one[2])]
            )
            found += self._link_texts(doc)
        found += self._paths(doc)
        edits: list[Edit] = []
        for edit in sorted(found, key=lambda edit: edit.start):
            is_free = not (edits and edit.start < edits[-1].end) and not covers(taken, edit.start)
            if is_free and not covers(addresses, edit.start) and doc.text[edit.start : edit.end] != edit.text:
                edits.append(edit)
        return with_matching_labels(doc, edits)

    def _has_wiki_anchor(self, doc: Document) -> bool:
        facts = self.graph.files.get(doc.path)
        return facts is not None and "#" in facts.linked.split("/")

    def _edit(self, found: re.Match[str]) -> Edit:
        return Edit(*found.span(), respelled(found[0], self.node.id, self.new))

    def _mentions(self, doc: Document, mentions: list[Mention]) -> Iterator[Edit]:
        for mention in mentions:
            start = mention.start
            if mention.name in self._staying:
                continue
            if found := self._spelling.match(doc.text, start):
                # A relation follows even through a path that leads nowhere, or its edge would be lost.
                if mention.field:
                    stays = names_no_document(doc, start)
                else:
                    stays = in_longer_name(self.graph, doc, start) or names_what_stays(doc, start, self.moved)
                if not stays:
                    yield self._edit(found)
            elif mention.field and self.node.id.startswith(f"{mention.name}-") and ids.is_id(mention.name):
                yield Edit(start, mention.end, self.new)  # `[[CHG-0812]]` for `CHG-0812-Search`.

    def _declarations(self, doc: Document) -> Iterator[Edit]:
        """Yield edits to what a scan for ids does not see: an id of any shape, and `# 7. Title`."""
        if doc.path not in self.own:
            return
        for node in self.graph.family(self.node):
            if node.path == doc.path and (
                found := self._spelling.match(doc.text, node.span.start, node.span.end)
            ):
                yield self._edit(found)
        if doc.place.form is Form.MARKDOWN and (title := next(doc.markdown.headings(), None)):
            found = self._spelling.match(doc.text, title.text_start)
            if found and "-" in self.node.id:  # An id of one word may be the title's first word by chance.
                yield self._edit(found)
            elif self.node.kind == ids.DECISION:
                yield from self._number(doc, Span(title.text_start, title.text_start + len(title.text)))

    def _link_texts(self, doc: Document) -> Iterator[Edit]:
        """Yield edits to the text of each link to the document, where the id may have any spelling."""
        for link in doc.markdown.links if ids.is_id(self.node.id) else ():
            target = file_link(doc, link, self.project.root)
            if link.text and target and file_of_page(target.path) in self.own:
                for found in self._spelling.finditer(doc.text, link.text.start, link.text.end):
                    is_whole = not in_longer_name(self.graph, doc, found.start())
                    if is_whole and not names_what_stays(doc, found.start(), self.moved):
                        yield self._edit(found)
                yield from self._number(doc, link.text)

    def _number(self, doc: Document, span: Span) -> Iterator[Edit]:
        found = _NUMBER.match(doc.text, span.start, span.end) if ids.is_id(self.node.id) else None
        if found and int(digits := found[1] or found[2]) == int(ids.split(self.node.id)[1]):
            yield Edit(found.end() - len(digits), found.end(), renumbered(digits, self.node.id, self.new))

    def _paths(self, doc: Document) -> Iterator[Edit]:
        """Yield edits to the names of moving files in prose, in comments and in a site's settings."""
        for old, new in self.file_names.items():
            pattern = rf"(?<![\w.-]){re.escape(old)}(?![\w-])"
            for found in re.finditer(pattern, doc.text, re.ASCII) if old in doc.text else ():
                if not _is_code(doc, found.start()) and not names_what_stays(doc, found.start(), self.moved):
                    yield Edit(*found.span(), new)


def _is_code(doc: Document, offset: int) -> bool:
    """Say whether this is a program's text, where a path may count from any folder that it runs in."""
    if doc.place.form is Form.CODE:
        return not source_of(doc.path, doc.text).in_comment(offset)
    return doc.place.form is Form.MARKDOWN and doc.markdown.in_fence(offset)
