"""What the index keeps of the universal sections of a root instruction file."""

from typing import Literal

from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Span


class Detail(Struct, frozen=True, array_like=True, gc=False):
    """Something that holds in one project only."""

    # A "maybe path", such as `feature/login`, is a path only if the project has its first folder.
    kind: Literal["command", "path", "maybe path"]
    text: str
    span: Span


class UniversalFacts(Facts, frozen=True):
    details: tuple[Detail, ...]
