"""Read a file's name, descriptions and other keys, and the languages that they are in."""

import re
from collections.abc import Iterator

from uds_lsp.subjects.i18n import ascii, scripts
from uds_lsp.subjects.i18n.argument_hint import argument_hint
from uds_lsp.subjects.i18n.facts import Description, LanguageFacts, Value, value_of
from uds_lsp.subjects.i18n.skill_keys import settings_of
from uds_lsp.syntax.text import Span, first_line, line_at
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.resemblance import is_only_english
from uds_lsp.workspace.roles import Form, Genre, Role

_SHOWN_KEYS = ("argument-hint", "allowed-tools")
_KEYS = ("name", "description", "meta", "standard", *_SHOWN_KEYS)


def read_language(doc: Document) -> LanguageFacts:
    """Return what the language rules take of the keys of a canonical file or a variant."""
    header = doc.header_with(*_KEYS)
    top, name = first_line(doc.text), value_of(header.get("name"))
    settings = tuple(settings_of(doc.header)) if doc.place.genre is Genre.SKILL else ()
    if doc.place.role is Role.CANONICAL:
        return LanguageFacts(
            top,
            name,
            tuple(Description(_described(doc, node), ascii.inspect(doc, node)) for node in descriptions(doc)),
            foreign_metadata=tuple(_foreign_metadata(doc)),
            settings=settings,
        )
    return LanguageFacts(
        top,
        name,
        tuple(
            Description(_described(doc, node), lacks_script=_lacks_language(node.value, doc.place.locale))
            for node in descriptions(doc)
        ),
        has_keys=bool(header.items),
        hint=argument_hint(doc),
        settings=settings,
    )


def descriptions(doc: Document) -> list[Node]:
    """Return the document's own descriptions, not those of the things that it lists."""
    places = ((), ("meta",), ("standard",), ("standard", "meta")) if doc.place.form is Form.YAML else ((),)
    header = doc.header_with(*_KEYS)
    return [node for keys in places if (node := header.get(*keys, "description")) and node.text]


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
    header = doc.header_with(*_KEYS)
    for key in _SHOWN_KEYS:
        node = header.get(key)
        if node and (runs := scripts.foreign_runs(doc.text[node.start : node.end])):
            yield Value(key, Span(node.start + runs[0].start(), node.start + runs[-1].end()))
