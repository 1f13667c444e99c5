"""Keep the links to a file's headings, in that file and in others, when the headings get other words."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from msgspec.structs import replace

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.syntax.markdown.anchors import GITHUB_PREFIX, Anchor, anchors_in
from uds_lsp.syntax.text import Edit, Span, apply_edits
from uds_lsp.workspace.changes import Change, edited, keeping_meaning
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import anchor_of, words_in_links, words_of
from uds_lsp.workspace.roles import Form, Role

Renamed = Mapping[str, str]  # The new name of each anchor, by its old one in lower case.
_FROM_ANCHOR_TO_LINE_END = compiled(r"#(?<=[^\n#]#).*")


class Links(NamedTuple):
    """A rough view of a file's links."""

    words: set[str]
    anchors: str  # Every anchor, decoded, among other text.


def with_links_following(
    project: Project,
    doc: Document,
    edits: Sequence[Edit],
    former: Mapping[str, str] = {},
    quoted: Mapping[str, str] = {},
) -> Change:
    """Return the change that makes these edits, after which each link leads to the heading that it did.

    A link that would lead nowhere goes by the `former` names too, and in the edits' text by the `quoted`.
    """
    if doc.place.form is not Form.MARKDOWN:
        return edited(doc, edits)
    after, places = doc.with_edits(edits), _Places(edits)
    old, new = list(anchors_in(doc.markdown)), list(anchors_in(after.markdown))
    alive = {name.lower() for anchor in new for name in anchor.names}
    moved = renaming(_same_anchors(old, new, places, alive))
    renamed = {name: to for name, to in former.items() if name not in alive} | moved
    renamed = {name: to for name, to in renamed.items() if name != to}
    # A link in the new text that leads somewhere was written for the headings as they will be.
    in_new_text = {name: to for name, to in {**quoted, **renamed}.items() if name not in alive}
    change = edited(
        doc,
        places.joined(
            _relinked(project, after, doc.path, lambda at: in_new_text if places.is_new(at) else renamed)
        ),
    )
    title = re.compile("|".join(map(re.escape, renamed)), re.IGNORECASE)
    for other in pages_linking_to(project, doc, title) if renamed else ():
        change += keeping_meaning(edited(other, _relinked(project, other, doc.path, lambda _: renamed)))
    return change


def renaming(pairs: Iterable[tuple[Anchor, Anchor]]) -> dict[str, str]:
    """Return for each spelling of some anchors the same spelling of those that take their places."""
    renamed: dict[str, str] = {}
    # GitHub's spelling of one heading may be another tool's of an earlier one, and counts for more.
    spellings = ((at, name, new) for old, new in pairs for at, name in enumerate(old.names))
    for at, name, new in sorted(spellings, key=lambda spelling: spelling[0]):
        if name and (to := new.names[at] or new.names[0]):
            renamed.setdefault(name.lower(), to.lower())
    return renamed


class _Places:
    """Where some edits lie in the text that they give."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = sorted(edits, key=lambda edit: (edit.start, edit.end))
        self._spans: list[Span] = []
        shift = 0
        for edit in self._edits:
            self._spans.append(Span(edit.start + shift, edit.start + shift + len(edit.text)))
            shift = self._spans[-1].end - edit.end

    def of_old(self, offset: int) -> Span:
        """Return what has become of one character: itself, or all the text of the edit that replaced it."""
        at = bisect_right(self._edits, offset, key=lambda edit: edit.start) - 1
        if at >= 0 and offset < self._edits[at].end:
            return self._spans[at]
        offset += self._spans[at].end - self._edits[at].end if at >= 0 else 0
        return Span(offset, offset + 1)

    def is_new(self, offset: int) -> bool:
        return any(span.start <= offset < span.end for span in self._spans)

    def joined(self, further: list[Edit]) -> list[Edit]:
        """Return edits of the old text that also do these, which are of the new one."""
        joined, inner = [], dict[int, list[Edit]]()
        for edit in further:
            at = bisect_right(self._spans, edit.start, key=lambda span: span.start) - 1
            if self.is_new(edit.start):
                inner.setdefault(at, []).append(_shifted(edit, -self._spans[at].start))
            else:
                joined.append(_shifted(edit, self._edits[at].end - self._spans[at].end if at >= 0 else 0))
        own = (
            replace(one, text=apply_edits(one.text, inner.get(at, ()))) for at, one in enumerate(self._edits)
        )
        return [*own, *joined]


def _shifted(edit: Edit, by: int) -> Edit:
    return Edit(edit.start + by, edit.end + by, edit.text)


def _same_anchors(
    old: list[Anchor], new: list[Anchor], places: _Places, alive: set[str]
) -> Iterator[tuple[Anchor, Anchor]]:
    """Yield each anchor with what it has become. An id that a new text drops is taken over by its heading."""
    headings = [one for one in new if one.title]
    for anchor in old:
        if not anchor.title and anchor.names[0].lower() in alive:
            yield anchor, anchor
            continue
        place = places.of_old(anchor.span.start)
        at = bisect_left(headings, place.start, key=lambda one: one.span.start)
        if at < len(headings) and headings[at].span.start < place.end:
            yield anchor, headings[at]


def _relinked(project: Project, doc: Document, target: str, names_at: Callable[[int], Renamed]) -> list[Edit]:
    """Return the edits that give a document's links to a file their new anchors."""
    edits = []
    for span in dict.fromkeys(anchors_into(project, doc, target)):
        written = doc.text[span.start : span.end]
        prefix = GITHUB_PREFIX * written.startswith(GITHUB_PREFIX)
        if name := names_at(span.start).get(unquote(written.removeprefix(prefix)).lower()):
            is_encoded = "%" in written or re.search(r"""[\s()<>"']""", name)
            edits.append(Edit(span.start, span.end, prefix + (quote(name) if is_encoded else name)))
    return edits


def links_of(doc: Document) -> Links | None:
    """Return a rough view of a file's links, or None if it has none."""
    words = words_in_links(doc)
    return Links(words, unquote("\n".join(_FROM_ANCHOR_TO_LINE_END.findall(doc.text)))) if words else None


def pages_linking_to(
    project: Project,
    doc: Document,
    title: re.Pattern[str],
    view: Callable[[Document], Links | None] = links_of,
) -> Iterator[Document]:
    """Yield the other Markdown files whose links hold a heading's title and may lead to this file."""
    workspace, (folder, name) = project.workspace, os.path.split(doc.path)
    # A link may leave out a page's ending, and a link to a folder leads to its README.
    names = [words_of(one) for one in (name, os.path.splitext(name)[0], os.path.basename(folder), ".", "..")]
    for path, file in project.files.items():
        if file.place.form is Form.MARKDOWN and file.place.role is not Role.INSTALLED and path != doc.path:
            links = workspace.derived(path, view, file.signature)
            named = links and any(words <= links.words for words in names) and title.search(links.anchors)
            if named and workspace.owns(path):
                yield workspace.read(path)


def anchors_into(project: Project, doc: Document, target: str) -> Iterator[Span]:
    """Yield where a document writes the anchors of its links to a file."""
    for link in doc.markdown.links:
        anchor = anchor_of(doc, link, project.root) if link.kind != "reference" else None
        if anchor and anchor[1] == target:
            yield anchor[0]
