"""Sets of a store's entries as integers with one bit for each, so that one `&` handles them all."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import compress, count
from operator import ne
from typing import Generic, TypeVar

T = TypeVar("T")


class BitSets(Generic[T]):
    """For each key, the set of the items that have it.

    It follows a list that changes in one place at a time.
    """

    def __init__(self, keys_of: Callable[[T], Iterable[Hashable]]) -> None:
        self.items: Sequence[T] = ()
        self.having: dict[Hashable, int] = {}
        self._keys_of = keys_of

    def follow(self, items: Sequence[T]) -> "BitSets[T]":
        """Make the sets true of this list, by redoing only the stretch in which it differs from the last."""
        if items is self.items:
            return self
        old, having = self.items, self.having
        head = _shared_start(old, items)
        tail = _shared_start(old[head:][::-1], items[head:][::-1])
        old_end, new_end, before = len(old) - tail, len(items) - tail, (1 << head) - 1
        if old_end == new_end:
            moved = {key for item in old[head:old_end] for key in self._keys_of(item)}
        else:
            moved = {key for key, bits in having.items() if bits.bit_length() > head}
        for key in moved:
            if bits := having[key] & before | having[key] >> old_end << new_end:
                having[key] = bits
            else:
                del having[key]
        for number in range(head, new_end):
            bit = 1 << number
            for key in self._keys_of(items[number]):
                having[key] = having.get(key, 0) | bit
        self.items = items
        return self


def _shared_start(one: Sequence[T], other: Sequence[T]) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))
