"""Read what a file adds to the graph by lying in a spec's folder."""

import posixpath
import re

from msgspec.structs import replace

from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import shorten
from uds_lsp.subjects.graph import declarations, ids
from uds_lsp.subjects.graph.facts import DELTA, Mention, Node, Origin
from uds_lsp.subjects.graph.header_lines import HeaderLine
from uds_lsp.subjects.graph.layouts.shape import Member
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document

# The words that the tools' templates put around a title.
_TEMPLATE_WORDS = compiled(
    r"(?i)^(?:(?:feature )?specification|"
    r"(?:bugfix )?requirements(?: document)?|(?:change )?proposal|change)"
    r"(?: *[:：]| [-–—]|$) *| specification$"
)
_MAYBE_TITLE, _TITLE_REACH = re.compile(r"^(?:#[ \t]|===)", re.MULTILINE), 2000
_FIRST_WORDS = compiled(r"^[# ]*(\S[^\r\n]*)", re.MULTILINE)


def folder_of(doc: Document, member: Member) -> str:
    """Return the full path of the folder that a file belongs to."""
    return doc.path[: len(doc.path) - len(doc.name) + len(member.folder)]


def identities(
    doc: Document, member: Member, own: tuple[Node, ...], lines: list[HeaderLine]
) -> tuple[Node, ...]:
    """Return the identities of a file that can stand for its folder: its `own`, and then the folder's."""
    name = posixpath.basename(member.folder)
    # Most changes have no title, and are spared the parse.
    titled = not member.changes and _MAYBE_TITLE.search(doc.text, 0, doc.markdown.body_start + _TITLE_REACH)
    heading = next(doc.markdown.headings(), None) if titled else None
    title = heading.text if heading and heading.level == 1 else ""
    folder = Node(
        name,
        doc.path,
        Origin.FOLDER,
        Span(heading.text_start, heading.text_start + len(title)) if heading and title else Span(0, 0),
        shorten(doc.header.text_at("title") or _TEMPLATE_WORDS.sub("", title[:400]), 200),
        member.status or declarations.status_of(doc, lines),
        declarations.bounded_confidence(doc.header),
        member.kind,
        name,
        (ids.key(name),),
    )
    if member.rank > 1:
        return (*own, folder)
    # An id that the file declares wins, as anywhere else, and the folder's name is then its alias.
    aliased = (
        replace(
            node,
            kind=ids.standard_kind(ids.prefix(node.id)) or member.kind,
            stem=name,
            keys=tuple(dict.fromkeys((node.keys[0], *folder.keys))),
        )
        for node in own
    )
    return (*aliased, folder)


def delta_mention(doc: Document, member: Member) -> Mention:
    """Return the mention of the spec that a delta changes. It has no text, so the first line serves."""
    first = _FIRST_WORDS.search(doc.text, doc.markdown.body_start)
    start, end = first.span(1) if first else (0, 0)
    link = "../" * doc.name.count("/") + member.changes
    return Mention(member.changes.split("/")[-2], start, end, DELTA, link=link)
