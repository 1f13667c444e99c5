"""Read a Markdown file's links and anchors."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.links.bundled import bundled_paths, possible_paths
from uds_lsp.subjects.links.facts import AnchorFacts, LinkFacts, LinkOutline, Reference
from uds_lsp.subjects.links.targets import anchor_key
from uds_lsp.syntax.markdown.anchors import anchors_in, github_slug
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import file_link, local_path
from uds_lsp.workspace.roles import Form, Role

# A path that stands for another: a variable, a pattern, or a word that authors use for "yours here".
_PLACEHOLDER = compiled(
    r"[{}<>$*|\[\]…]|\.\.\.|%s|^[~@]|(?<![A-Z])(?:X{3,}|N{3,}|YYYY)(?![A-Z])"
    r"|(?i:\bpath[/_-]to\b|\b(?:x{3,}|foo|bar|baz)\b|\b(?:url|link)(?:[-_]?\d|[-_](?:to|here)\b.*)?$"
    r"|(?:^|/)your[-_]|\b(?:file|skill|script|page|doc|image|feature|project|topic)[-_]?name\b)"
)
# Anchors that a page has without a heading: its top, a line, a footnote, a block, a route or a search.
_GIVEN_ANCHOR = compiled(
    r"(?i)top|readme|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|(?:user-content-)?fn(?:ref)?[-:\d].*|[/!^:].*|.*=.*"
)
_INCLUDE = (
    r"--8<--|\{%-? *include|\{\{ *#include|\{\{[<%] *(?:include|readfile)|<!-- *@include"
    r"|\n::: +\w+\.\w|\nimport .*\.mdx?['\"]"
)
_PLAIN_HEADING = compiled(r"\n#{1,6} +([^\n\[<{_&\\]+)(?=\n)")


def read_outline(doc: Document) -> LinkOutline | None:
    if doc.place.form is not Form.MARKDOWN or (
        doc.place.role is Role.INSTALLED and not doc.place.under_skills
    ):
        return None
    urls = set(doc.markdown.likely_urls())
    paths, anchors = set[str](), set[tuple[str, str]]()
    for url in filter(None, urls):
        path, anchor = _parts(url)
        paths.add(path)
        if anchor:
            anchors.add((path, anchor))
    if own := {anchor for path, anchor in anchors if not path}:
        anchors -= {("", anchor) for anchor in own & _plain_anchors(doc)}
    paths.discard("")
    bundled = {path for path in possible_paths(doc.text) if not _PLACEHOLDER.search(path)}
    if not (paths or anchors or bundled or None in urls):
        return None
    return LinkOutline(tuple(sorted(paths)), tuple(sorted(anchors)), tuple(sorted(bundled)), None not in urls)


def read_links(doc: Document) -> LinkFacts:
    bundled = (one for one in bundled_paths(doc) if not _PLACEHOLDER.search(one.path))
    return LinkFacts((*_links(doc), *bundled))


def read_anchors(doc: Document) -> AnchorFacts | None:
    if doc.place.form is not Form.MARKDOWN:
        return None
    names = {name for anchor in anchors_in(doc.markdown) for name in anchor.names}
    return AnchorFacts(frozenset(map(anchor_key, names)), re.search(_INCLUDE, doc.text) is None)


@lru_cache(maxsize=4096)  # Most files link to the same few.
def _parts(url: str) -> tuple[str, str]:
    """Return the path and the anchor to check in a URL. Either is "" where there is none."""
    path = local_path(url)
    if (not path and not url.startswith("#")) or _is_placeholder(path):
        return "", ""
    anchor = unquote(url.partition("#")[2]).partition("?")[0]
    is_judged = anchor and not _GIVEN_ANCHOR.fullmatch(anchor) and not re.search(r"[{}<>$]|\.\.\.", anchor)
    return path, anchor_key(anchor) if is_judged else ""


def _is_placeholder(path: str) -> bool:
    is_bare_word = "/" not in path and "." not in path and path not in ("", "LICENSE")
    return is_bare_word or _PLACEHOLDER.search(path) is not None


def _plain_anchors(doc: Document) -> set[str]:
    """Return the anchors of the plainest headings, which spares most tables of contents a parse."""
    markdown = doc.markdown
    found = _PLAIN_HEADING.finditer(markdown.text, max(0, markdown.body_start - 1))
    shown = (
        one for one in found if not markdown.in_fence(one.start(1)) and not markdown.hidden_at(one.start(1))
    )
    return {anchor_key(github_slug(one[1].strip())) for one in shown}


def _links(doc: Document) -> Iterator[Reference]:
    for link in doc.markdown.links:
        path, anchor = _parts(link.url)
        if link.kind == "reference" or not (path or anchor) or link.span.start < doc.markdown.body_start:
            continue
        written, named = link.destination, file_link(doc, link, "")
        span = named.span if named else Span(written.start, written.start)
        mark = doc.text.find("#", span.end, written.end)
        yield Reference(path, span, anchor, Span(mark + 1, written.end) if anchor and mark >= 0 else None)
