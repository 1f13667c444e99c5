"""Two ways to recognise a file: the digest that manifests record, and a fingerprint of what it says."""

import codecs
import re
from binascii import b2a_base64
from collections.abc import Iterator
from contextlib import suppress

from uds_lsp.subjects.i18n.skill_keys import is_for_people
from uds_lsp.syntax.text import split_lines, with_line_ending
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.disk import UnreadableError, read_bytes, signature
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, Genre, form_of

_INDENTED_LINES = r"(?m)^(?: {4}|\t)[ \t]*(\S.*(?:\n(?:[ \t\r]*+\n)*+(?: {4}|\t).*)*)"
_SEARCHED_CHARACTERS = 2000  # At the end of a file, for an addition that starts within a line.


def digest_bytes(data: bytes) -> str:
    from hashlib import sha256  # Loads OpenSSL, which a run served from the cache can do without.

    return f"sha256:{sha256(data).hexdigest()}"


def digest(text: str) -> str:
    return digest_bytes(with_line_ending(text).encode())


def content_of(data: bytes) -> str | bytes:
    """Return a file that is not prose as text, or as bytes if it is not text."""
    with suppress(UnicodeDecodeError):
        if not data.startswith(codecs.BOM_UTF8):  # A script may depend on it, and text would drop it.
            return data.decode()
    return data


def digest_of(content: str | bytes) -> str:
    return digest(content) if isinstance(content, str) else digest_bytes(content)


def digest_of_file(path: str) -> str:
    """Return the digest that we would record for a file, or "" if it cannot be read."""
    with suppress(UnreadableError):
        if signature(path):
            return digest_of(content_of(read_bytes(path)))
    return ""


def is_prose(name: str) -> bool:
    """Say whether a file is Markdown or YAML, and not a script or other data."""
    return form_of(name) in (Form.MARKDOWN, Form.YAML)


def possible_digests(doc: Document) -> frozenset[str]:
    """Return the digests that this text may have had before git or an editor saved it otherwise."""
    plain = with_line_ending(doc.text)
    ends = {plain, plain.rstrip("\n"), plain.rstrip("\n") + "\n"}
    texts = {doc.text, *ends, *(with_line_ending(text, "\r\n") for text in ends)}
    return frozenset(digest_bytes((bom + text).encode()) for text in texts for bom in ("", "\ufeff"))


def digests_of_starts(text: str) -> Iterator[tuple[int, str]]:
    """Yield each place where a shorter text may have ended, with each digest that it may have had."""
    from hashlib import sha256

    for ending in (b"\n", b"\r\n"):
        hashed, start = sha256(), 0
        for line in split_lines(text):
            for end, piece in _pieces(line.rstrip("\r\n"), start, len(text)):
                hashed.update(piece)
                ended = hashed.copy()
                ended.update(ending)
                yield from ((end, f"sha256:{one.hexdigest()}") for one in (hashed, ended))
            hashed.update(ending)
            start += len(line)


def fingerprint(doc: Document) -> str:
    """Return 48 bits that ignore line ends, blank lines, trailing space and a skill's frontmatter layout.

    The catalogue holds these, so it must be rebuilt whenever this changes.
    """
    head, body_start = _head(doc)
    whole = "\n".join([*head, *lines_of(doc.text[body_start:])])
    return _shortened(digest_bytes(whole.encode()).removeprefix("sha256:"))


def fingerprints_of_starts(doc: Document) -> Iterator[tuple[int, str]]:
    """Yield each place in the body where a shorter text may have ended, with its fingerprint."""
    from hashlib import sha256

    head, start = _head(doc)
    hashed = sha256("".join(f"{part}\n" for part in head).encode())
    for line in split_lines(doc.text[start:]):
        if line.strip():
            for end, piece in _pieces(line.rstrip(), start, len(doc.text)):
                hashed.update(piece)
                yield end, _shortened(hashed.hexdigest())
            hashed.update(b"\n")
        start += len(line)


def spaced_alike(doc: Document, text: str) -> bool:
    """Say whether two texts with one fingerprint also agree wherever spacing has a meaning."""
    return doc.text == text or _literal_parts(doc) == _literal_parts(doc.with_text(text))


def lines_of(text: str) -> list[str]:
    return list(filter(None, map(str.rstrip, with_line_ending(text).split("\n"))))


def data_of(node: Node) -> object:
    """Return a value without its quoting, wrapping and order of keys."""
    if node.kind == "map":
        return sorted(((key.value.encode(), data_of(value)) for key, value in node.pairs()), key=repr)
    if node.kind == "list":
        return [data_of(item) for item in node.items]
    return " ".join(node.value.split()).encode()  # The repr of text varies with Python's Unicode tables.


def _pieces(line: str, start: int, length: int) -> Iterator[tuple[int, bytes]]:
    """Yield a line whole, or near the end of its text by characters, each piece with where it ends."""
    if line and start >= length - _SEARCHED_CHARACTERS:
        yield from ((end, character.encode()) for end, character in enumerate(line, start + 1))
    else:
        yield start + len(line), line.encode()


def _head(doc: Document) -> tuple[list[str], int]:
    """Return what a skill's frontmatter says and where its body starts. Any other file is all body."""
    span = doc.yaml_span if doc.place.genre is Genre.SKILL else None
    if span is None or doc.yaml.problems or not doc.header.items:
        return [], 0
    comments = [found.rstrip() for gap in _gaps(doc) for found in re.findall(r"#[^\r\n]*", gap)]
    return [repr(data_of(doc.header)), *comments], doc.markdown.body_start


def _shortened(hexadecimal: str) -> str:
    return b2a_base64(bytes.fromhex(hexadecimal[:12]), newline=False).decode()


def _literal_parts(doc: Document) -> list[str]:
    """Return the code blocks and settings of Markdown, the values of YAML, or all of any other file."""
    parts = [doc.text]
    if doc.place.form is Form.MARKDOWN:
        parts = [doc.text[fence.content.start : fence.content.end] for fence in doc.markdown.fences]
        indented = re.compile(_INDENTED_LINES).finditer(doc.text, doc.markdown.body_start)
        parts += [found[1].rstrip() for found in indented if doc.markdown.in_code_block(found.start(1))]
        settings = (value for key, value in doc.header.pairs() if not is_for_people(key.value))
        parts += sorted(node.value for value in settings for node in scalars_in(value))
    elif doc.place.form is Form.YAML:
        parts = [node.value for top in doc.yaml.documents for node in scalars_in(top)]
    return [with_line_ending(part).rstrip("\n") for part in parts]


def scalars_in(top: Node) -> Iterator[Node]:
    """Yield the keys and values below a node that are scalars, in the order of the text."""
    pending = [top]
    while pending:
        node = pending.pop()
        pending += reversed(node.items)
        if node.kind == "scalar":
            yield node


def _gaps(doc: Document) -> Iterator[str]:
    """Yield the frontmatter between its scalars, which is where comments are."""
    assert doc.yaml_span
    done = doc.yaml_span.start
    for node in scalars_in(doc.header):
        yield doc.text[done : node.start]
        done = node.end
    yield doc.text[done : doc.yaml_span.end]
