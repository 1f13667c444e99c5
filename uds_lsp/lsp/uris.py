"""URIs to paths and back. A document is keyed by its real path, however the client spells it."""

import os
import re
from urllib.parse import quote, unquote

from uds_lsp.base.patterns import compiled
from uds_lsp.workspace.spelling import real_path

UNTITLED = "untitled:"
_FILE = compiled(r"file:(?://([^/]*))?(/.*)", re.IGNORECASE | re.DOTALL)
_DRIVE = compiled(r"/[A-Za-z]:(?=/|$)")
_SAFE = compiled(r"[A-Za-z0-9_./~-]*")


def to_path(uri: str, *, follow: bool = True) -> str | None:
    """Return None for a scheme that we do not serve, such as an editor's view of an old revision.

    Unless we `follow` it, a URI that ends in a symbolic link gives the link itself.
    """
    if uri.startswith(UNTITLED):
        return UNTITLED + os.sep + unquote(uri[len(UNTITLED) :]).lstrip("/")
    found = _FILE.fullmatch(uri)
    if found is None:
        return None
    host, path = found[1], unquote(found[2], errors="surrogateescape").replace("\0", "")
    if _DRIVE.match(path):
        path = path[0] * (os.name != "nt") + path[1].lower() + path[2:]
    elif host and host != "localhost" and os.name == "nt":
        path = f"//{host}{path}"
    folder, name = os.path.split(path)
    return real_path(path) if follow else os.path.normpath(os.path.join(real_path(folder), name))


def escape(path: str) -> str:
    path = path.replace(os.sep, "/")
    return path if _SAFE.fullmatch(path) else quote(path, safe="/:", errors="surrogateescape")


def to_uri(path: str) -> str:
    escaped = escape(path)
    return (
        "file:" + ("" if escaped.startswith("//") else "//" if escaped.startswith("/") else "///") + escaped
    )


def workspace_folders(uris: list[str], root_uri: str | None, root_path: str | None) -> list[tuple[str, str]]:
    """Return the path and URI of each folder that `initialize` names, in whichever of its three ways."""
    if not uris and (root := root_uri or (root_path and to_uri(root_path))):
        uris = [root]
    return [(path, uri.rstrip("/")) for uri in uris if (path := to_path(uri)) and os.path.isdir(path)]
