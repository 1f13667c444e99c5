"""Keep a result small enough for an assistant's context, and say what was left out."""

from collections.abc import Iterator
from typing import Any

import msgspec

MAX_BYTES = 60_000
_MAX_TEXT = 4_000


def capped(result: object, *, whole_texts: bool) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.to_builtins(result)
    data = data if whole_texts else _clipped(data)
    omitted: dict[str, int] = {}
    while (excess := _size(data) - MAX_BYTES) > 0:
        # Single items stay as long as possible, so that paging always moves on.
        name, items = max(
            _lists(data, ""), key=lambda pair: (len(pair[1]) > 1, _size(pair[1])), default=("", [])
        )
        if not items:
            break
        # At most half at a time, so that several long lists all keep their start.
        cut = max(1, min(len(items) // 2, len(items) * excess // _size(items)))
        del items[-cut:]
        omitted[name] = omitted.get(name, 0) + cut
        data["omitted"] = omitted
    return data


def _clipped(value: Any) -> Any:
    if isinstance(value, str):
        return value if len(value) <= _MAX_TEXT else value[:_MAX_TEXT] + "… (cut)"
    if isinstance(value, dict):
        return {key: _clipped(item) for key, item in value.items()}
    return list(map(_clipped, value)) if isinstance(value, list | tuple) else value


def _lists(value: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    """Yield the outermost lists, and those inside an item that is alone in its list."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _lists(item, f"{name}.{key}".lstrip("."))
    elif isinstance(value, list) and value:
        yield name, value
        if len(value) == 1:
            yield from _lists(value[0], name)


def _size(value: object) -> int:
    return len(msgspec.json.encode(value))
