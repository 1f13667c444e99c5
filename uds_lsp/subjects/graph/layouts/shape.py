"""What a layout says of a file that lies in a spec's folder."""

from collections.abc import Sequence

from msgspec import Struct

from uds_lsp.subjects.graph.ids import SPEC


class Member(Struct, frozen=True):
    """A file of a spec that is a folder. Paths count from the project's root, with forward slashes."""

    folder: str
    # Of the files with a rank, the one with the lowest stands for the folder. Without one it is no spec.
    rank: int
    kind: str = SPEC
    status: str = ""  # Unless the file states one.
    changes: str = ""  # The file of the spec that this one is a delta to.
    states_numbers: bool = False  # A number alone, before a heading or a line, states a requirement in it.
    cites_numbers: bool = False  # Its `Requirements: 1.2` can mean nothing but its spec's criteria.


def rank_of(name: str, heads: Sequence[str]) -> int:
    """Return a file's place among those that can stand for a folder, from 1, or 0 if it is none of them."""
    return heads.index(name.lower()) + 1 if name.lower() in heads else 0
