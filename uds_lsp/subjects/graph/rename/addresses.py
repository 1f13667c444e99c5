"""Ids inside web addresses, paths and longer names, which a rename must leave as they are."""

import os
import re
from collections.abc import Collection

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.workspace import disk
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_REACH = 500
_IN_WEB_ADDRESS = compiled(r"://[^\s<>()\"'`]*\Z")
_FOLDERS = compiled(r"(?<![\w.@~/-])(?:[\w.@~-]*/)+\Z", re.ASCII)
_NAME = compiled(r"[\w-]{1,200}((?:\.[a-z0-9]{1,10}){0,3}\.[a-z][a-z0-9]{1,7}(?![A-Za-z0-9]))?(/[\w.-]*)?")
_NAME_START = compiled(r"(?<![\w-])\w[\w-]*[-_]\Z", re.ASCII)
_WIKI_START = compiled(r"""\[\[[^\[\]|#"']*[^\[\]|#"'/\s]\s*\Z""")


def _line_before(doc: Document, offset: int) -> str:
    return doc.text[max(0, offset - _REACH) : offset].rpartition("\n")[2]


def _is_folder(name: re.Match[str]) -> bool:
    """Say whether a slash makes a name a folder's. `SPEC-001/SPEC-002` and `SPEC-001/002` are lists."""
    return bool(name[2]) and not ids.leading(name[2][1:]) and not name[2][1:].rstrip(".").isdecimal()


def in_longer_name(graph: Graph, doc: Document, offset: int) -> bool:
    """Say whether the id at an offset is inside another id, a file's name or a wiki-link's name.

    `TASK-0400-ADR-0010` is such a name, and `pre-ADR-0010` is not.
    """
    before = _line_before(doc, offset)
    if "[[" in before and doc.place.form is Form.MARKDOWN and _WIKI_START.search(before):
        return True
    start = _NAME_START.search(before) if before.endswith(("-", "_")) else None
    name = _NAME.match(doc.text, offset - len(start[0])) if start else None
    if start is None or name is None:
        return False
    return bool(name[1]) or ids.leading(start[0]).isupper() or ids.key(name[0]) in graph.declared


def names_what_stays(doc: Document, offset: int, moving: Collection[str]) -> bool:
    """Say whether the id at an offset is part of a web address, or of the path of what does not move."""
    before = _line_before(doc, offset)
    name = _NAME.match(doc.text, offset)
    if name is None or _IN_WEB_ADDRESS.search(before):
        return name is not None
    folders = _FOLDERS.search(before) if before.endswith("/") else None
    above = folders[0].split("/")[:-1] if folders else []
    if _is_folder(name):
        return True  # A rename moves none.
    if not name[1] and all(map(ids.leading, above)):
        return False
    written = name[0].partition("/")[0]
    return not any(
        (os.path.basename(path) if name[1] else ids.stem_of(path)) == written
        and above[-1:] in ([], ["."], [".."], [os.path.basename(os.path.dirname(path))])
        and (name[1] or not disk.isdir(os.path.join(os.path.dirname(path), written)))
        for path in moving
    )


def names_no_document(doc: Document, offset: int) -> bool:
    """Say whether the id at an offset starts the name of a folder, or of a file such as a picture."""
    name = _NAME.match(doc.text, offset)
    if name is None:
        return False
    return _is_folder(name) or bool(name[1] and ids.stem_of(name[0]) == name[0])
