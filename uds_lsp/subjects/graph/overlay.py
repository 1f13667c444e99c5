"""A mapping that can be changed on trial, at a cost that follows the changes and not its size."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import TypeVar

V = TypeVar("V")


class Overlay(MutableMapping[str, V]):
    """Reads through to a base, which it never changes. `copy` protects values that are changed in place."""

    def __init__(self, base: Mapping[str, V], copy: Callable[[V], V] = lambda value: value) -> None:
        self._base, self._copy = base, copy
        self._own: dict[str, V] = {}
        self._removed: set[str] = set()

    def __getitem__(self, key: str) -> V:
        if key not in self._own and key not in self._removed:
            self._own[key] = self._copy(self._base[key])
        return self._own[key]

    def __setitem__(self, key: str, value: V) -> None:
        self._own[key] = value
        self._removed.discard(key)

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        del self._own[key]
        self._removed.add(key)

    def __iter__(self) -> Iterator[str]:
        return iter([key for key in {**self._base, **self._own} if key not in self._removed])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def added_or_removed(self) -> set[str]:
        """Return the keys that only one of the overlay and its base has."""
        added = {key for key in self._own if key not in self._base}
        return added | {key for key in self._removed if key in self._base}
