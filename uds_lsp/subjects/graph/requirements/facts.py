"""What the index keeps of the requirements in a file."""

from collections.abc import Iterator

from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Span


class Statement(Struct, frozen=True, array_like=True, gc=False):
    """The place where a document states a requirement."""

    local: str  # `AC-1`, `US2`, Kiro's `1.2`, or the slug of OpenSpec's name.
    key: str  # The same for all spellings of the local id.
    title: str
    span: Span  # The id, number or name.
    extent: Span  # The whole text.
    parent: str = ""  # The local id of the requirement that it lies in.


class Citation(Struct, frozen=True, array_like=True, gc=False):
    """A place that may cite a requirement. Only a spec that has it shows that it does."""

    local: str
    span: Span
    spec: str = ""  # The id, name or path before it, as written. Empty for a bare local id.
    implied: bool = False  # It lies inside a range such as `1.1-1.4`, and has the span between the ends.


class RequirementFacts(Facts, frozen=True):
    statements: tuple[Statement, ...] = ()

    def offsets(self) -> Iterator[int]:
        return (statement.span.start for statement in self.statements)
