"""Which source files are not the project's own writing, and so are left out of the code graph."""

import re

MAX_SOURCE_BYTES = 1024 * 1024
_COPIED = re.compile(r"(?:^|/)(?:third[_-]?party|_vendor|vendored|bower_components|\.yarn|node_modules)/")
# A shop's `src/modules/vendor/` is its own code, so this name counts only where copies are kept.
_VENDOR = re.compile(
    r"^(?:(?!(?:src|app|internal|pkg)/)[^/]+/)*vendor/|(?:^|/)(?:static|assets|js|public)/vendor/"
)
_BUILT = re.compile(
    r"(?:^|/)(?:__generated__|\.next|\.nuxt)/|^(?:(?!src/)[^/]+/)*dist/.*\.(?:[cm]?js|d\.ts)$"
    r"|(?:\.pb\.go|_pb2(?:_grpc)?\.pyi?|\.generated\.\w+)$"
)
_MINIFIED = re.compile(r"[.-](?:min|bundle)\.[cm]?js$")
_GENERATED = re.compile(
    r"(?im)^[ \t]*(?://|#|/?\*|\"\"\").{0,60}?(?:@generated\b|\bgenerated\b.{0,200}\bdo not (?:edit|modify)"
    r"|\bdo not (?:edit|modify)\b.{0,80}generated"
    r"|\bthis (?:file|code) (?:is|was|has been) auto\w*[- ]?generated)"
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
