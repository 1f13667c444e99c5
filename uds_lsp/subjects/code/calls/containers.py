"""What the standard libraries' containers give back, so that a type is not lost on its way through one.

The kinds are list, map, record (a JavaScript object as a map), tuple, promise, option (also Rust's `Result`
and Java's `Optional`), lock, entry (of a map), class (a constructor's type) and callback.
"""

from uds_lsp.subjects.code.calls.values import Container, Value, several
from uds_lsp.syntax.source.program import ARITY, words

_GIVES_ITEM = words(
    "find findLast at pop shift get popleft setdefault getOrDefault remove poll peek getFirst getLast next "
    "computeIfAbsent orElse orElseGet orElseThrow join unwrap expect unwrap_or unwrap_or_else "
    "unwrap_or_default or_insert or_insert_with or_default borrow borrow_mut getValue result"
)
_GIVES_SAME = words(
    "filter slice concat sort reverse toSorted toReversed splice copy catch finally iterator stream sorted "
    "distinct limit toList subList iter iter_mut into_iter rev skip take cloned copied clone collect chain "
    "peekable drain to_vec as_slice as_ref as_mut as_deref as_deref_mut ok ok_or ok_or_else map_err or "
    "or_else context with_context by_ref skip_while take_while"
)
_GIVES_OPTION = words("findFirst findAny first last first_mut last_mut get_mut lock read write try_lock")
_RUST_OPTIONS = words("get pop next find peek remove pop_front pop_back nth")
_GIVES_VALUES = words("values values_mut into_values")
_GIVES_PAIRS = words("entries items entrySet")
_MAPS = words("map then thenApply")
_MAPS_FLAT = words("flatMap flat_map and_then filter_map")
_TAKES_ITEM = (
    _MAPS
    | _MAPS_FLAT
    | words(
        "forEach filter find findLast findIndex some every ifPresent anyMatch allMatch noneMatch removeIf "
        "for_each any all position retain is_some_and sort_by_key find_map take_while skip_while inspect"
    )
)
_COMPARES = words("sort toSorted sort_by")
_METHODS = (
    _GIVES_ITEM
    | _GIVES_SAME
    | _GIVES_OPTION
    | _RUST_OPTIONS
    | _GIVES_VALUES
    | _GIVES_PAIRS
    | _TAKES_ITEM
    | _COMPARES
) | words("getKey keys keySet enumerate entry reduce push add")


def member(container: Container, name: str) -> Value | None:
    """Return a record's value, or a container's method if we know what it gives or takes."""
    if container.kind == "record":
        return container.items[-1]
    name = name.partition(ARITY)[0]
    return Container(container.kind, container.items, name) if name in _METHODS else None


def item(container: Container, position: int = -1) -> Value | None:
    """Return what indexing a container gives."""
    if container.kind != "tuple":
        return container.items[-1]
    if position < 0:
        return several(container.items)
    return container.items[position] if position < len(container.items) else None


def element(container: Container, language: str) -> Value | None:
    """Return what a loop over a container gives."""
    if container.kind == "map":
        return container.items[0] if language == "python" else Container("tuple", container.items)
    return item(container)


def mapping_depth(method: Container) -> int:
    """Return 1 for a method like `map`, 2 for one like `flatMap`, and 0 for any other."""
    return 1 if method.method in _MAPS else 2 if method.method in _MAPS_FLAT else 0


def result(method: Container, language: str) -> Value | None:
    """Return what calling a container's method gives."""
    name, kind, one = method.method, method.kind, item(method)
    if kind == "tuple" and name in ("getKey", "getValue"):
        return item(method, name == "getValue")
    if name in _GIVES_OPTION or (language == "rust" and name in _RUST_OPTIONS):
        return Container("option", (one,))
    if name in _GIVES_ITEM and not (name == "join" and kind == "list"):
        return one
    if name in _GIVES_VALUES:
        return Container("list", (one,))
    if name in ("keys", "keySet") and kind == "map":
        return Container("list", method.items[:1])
    if name in _GIVES_PAIRS or name == "enumerate":
        pair = method.items if kind == "map" else (None, one)
        return Container("list", (Container("tuple", pair),))
    if name == "entry":
        return Container("entry", (one,))
    return Container(kind, method.items) if name in _GIVES_SAME else None


def parameter(method: Container, position: int, language: str) -> Value | None:
    """Return what a container's method takes, or what a callback is given."""
    one = item(method)
    if method.kind == "callback":
        return method.items[position] if position < len(method.items) else None
    if position:
        return None
    if method.method in _TAKES_ITEM:
        if method.kind == "map" and language in ("java", "rust"):
            return Container("callback", method.items if language == "java" else (element(method, language),))
        return Container("callback", (one,))
    if method.method in _COMPARES:
        return Container("callback", (one, one))
    if method.method == "reduce":
        return Container("callback", (None, one))
    return one if method.method in ("push", "add") else None
