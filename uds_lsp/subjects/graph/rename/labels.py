"""The labels of reference links and footnotes, which a rename must change at both ends or at neither."""

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Edit, Span, apply_edits
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_FOOTNOTE = compiled(r"\[\^([^\s\[\]]{1,200})\]")


def with_matching_labels(doc: Document, edits: list[Edit]) -> list[Edit]:
    """Return the edits, and more that change every label of a definition as the first edited one changes."""
    if not edits or doc.place.form is not Form.MARKDOWN or "]:" not in doc.text:
        return edits
    groups: dict[Span | str, list[Span]] = {}
    for link in doc.markdown.links:
        if link.label:
            groups.setdefault(link.destination, []).append(link.label)
    for note in _FOOTNOTE.finditer(doc.text):
        if not doc.markdown.is_inert(note.start()):
            groups.setdefault(note[1].lower(), []).append(Span(*note.span(1)))
    by_start = {edit.start: edit for edit in edits}
    for labels in groups.values():
        inside = {
            label: [by_start.pop(at) for at in range(label.start, label.end) if at in by_start]
            for label in labels
        }
        if model := next((label for label in labels if inside[label]), None):
            for label in labels:
                by_start |= {edit.start: edit for edit in _alike(doc.text, label, model, inside[model])}
    return list(by_start.values())


def _alike(text: str, label: Span, model: Span, edits: list[Edit]) -> list[Edit]:
    """Return the edits of the model label as edits of another spelling of it."""
    written, shift = text[model.start : model.end], label.start - model.start
    if text[label.start : label.end].lower() != written.lower():  # Their white space differs.
        inner = (Edit(edit.start - model.start, edit.end - model.start, edit.text) for edit in edits)
        return [Edit(label.start, label.end, " ".join(apply_edits(written, inner).split()))]
    moved = (Edit(edit.start + shift, edit.end + shift, edit.text) for edit in edits)
    return [
        Edit(one.start, one.end, one.text.lower()) if text[one.start : one.end].islower() else one
        for one in moved
    ]
