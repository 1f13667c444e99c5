"""An overlay: an edit to an installed file that is kept under `.uds/`, for each install to merge in.

Its file has every line of the original and of the edited text, so a merge needs nothing else, on any
machine. Every later release must open it.
"""

import re
from urllib.parse import quote

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.hashes import digest, possible_digests
from uds_lsp.subjects.adopter.layout import Slot, below
from uds_lsp.syntax.diff import changed_blocks
from uds_lsp.syntax.text import split_lines, with_line_ending
from uds_lsp.workspace import disk
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace

FOLDER, PRIVATE_FOLDER = ".uds/overlays", ".uds/private"
FORMAT = 1
_INTRODUCTION = "Each install merges the lines with + and - into the new text. Delete this file to end that."


class Overlay(Struct, frozen=True):
    """Both texts are as `whole_lines` gives them."""

    base: str
    text: str
    # The digests of the installed texts that it has taken in. Such a file has no edit left to lose.
    covers: tuple[str, ...] = ()
    private: bool = False

    @property
    def is_empty(self) -> bool:
        return self.base == self.text

    def is_applied_in(self, doc: Document) -> bool:
        return whole_lines(doc.text).rstrip("\n") == self.text.rstrip("\n")

    def accounts_for(self, doc: Document) -> bool:
        """Say whether an installed file has no edit beyond what this overlay has, or once had."""
        return self.is_applied_in(doc) or not possible_digests(doc).isdisjoint(self.covers)


def whole_lines(text: str) -> str:
    """Return a text with LF after each line, the last one too."""
    text = with_line_ending(text)
    return text if text.endswith("\n") or not text else text + "\n"


def overlay_name(slot: Slot, *, private: bool) -> str:
    """Return the path of a file's overlay from the project's root.

    It drops the leading dot, so that neither a tool nor a rule of git for `.claude/` takes it for its own.
    """
    name = f"{slot.key.removeprefix('.')}.overlay"
    return f"{PRIVATE_FOLDER}/{quote(name, safe='')}" if private else f"{FOLDER}/{name}"


def overlay_of(workspace: Workspace, slot: Slot) -> Overlay | None:
    """Return a file's overlay, or None if it has none. Raise a UserError if it is unusable."""
    for private in (True, False):
        name = overlay_name(slot, private=private)
        if disk.lexists(path := below(slot.tree, name)):
            found = workspace.derived(path, _read)
            if not isinstance(found, Overlay):
                raise UserError(f"Its overlay {name} {found or 'cannot be read'}.")
            return Overlay(found.base, found.text, found.covers, private)
    return None


def written(overlay: Overlay, slot: Slot) -> str:
    """Return the text of an overlay's file: a head, and a unified diff with all lines as its context."""
    base, text = split_lines(overlay.base), split_lines(overlay.text)
    covers = " ".join(dict.fromkeys([digest(overlay.text), *overlay.covers]))
    lines = [
        f"uds-lsp overlay, format {FORMAT}\n{_INTRODUCTION}\nCovers: {covers}\n",
        f"--- a/{slot.key}\n+++ b/{slot.key}\n",
        f"@@ -{int(bool(base))},{len(base)} +{int(bool(text))},{len(text)} @@\n",
    ]
    done = 0
    for start, end, first, last in changed_blocks(base, text):
        for mark, run in ((" ", base[done:start]), ("-", base[start:end]), ("+", text[first:last])):
            lines += (mark + line for line in run)
        done = end
    return "".join([*lines, *(" " + line for line in base[done:])])


def _read(doc: Document) -> Overlay | str:
    """Return the overlay in a file, or what is wrong with it. A person may have edited its lines."""
    whole = whole_lines(doc.text)
    head = re.match(r"uds-lsp overlay, format (\d{1,9})\n(?:.*\n)*?@@.*\n", whole)
    if head is None:
        return "is not one that uds-lsp wrote"
    if int(head[1]) > FORMAT:
        return "was written by a newer uds-lsp"
    if re.search(r"(?m)^(?:<{7}|>{7})", whole):
        return "has a merge conflict"
    # An editor may have trimmed the blank that starts an empty line.
    lines = [" \n" if line == "\n" else line for line in split_lines(whole[head.end() :])]
    if odd := [number for number, line in enumerate(lines, head[0].count("\n") + 1) if line[0] not in " +-"]:
        return f"needs a blank, + or - at the start of line {odd[0]}"
    base, text = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    return Overlay(base, text, tuple(re.findall(r"sha256:[0-9a-f]{64}", head[0])))
