"""Which source files are not the project's own writing, and so are left out of the code graph."""

import re

from uds_lsp.base.patterns import compiled

MAX_SOURCE_BYTES = 1024 * 1024
_COPIED = compiled(r"(?:^|/)(?:third[_-]?party|_vendor|vendored|bower_components|\.yarn|node_modules)/")
# A shop's `src/modules/vendor/` is its own code, so this name counts only where copies are kept.
_VENDOR = compiled(
    r"^(?:(?!(?:src|app|internal|pkg)/)[^/]+/)*vendor/|(?:^|/)(?:static|assets|js|public)/vendor/"
)
_BUILT = compiled(
    r"(?:^|/)(?:__generated__|\.next|\.nuxt)/|^(?:(?!src/)[^/]+/)*dist/.*\.(?:[cm]?js|d\.ts)$"
    r"|(?:\.pb\.go|_pb2(?:_grpc)?\.pyi?|\.generated\.\w+)$"
)
_MINIFIED = compiled(r"[.-](?:min|bundle)\.[cm]?js$")
_GENERATED = compiled(
    r"(?im)^[ \t]*(?://|#|/?\*|\"\"\").{0,60}?(?:@generated\b|\bgenerated\b.{0,200}\bdo not (?:edit|modify)"
    r"|\bdo not (?:edit|modify)\b.{0,80}generated"
    r"|\bthis (?:file|code|class) (?:is|was|has been) auto\w*[- ]?generated)"
)
_LONG_LINE = 500


def reason_in_path(name: str, size: int) -> str:
    """Return why a file with this path inside the project is left out, or "" if it is not."""
    if _COPIED.search(name) or _VENDOR.search(name):
        return "vendored"
    if _BUILT.search(name):
        return "generated"
    return "minified" if _MINIFIED.search(name) else "huge" if size > MAX_SOURCE_BYTES else ""


def reason_in_text(name: str, text: str) -> str:
    """Return why a file with this text is left out, or "" if it is not."""
    if len(text) > MAX_SOURCE_BYTES:
        return "huge"
    head = re.match(r"(?:\s*(?://.*|#.*|/\*(?s:.*?)\*/|\"\"\"(?s:.*?)\"\"\"))*", text[:3000])
    if head and _GENERATED.search(head[0]):
        return "generated"
    if not name.endswith(("js", "ts")):
        return ""
    lines = max(text.count("\n"), text.count("\r")) + 1
    # A file with one long string of data has long lines too, but few statements on them.
    if len(text) > _LONG_LINE * lines and text.count(";") + text.count("{") > 20 * lines:
        return "minified"
    return ""
