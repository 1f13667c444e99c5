"""Read a file's name, descriptions and templates, and the languages that they are in."""

import re
from collections.abc import Iterator

from uds_lsp.subjects.i18n import ascii, chinese, scripts, templates, terms
from uds_lsp.subjects.i18n.argument_hint import argument_hint
from uds_lsp.subjects.i18n.facts import Description, LanguageFacts, Value, value_of
from uds_lsp.subjects.i18n.read_versions import version_clash
from uds_lsp.subjects.i18n.skill_keys import settings_of
from uds_lsp.syntax.text import Span, first_line, line_at
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.resemblance import is_only_english
from uds_lsp.workspace.roles import Form, Genre, Role


def read_language(doc: Document) -> LanguageFacts:
    """Return what the language rules take of a canonical file, a variant or a root instruction file."""
    role = doc.place.role
    settings = tuple(settings_of(doc.header)) if doc.place.genre is Genre.SKILL else ()
    if role is Role.CANONICAL:
        return LanguageFacts(
            first_line(doc.text),
            value_of(doc.header.get("name")),
            tuple(Description(_described(doc, node), ascii.inspect(doc, node)) for node in descriptions(doc)),
            templates=tuple(templates.in_canonical(doc)),
            foreign_metadata=tuple(_foreign_metadata(doc)),
            foreign_body=_foreign_body(doc),
            settings=settings,
            version_clash=version_clash(doc),
        )
    if role is Role.VARIANT:
        return LanguageFacts(
            top=first_line(doc.text),
            name=value_of(doc.header.get("name")),
            descriptions=tuple(
                Description(_described(doc, node), lacks_script=_lacks_language(node.value, doc.place.locale))
                for node in descriptions(doc)
            ),
            has_keys=bool(doc.header.items),
            templates=tuple(templates.in_variant(doc)),
            wrong_script=chinese.wrong_script(doc),
            hint=argument_hint(doc),
            version_clash=version_clash(doc),
            regional_terms=tuple(terms.regional_terms(doc)),
            settings=settings,
        )
    return LanguageFacts(templates=tuple(templates.in_sections(doc)))


def descriptions(doc: Document) -> list[Node]:
    """Return the document's own descriptions, not those of the things that it lists."""
    places = ((), ("meta",), ("standard",), ("standard", "meta")) if doc.place.form is Form.YAML else ((),)
    return [node for keys in places if (node := doc.header.get(*keys, "description")) and node.text]


def _lacks_language(text: str, locale: str) -> bool:
    """Say whether a text has none of a locale's script or, where that is Latin, is plainly all English."""
    script = scripts.own_script(locale)
    return not script.search(text) if script else is_only_english(text)


def _described(doc: Document, node: Node) -> Value:
    """Return the description with the span of its first line of text."""
    written = doc.text[node.start : node.end]
    first = re.search(r"[\r\n]\s*(\S)" if node.style in ("|", ">") else r"(\S)", written)
    start = node.start + (first.start(1) if first else 0)
    return Value(node.text, Span(start, min(node.end, line_at(doc.text, start).end)))


def _foreign_metadata(doc: Document) -> Iterator[Value]:
    """Yield the keys that every user sees and that hold non-Latin letters, each with where those are."""
    for key in ("argument-hint", "allowed-tools"):
        node = doc.header.get(key)
        if node and (runs := scripts.foreign_runs(doc.text[node.start : node.end])):
            yield Value(key, Span(node.start + runs[0].start(), node.start + runs[-1].end()))


def _foreign_body(doc: Document) -> Span | None:
    """Return the first foreign line, if most of the prose is in another language."""
    text = doc.text
    # Text in another script is largely multi-byte, so most files are cleared by their size alone.
    if doc.place.form is not Form.MARKDOWN or len(text.encode()) < len(text) * 1.1:
        return None
    if scripts.subject_language(doc.path.replace("\\", "/").rpartition("/")[2]):
        return None
    markdown = doc.markdown
    code = sorted(
        [*(fence.span for fence in markdown.fences), *markdown.code_spans, *markdown.link_targets()]
    )
    starts = [markdown.body_start, *(span.end for span in code)]
    prose = [Span(*pair) for pair in zip(starts, [*(span.start for span in code), len(text)], strict=True)]
    words = "\n".join(text[span.start : span.end] for span in prose)
    if scripts.foreign_size(words)[0] <= scripts.ascii_letters(words):
        return None
    first = next(filter(None, (scripts.first_foreign(text, span.start, span.end) for span in prose)))
    return line_at(text, first.start())
