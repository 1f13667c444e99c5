"""What a term can stand for. None stands for all that is unknown."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

_MOST_ALTERNATIVES = 12


class Object(Struct, frozen=True, gc=False, cache_hash=True):
    """A module, a class, an object literal, or an instance of a class or an interface."""

    path: str
    shape: int = 0
    given: "Given" = ()
    instance: bool = False


class Function(Struct, frozen=True, gc=False, cache_hash=True):
    path: str
    signature: int
    given: "Given" = ()


class Package(Struct, frozen=True, gc=False):
    """A folder of Python or Go files, or a Java package as the file `seen_from` sees it."""

    language: str
    name: str
    seen_from: str = ""


class Container(Struct, frozen=True, gc=False, cache_hash=True):
    """A list, map, promise or the like from a standard library, or the `method` of one."""

    kind: str
    items: "tuple[Value | None, ...]"
    method: str = ""


class Several(Struct, frozen=True, gc=False, cache_hash=True):
    """Any one of some values or, if `merged`, one value with the members of them all."""

    values: "tuple[Value, ...]"
    merged: bool = False


Value: TypeAlias = Object | Function | Package | Container | Several
# The values of type variables, by the number of their term.
Given: TypeAlias = tuple[tuple[int, Value], ...]


def several(values: Iterable[Value | None], *, merged: bool = False) -> Value | None:
    found: dict[Value, None] = {}
    for value in values:
        if isinstance(value, Several) and value.merged == merged:
            found.update(dict.fromkeys(value.values))
        elif value is not None:
            found[value] = None
    if len(found) > _MOST_ALTERNATIVES and not merged:
        return None
    return Several(tuple(found), merged) if len(found) > 1 else next(iter(found), None)


def leaves(value: Value | None) -> list[Value]:
    """Return the single values in one that may be several."""
    if isinstance(value, Several):
        return [leaf for one in value.values for leaf in leaves(one)]
    return [] if value is None else [value]
