"""Wiki-links that give a path: `[[docs/SPEC-001-tea]]`, `![[../img/plan.png]]`."""

import os
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from uds_lsp.subjects.graph.names import folders_above
from uds_lsp.subjects.graph.scan import WIKI_LINK
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import is_under, relative
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import PAGE_ENDINGS
from uds_lsp.workspace.roles import Form
from uds_lsp.workspace.spelling import is_miscased


class WikiPath(Struct, frozen=True):
    span: Span
    base: str  # The folder that it counts from.
    path: str
    ending: str  # What the link leaves out of the file's name.

    def retargeted(self, doc: Document, root: str, after: Callable[[str], str]) -> list[Edit]:
        """Return the edit that keeps the link on its file, given where each path will be."""
        written, target = doc.text[self.span.start : self.span.end], after(self.path)
        if written.startswith(("./", "../")):
            text = relative(target, os.path.dirname(after(doc.path)))
            text = text if text.startswith("../") else f"./{text}"
        else:
            is_beside = self.base == os.path.dirname(doc.path) != root
            base = os.path.dirname(after(doc.path)) if is_beside else after(self.base)
            text = "/" * written.startswith("/") + relative(target, base if is_under(target, base) else root)
        text = text.removesuffix(self.ending)
        stays = target == self.path and after(doc.path) == doc.path
        return [] if stays or text == written else [Edit(self.span.start, self.span.end, text)]


def wiki_paths(doc: Document, root: str, known: Iterable[str] = ()) -> Iterator[WikiPath]:
    """Yield those that lead to a file.

    Tools count from the document, from the root or from a vault between them. Some take any file whose path
    ends as the link does, in any letter case, which is looked for among the `known` paths.
    """
    for found in WIKI_LINK.finditer(doc.text) if doc.place.form is Form.MARKDOWN else ():
        written = found[1].rstrip()
        if "/" in written and not doc.markdown.is_inert(found.start()):
            span = Span(found.start(1), found.start(1) + len(written))
            if link := next(_readings(span, written, doc.path, root, known), None):
                yield link


def _readings(span: Span, written: str, origin: str, root: str, known: Iterable[str]) -> Iterator[WikiPath]:
    above = [folder for folder in folders_above(origin) if is_under(folder, root)]
    is_relative = written.startswith(("./", "../"))
    for base in above[:1] if is_relative else reversed(above):
        for ending in (*PAGE_ENDINGS, ""):
            path = os.path.normpath(os.path.join(base, written.lstrip("/") + ending))
            if disk.isfile(path) and not is_miscased(path):
                yield WikiPath(span, base, path, ending)
    for ending in () if is_relative else (*PAGE_ENDINGS, ""):
        tail = os.sep + os.path.normpath(written.lstrip("/") + ending)
        for path in known:
            if path[-len(tail) :].lower() == tail.lower() and is_under(base := path[: -len(tail)], root):
                yield WikiPath(span, base, path, ending)
