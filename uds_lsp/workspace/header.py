"""Edits to a document's frontmatter or top-level YAML keys that leave every other byte alone."""

from collections.abc import Collection, Mapping

from uds_lsp.base.errors import UserError
from uds_lsp.syntax.text import Edit, line_at, next_line
from uds_lsp.syntax.yaml.tree import Node, same_key
from uds_lsp.syntax.yaml.write import scalar
from uds_lsp.workspace.document import Document

FIRST = "^"


def set_value(doc: Document, node: Node, source: str) -> Edit:
    """Replace a value with `source`, which is YAML on one line."""
    end = node.start + len(doc.text[node.start : node.end].rstrip())  # A block owns its last line end.
    if node.start == end or node.start == line_at(doc.text, node.start).start:
        source = " " + source
    return Edit(node.start, end, source)


def set_fields(doc: Document, fields: Mapping[str, str], after: str = "") -> list[Edit]:
    """Set top-level keys to one-line YAML values, as `scalar` writes them.

    New keys go below the key named `after`, first for FIRST, or else last.
    A Markdown file with no frontmatter gets some.
    """
    edits, added = [], []
    for key, source in fields.items():
        if node := doc.header.get(key):
            edits.append(set_value(doc, node, source))
        else:
            added.append(f"{key}: {source}")
    return _checked(doc, [*edits, _insert(doc, added, after)] if added else edits, fields)


def add_to_list(doc: Document, key: str, texts: list[str]) -> list[Edit]:
    """Add items to a top-level list, in the style that it has."""
    return _checked(doc, _list_edits(doc, key, texts), [key])


def _checked(doc: Document, edits: list[Edit], keys: Collection[str]) -> list[Edit]:
    """Anchors, multi-line keys and half-typed text can make a small edit reach far, so read it back."""
    if not edits:
        return edits
    named = set(map(same_key, keys))

    def others(one: Document) -> list[object]:
        return [
            (key.value, _data(value)) for key, value in one.header.pairs() if same_key(key.value) not in named
        ]

    trial = doc.with_edits(edits)
    sound = len(trial.yaml.problems) <= len(doc.yaml.problems) and all(map(trial.header.get, keys))
    if not (sound and others(trial) == others(doc)):
        raise UserError(f"Setting {', '.join(keys)} here would change other YAML, so it is left to you.")
    return edits


def _data(node: Node) -> object:
    # A block scalar at the very end of a file gains a line end when a key follows it.
    return node.value.rstrip("\n"), [_data(item) for item in node.items]


def _list_edits(doc: Document, key: str, texts: list[str]) -> list[Edit]:
    node = doc.header.get(key)
    items = ", ".join(scalar(text, in_flow=True) for text in texts)
    if node is None or (node.kind == "scalar" and not node.text):
        return set_fields(doc, {key: f"[{items}]"})
    if node.kind == "scalar":
        return [set_value(doc, node, f"[{scalar(node.text, in_flow=True)}, {items}]")]
    if node.kind != "list":
        raise UserError(f"`{key}` is not a list, so nothing can be added to it.")
    if node.style:
        at = node.items[-1].end if node.items else node.end - 1
        return [Edit(at, at, f", {items}" if node.items else items)]
    lead = " " * (node.start - line_at(doc.text, node.start).start)
    return [lines_below(doc, node, [f"{lead}- {scalar(text)}" for text in texts])]


def lines_below(doc: Document, node: Node, lines: list[str]) -> Edit:
    """Insert whole lines below the last line of a node."""
    at = next_line(doc.text, max(node.end - 1, 0))
    if doc.text[at - 1 : at] in ("\n", "\r"):
        return Edit(at, at, "".join(line + doc.newline for line in lines))
    return Edit(at, at, "".join(doc.newline + line for line in lines))


def _insert(doc: Document, entries: list[str], after: str) -> Edit:
    header, span, newline = doc.header, doc.yaml_span, doc.newline
    if span is None:
        if doc.text.lstrip().startswith("+++"):
            raise UserError("This file has TOML frontmatter, so no YAML key can be added to it.")
        gap = [""] if doc.text[:1] not in ("", "\r", "\n") else []
        return Edit(0, 0, "".join(line + newline for line in ["---", *entries, "---", *gap]))
    if header.style:
        return Edit(header.start + 1, header.start + 1, ", ".join(entries) + (", " if header.items else ""))
    if header.items:
        lead = " " * (header.start - line_at(doc.text, header.start).start)
        if after == FIRST:
            return Edit(header.start, header.start, "".join(entry + newline + lead for entry in entries))
        return lines_below(doc, header.get(after) or header.items[-1], [lead + entry for entry in entries])
    if any(node.kind != "scalar" or node.text for node in doc.yaml.documents):
        raise UserError("The YAML here is not a set of keys, so no key can be added to it.")
    lead = newline if span.end and doc.text[span.end - 1] not in "\r\n" else ""
    return Edit(span.end, span.end, lead + "".join(entry + newline for entry in entries))
