"""Two ways to recognise a file: the digest that manifests record, and a fingerprint of what it says."""

import re
from binascii import b2a_base64
from collections.abc import Iterator

from uds_lsp.syntax.text import with_line_ending
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Genre


def digest_bytes(data: bytes) -> str:
    from hashlib import sha256  # Loads OpenSSL, which a run served from the cache can do without.

    return f"sha256:{sha256(data).hexdigest()}"


def digest(text: str) -> str:
    return digest_bytes(with_line_ending(text).encode())


def possible_digests(doc: Document) -> frozenset[str]:
    """What an installer may have recorded for this text, before git or an editor saved it otherwise."""
    plain = with_line_ending(doc.text)
    ends = {plain, plain.rstrip("\n"), plain.rstrip("\n") + "\n"}
    texts = {doc.text, *ends, *(with_line_ending(text, "\r\n") for text in ends)}
    return frozenset(digest_bytes((bom + text).encode()) for text in texts for bom in ("", "\ufeff"))


def fingerprint(doc: Document) -> str:
    """48 bits that ignore line ends, blank lines, trailing space and how a skill's frontmatter is laid out.

    The catalogue holds these, so it must be rebuilt whenever this changes.
    """
    span = doc.yaml_span if doc.place.genre is Genre.SKILL else None
    if span is None or doc.yaml.problems or not doc.header.items:
        parts = lines_of(doc.text)
    else:
        comments = [found.rstrip() for gap in _gaps(doc) for found in re.findall(r"#[^\r\n]*", gap)]
        parts = [repr(data_of(doc.header)), *comments, *lines_of(doc.text[doc.markdown.body_start :])]
    hexadecimal = digest_bytes("\n".join(parts).encode()).removeprefix("sha256:")
    return b2a_base64(bytes.fromhex(hexadecimal[:12]), newline=False).decode()


def lines_of(text: str) -> list[str]:
    return list(filter(None, map(str.rstrip, with_line_ending(text).split("\n"))))


def data_of(node: Node) -> object:
    """A value without its quoting, wrapping and order of keys."""
    if node.kind == "map":
        return sorted(((key.value.encode(), data_of(value)) for key, value in node.pairs()), key=repr)
    if node.kind == "list":
        return [data_of(item) for item in node.items]
    return " ".join(node.value.split()).encode()  # The repr of text varies with Python's Unicode tables.


def _gaps(doc: Document) -> Iterator[str]:
    """The frontmatter between its scalars, which is where comments are."""
    assert doc.yaml_span
    done, pending = doc.yaml_span.start, [doc.header]
    while pending:
        node = pending.pop()
        pending += reversed(node.items)
        if node.kind == "scalar":
            yield doc.text[done : node.start]
            done = node.end
    yield doc.text[done : doc.yaml_span.end]
