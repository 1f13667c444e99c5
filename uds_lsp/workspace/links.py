"""Markdown links to files of the project."""

import os
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.markdown import Link
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

PAGE_ENDINGS = (".md", ".mdx", ".markdown")  # Which a link may leave out.
FOLDER_PAGES = ("README.md", "readme.md", "Readme.md", "index.md")
_ELSEWHERE = compiled(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_WRITTEN_PATH = compiled(r"(?:&#\w+;|\\[^#?]|[^#?\\])*+")
_WORD = compiled(r"""[^\s/\\()\[\]<>#?"',:]+""")


class FileLink(Struct, frozen=True):
    span: Span  # The path as written, without its anchor.
    path: str
    top: str  # The folder that a path starting with `/` counts from, or "".
    link: Link


def local_path(url: str) -> str:
    """Return the path in a link's URL, or "" for a web address or an anchor alone."""
    return "" if _ELSEWHERE.match(url) else unquote(url.partition("#")[0].partition("?")[0])


def links(doc: Document, root: str) -> Iterator[FileLink]:
    """Yield each place where a document writes a link's path. A reference's is in its definition."""
    for link in doc.markdown.links if doc.place.form is Form.MARKDOWN else ():
        if link.kind != "reference" and (found := file_link(doc, link, root)):
            yield found


def file_link(doc: Document, link: Link, root: str) -> FileLink | None:
    """Return the file or folder that a link leads to, or None if it names no path."""
    path = local_path(link.url)
    written = _WRITTEN_PATH.match(doc.text, link.destination.start, link.destination.end)
    if not path or not written or not written[0]:
        return None
    top = root if path.startswith("/") else ""
    target = os.path.normpath(os.path.join(top or os.path.dirname(doc.path), path.lstrip("/")))
    return FileLink(Span(*written.span()), target, top, link)


def file_of_page(path: str) -> str:
    """Return the path itself if something is there, and else the Markdown file that it could be made from."""
    pages = (path.removesuffix(".html") + ending for ending in PAGE_ENDINGS)
    return next(filter(disk.lexists, (path, *pages)), path)


def page_at(path: str) -> str:
    """Return the file that a link to a path shows, which for a folder is its README or index."""
    pages = (os.path.join(path, name) for name in (FOLDER_PAGES if disk.isdir(path) else ()))
    return next(filter(disk.isfile, pages), None) or file_of_page(path)


def anchor_of(doc: Document, link: Link, root: str) -> tuple[Span, str] | None:
    """Return where a link's anchor is written and the file that should have it, or None if it has none."""
    target = file_link(doc, link, root)
    mark = doc.text.find("#", target.span.end if target else link.destination.start, link.destination.end)
    if mark < 0 or not (target or mark == link.destination.start):
        return None
    return Span(mark + 1, link.destination.end), page_at(target.path) if target else doc.path


def words_in_links(doc: Document) -> set[str]:
    """Return, with no parse, a set that holds the `words_of` every name in the paths of a file's links."""
    written = "/".join(doc.markdown.possible_destinations())
    if "\\" in written or "&" in written:
        from html import unescape

        written += "/" + unescape(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", written))
    return words_of(unquote(written)) if written else set()


def words_of(name: str) -> set[str]:
    """Return a file's name in lower case, cut at each character that could also end a link."""
    return set(_WORD.findall(name.lower()))


def retargeted(doc: Document, link: FileLink, folder: str, target: str) -> list[Edit]:
    """Return the edit that makes a link lead from `folder` to `target`.

    The parts of the path that stay the same keep their spelling.
    """
    written, meant = doc.text[link.span.start : link.span.end], local_path(link.link.url)
    if os.path.normpath(os.path.join(link.top or folder, meant.lstrip("/"))) == target:
        return []
    alike = written.count("/") == meant.count("/")
    spellings = dict(zip(meant.split("/"), written.split("/"), strict=True)) if alike else {}
    if link.link.kind == "html":
        unsafe = r"""[\s#?%<>:\\|"'`=,&]"""
    elif doc.text[link.span.start - 1] == "<":
        unsafe = r"[#?%<>:\\|]|&(?=\w+;)"
    else:
        unsafe = r"[\s()#?%<>:\\|]|&(?=\w+;)"

    def spelled(part: str) -> str:
        if part in spellings:
            return spellings[part]
        if re.search(r"%[89A-Fa-f]", written):
            return quote(part)
        return re.sub(unsafe, lambda found: quote(found[0]), part)

    parts = relative(target, link.top or folder).split("/")
    old = written.rstrip("/").split("/")
    stays = os.path.dirname(target) == os.path.dirname(link.path) and folder == os.path.dirname(doc.path)
    if stays and alike and old[-1] not in (".", ".."):
        text = "/".join([*old[:-1], spelled(parts[-1])])  # Only the name changes.
    else:
        lead = "/" if link.top else "./" if old[0] == "." and parts[0] != ".." else ""
        text = lead + "/".join(map(spelled, parts))
    return [Edit(link.span.start, link.span.end, text + ("/" if written.endswith("/") else ""))]
