"""Copy text from a canonical file for a variant, and mark it as still to translate."""

import os
import re
from collections.abc import Mapping

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.outline import TRANSLATE_MARK, Section
from uds_lsp.subjects.i18n.variants import Variants
from uds_lsp.syntax.text import Edit, Span, line_at, next_line
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import links, retargeted
from uds_lsp.workspace.roles import Form

_HASHES = compiled(r" {0,3}#{1,6}(?!\S)")
_IMPORT = compiled(r"""(?m)^import\s+(?:[\w\s{},*$]+?\sfrom\s*)?["']([^"'\r\n]+)["']""")  # As MDX has them.


def comment(doc: Document, words: str) -> str:
    """Return a comment in the file's own syntax. MDX refuses HTML's."""
    if doc.place.form is Form.YAML:
        return f"# {words}"
    return f"{{/* {words} */}}" if _is_mdx(doc) else f"<!-- {words} -->"


def _is_mdx(doc: Document) -> bool:
    return doc.path.lower().endswith(".mdx")


def comment_lines(doc: Document, words: str, within: Span) -> list[Span]:
    """Return the whole lines that hold a comment of ours which starts with these words."""
    pattern = re.compile(
        rf"(?m)^[ \t]*(?:<!--|#|\{{/\*)[ \t]*{re.escape(words)}\b[^\r\n>}}]*[>}}]?[ \t]*\r?$"
    )
    starts = (found.start() for found in pattern.finditer(doc.text, within.start, within.end))
    return [
        Span(start, next_line(doc.text, start))
        for start in starts
        if doc.place.form is Form.YAML or not doc.markdown.in_fence(start)
    ]


def marks_of(doc: Document, section: Section) -> list[Span]:
    """Return the lines that mark a section as still to translate."""
    if not section.pending:
        return []
    if not section.keys:
        return comment_lines(doc, TRANSLATE_MARK, section.own)
    above = line_at(doc.text, max(0, line_at(doc.text, section.own.start).start - 1)).start
    return comment_lines(doc, TRANSLATE_MARK, Span(above, section.own.start))


def marking(doc: Document, section: Section) -> Edit:
    """Return the edit that marks a section. In YAML it goes above the key, where it cannot split a value."""
    text, mark = doc.text, comment(doc, TRANSLATE_MARK) + doc.newline
    if section.keys:
        line = line_at(text, section.own.start)
        margin = re.compile(" *").match(text, line.start)
        return Edit(line.start, line.start, (margin[0] if margin else "") + mark)
    at = after_heading(text, section)
    return Edit(at, at, doc.newline * (at > 0 and text[at - 1] not in "\r\n") + mark)


def after_heading(text: str, section: Section) -> int:
    """Return the start of the line after a section's heading, and after the underline that it may have."""
    if not section.level:
        return section.own.start
    at = next_line(text, max(section.heading.start, section.heading.end - 1))
    return at if _HASHES.match(text, section.heading.start) else next_line(text, at)


def has_prose(doc: Document, section: Section) -> bool:
    """Say whether a section has anything to translate. The text before the first heading often has none."""
    if section.keys:
        return " " in doc.text[section.heading.end + 2 : section.whole.end].strip()
    if doc.place.form is Form.YAML:
        return False
    text = doc.text[section.own.start : section.own.end]
    words = re.sub(r"<!--(?s:.*?)-->|<[^<>]*>|\]\([^()]*\)", "", _IMPORT.sub("", text))
    return re.search(r"[^\W\d_]{2}", words) is not None


def relinking(
    project: Project, source: Document, variant: str, locale: str, planned: Mapping[str, str] = {}
) -> list[Edit]:
    """Return the edits that make a canonical's links work from the variant, and lead to translations.

    `planned` gives the variants that are about to be made, by their canonical files.
    """
    edits = []
    for link in links(source, project.root):
        translated = planned.get(link.path) or Variants.of(project).paths_of(link.path).get(locale, "")
        exists = link.path in planned or (translated and project.workspace.exists(translated))
        # A translation's headings have other anchors, and a page's link to itself switches the language.
        usable = exists and "#" not in link.link.url and translated != variant
        edits += retargeted(source, link, os.path.dirname(variant), translated if usable else link.path)
    for found in _IMPORT.finditer(source.text) if _is_mdx(source) else ():
        if found[1].startswith(("./", "../")) and not source.markdown.in_fence(found.start()):
            module = os.path.normpath(os.path.join(os.path.dirname(source.path), found[1]))
            way = relative(module, os.path.dirname(variant))
            edits.append(Edit(*found.span(1), way if way.startswith("../") else f"./{way}"))
    return edits
