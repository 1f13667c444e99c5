"""Put an entry into a file, or take one out, keeping the shape that the file has."""

from collections.abc import Mapping

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.entries.schema import plain_word
from uds_lsp.subjects.memory.reading.layout import layout_of
from uds_lsp.syntax.yaml.edit import YamlEditor
from uds_lsp.syntax.yaml.splices import Excerpt
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.syntax.yaml.values import Value
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form


def appended(
    doc: Document, entry: Mapping[str, Value] | Excerpt, category: str, *, alone: bool = False
) -> YamlEditor:
    """Add an entry to the list that suits its category. `alone` makes it the whole of a new file."""
    layout = layout_of(doc)
    if doc.place.form is Form.JSONL:
        return doc.editor().append_document(entry)
    if layout.strays:
        line = doc.lines.position(layout.strays[0].start)[0] + 1
        raise UserError(f"Line {line} holds something other than entries, so none is added there.")
    slots = [slot for slot in layout.slots if slot.node.items or slot.key or not layout.entries]
    if not slots and (layout.entries or alone):
        return doc.editor().append_document(entry)
    named = [slot for slot in slots if slot.key and plain_word(slot.key.value).rstrip("s") == category]
    slot = next(reversed(named or slots), None)
    return doc.editor().append(entry, slot)


def taken(doc: Document, node: Node) -> tuple[Excerpt, YamlEditor]:
    """Return an entry as it is written, with its comments, and the editor that removes it."""
    layout, editor = layout_of(doc), doc.editor()
    slot = next((slot for slot in layout.slots if node in slot.node.items), None)
    # What stands above a file's first entry is as likely to be about the file.
    heads_file = node is layout.entries[0] and not (slot and slot.key)
    return editor.cut(node, slot, with_comments=not heads_file), editor
