"""A record of what an answer rests on, so that it is worked out again only when one of those things changes.

Whatever looks at a file, a folder or a table on a rule's behalf says so here. Rules therefore ask the disk
through `disk.py`, and never through `os.path`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Stands for something whose changes we cannot see, such as all of git's ignore rules.
UNWATCHED = object()
# It holds paths, and the classes of tables. A path that ends in a separator stands for the names in a folder.
_CONSULTED: ContextVar[set[object] | None] = ContextVar("consulted", default=None)


def consult(what: object) -> None:
    if (consulted := _CONSULTED.get()) is not None:
        consulted.add(what)


@contextmanager
def consulting() -> Iterator[set[object]]:
    """Yield a set that gains each path and table that is asked for meanwhile."""
    consulted: set[object] = set()
    token = _CONSULTED.set(consulted)
    try:
        yield consulted
    finally:
        _CONSULTED.reset(token)


@contextmanager
def unconsulted() -> Iterator[None]:
    """Mark work that the present answer does not rest on: what is done ahead for other files, or a cache."""
    token = _CONSULTED.set(None)
    try:
        yield
    finally:
        _CONSULTED.reset(token)
