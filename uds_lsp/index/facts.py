"""What the index keeps of a file. A file's facts depend on its path, its place and its text alone."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from msgspec import Raw, Struct

from uds_lsp.syntax.lines import Lines
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.disk import Signature
from uds_lsp.workspace.roles import Place

# Facts come from the cache as bytes, and are decoded when they are first asked for.
if TYPE_CHECKING:
    _Packed = Any
else:
    _Packed = Raw


class Facts(Struct, frozen=True, array_like=True, gc=False):
    """The base of each kind of facts. The subclass itself is the key that they are asked for by."""

    def offsets(self) -> Iterable[int]:
        """Return the places that an editor will often be sent to, whose lines are worth keeping."""
        return ()


class Suppression(Struct, frozen=True, array_like=True, gc=False):
    span: Span
    rules: tuple[str, ...]


class TextFacts(Facts, frozen=True):
    """The facts that every file has, even one that cannot be read."""

    lines: Lines
    unreadable: str = ""  # Why the file cannot be read.
    suppressions: tuple[Suppression, ...] = ()


class File(Struct, array_like=True, gc=False, eq=False):
    """One version of a file. `Project.facts` fills in what is known of it."""

    path: str
    place: Place
    signature: Signature | None = None  # None for an editor's buffer.
    facts: dict[str, _Packed] = {}  # By the name of their class; None where the file has none of that kind.
    failure: str = ""  # The message of a reader that raised.
    cacheable: bool = True
    digest: bytes = b""  # Of the text that the facts were read from.

    def take_in(self, other: "File") -> None:
        """Add the facts of another reading. If that was of another version, the mixture is not cached."""
        self.facts = other.facts | self.facts
        self.digest = self.digest or other.digest
        is_same = other.signature == self.signature and other.digest in (b"", self.digest)
        self.cacheable &= other.cacheable and is_same
