"""A translated skill as it is installed: with the keys that tools act on taken from its canonical file."""

import re
from collections.abc import Iterator

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.hashes import data_of
from uds_lsp.syntax.text import Edit, apply_edits, line_at, next_line, with_line_ending
from uds_lsp.syntax.yaml.tree import BROKEN, Node
from uds_lsp.syntax.yaml.write import scalar
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.header import set_fields

_PERMISSIONS = ("allowed-tools", "disable-model-invocation")
_KEPT = ("name", *_PERMISSIONS)
_WHERE_MISSING = ("description", "scope", "argument-hint")
_UPSTREAM_KEPT = ("name", "allowed-tools", "scope", "argument-hint", "disable-model-invocation")


def overlaid(canonical: Document, variant: Document) -> str:
    """What we install. Every other byte of the variant stays."""
    for key in _PERMISSIONS:
        # A translation may not grant what its canonical file does not.
        if canonical.header.get(key) is None and (pair := variant.header.pair(key)):
            variant = variant.with_edits([_removal(variant, *pair)])
    fields = {}
    for key in (*_KEPT, *_WHERE_MISSING):
        wanted, present = canonical.header.get(key), variant.header.get(key)
        if wanted and (present is None or (key in _KEPT and data_of(present) != data_of(wanted))):
            fields[key] = _on_one_line(canonical, wanted, in_flow=bool(variant.header.style))
    return apply_edits(variant.text, set_fields(variant, fields))


def _removal(doc: Document, key: Node, value: Node) -> Edit:
    if doc.header.style:
        comma = re.compile(r"(\s*,)?").match(doc.text, value.end)
        return Edit(key.start, comma.end() if comma else value.end, "")
    return Edit(line_at(doc.text, key.start).start, next_line(doc.text, value.end - 1), "")


def _on_one_line(doc: Document, node: Node, *, in_flow: bool) -> str:
    written = doc.text[node.start : node.end]
    if node.kind == "list":
        return f"[{', '.join(_on_one_line(doc, item, in_flow=True) for item in node.items)}]"
    if node.kind != "scalar":
        raise UserError(f"`{written.split()[0]}` in its canonical frontmatter is neither text nor a list")
    # As written wherever that is safe, so that `true` stays a boolean.
    if node.style != BROKEN and not re.search(r"[\r\n,\[\]{}]" if in_flow else r"[\r\n]", written):
        return written
    return scalar(node.text, in_flow=in_flow)


def upstream_overlays(canonical: Document, variant: Document) -> Iterator[str]:
    """What `uds` installs: the variant as it is in early releases, and later with new frontmatter."""
    yield variant.text
    english = _as_upstream_reads(canonical.text)[0]
    if kept := {key: english[key] for key in _UPSTREAM_KEPT if key in english}:
        fields, body = _as_upstream_reads(variant.text)
        entries = (
            f"{key}: |\n{value}\n" if "\n" in value else f"{key}: {value}\n"
            for key, value in (fields | kept).items()
        )
        yield f"---\n{''.join(entries)}---\n{body}"


def _as_upstream_reads(text: str) -> tuple[dict[str, str], str]:
    """Upstream's installer knows one-line values and `|` or `>` blocks, and drops everything else."""
    text = with_line_ending(text)
    head, closer, body = text.removeprefix("---\n").partition("\n---")
    if not closer or not text.startswith("---\n"):
        return {}, text
    entries = re.finditer(r"(?m)^([A-Za-z_-]+):(?:[ \t]*[|>][ \t]*$((?:\n(?:[^\S\n].*)?$)*)|(.*))", head)
    fields = {
        entry[1]: entry[3].strip() if entry[2] is None else entry[2].lstrip("\n").rstrip()
        for entry in entries
    }
    return fields, body.removeprefix("\n")
