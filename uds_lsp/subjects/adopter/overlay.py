"""A translated skill as it is installed: with the keys that tools act on taken from its canonical file."""

import re
from collections.abc import Iterator

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.hashes import data_of
from uds_lsp.syntax.text import with_line_ending
from uds_lsp.syntax.yaml.values import value_of
from uds_lsp.workspace.document import Document

_PERMISSIONS = ("allowed-tools", "disable-model-invocation")
_KEPT = ("name", *_PERMISSIONS)
_WHERE_MISSING = ("description", "scope", "argument-hint")
_UPSTREAM_KEPT = ("name", "allowed-tools", "scope", "argument-hint", "disable-model-invocation")


def overlaid(canonical: Document, variant: Document) -> str:
    """What we install. Every other byte of the variant stays."""
    # A translation may not grant what its canonical file does not.
    extra = [
        pair[0]
        for key in _PERMISSIONS
        if not canonical.header.get(key) and (pair := variant.header.pair(key))
    ]
    variant = variant.after(variant.editor().remove_keys(extra).finish())
    fields = {}
    for key in (*_KEPT, *_WHERE_MISSING):
        wanted, present = canonical.header.get(key), variant.header.get(key)
        if wanted and (present is None or (key in _KEPT and data_of(present) != data_of(wanted))):
            fields[key] = value_of(wanted)
    return portable(variant.after(variant.editor().set(fields).finish()))


def portable(doc: Document) -> str:
    """Return a skill's text with frontmatter that any loader reads, rewriting only the keys that need it."""
    from uds_lsp.syntax.yaml.frontmatter import read_frontmatter

    if doc.yaml.problems or not doc.header.items or read_frontmatter(doc.text) is not None:
        return doc.text
    try:
        editor = doc.editor().respell(lambda lines: read_frontmatter(f"---\n{lines}---\n") is not None)
        return editor.finish().text
    except UserError:  # As the author wrote it, the skill still serves the loaders that can read it.
        return doc.text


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
