"""The pushes that one person has had: their cooldowns, and the counts that the store does not have yet.

They are kept in the user's state folder, which is no cache and is never pruned.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

import msgspec
from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry


class Pushed(Struct, array_like=True, gc=False):
    created_at: str
    day: str = ""  # Of the last push.
    waiting: int = 0  # The pushes that have not reached the store.


# By `key_of` an entry, and then by its id, since two entries may be worded alike.
Pushes = dict[str, dict[str, Pushed]]


def key_of(entry: Entry) -> str:
    """Return a name for a lesson that outlasts a renumbering. Another branch may give its id to another."""
    return _digest(f"{entry.created_at} {entry.insight}")


def pushes_in(store: str) -> Pushes:
    with suppress(OSError, msgspec.DecodeError), open(_path(store), "rb") as stream:
        return msgspec.json.decode(stream.read(), type=Pushes)
    return {}


class Cooldowns:
    """Says which lessons rest for this person."""

    def __init__(self, days: int) -> None:
        self._days, self._now = days, today()
        self._stores: dict[str, Pushes] = {}

    def rests(self, entry: Entry) -> bool:
        # A date that no count of ours brought is from a writer that keeps cooldowns in the store.
        days = [entry.last_surfaced] if entry.last_surfaced > entry.last_counted else []
        if entry.store not in self._stores:
            self._stores[entry.store] = pushes_in(entry.store)
        if pushes := self._stores[entry.store]:
            days += (one.day for one in pushes.get(key_of(entry), {}).values())
        return any(lifecycle.within(day, self._days, self._now) for day in days)


def count_pushes(entries: Iterable[Entry], times: int = 1) -> None:
    """Start the cooldown of some lessons, and count a push of each. No file of the project is touched."""
    stores: dict[str, list[Entry]] = {}
    for entry in entries:
        stores.setdefault(entry.store, []).append(entry)
    for store, own in stores.items():
        with _changing(store) as pushes:
            for entry in own:
                pushed = pushes.setdefault(key_of(entry), {}).setdefault(entry.id, Pushed(entry.created_at))
                pushed.day, pushed.waiting = today().isoformat(), pushed.waiting + times


def note_delivered(store: str, counts: Mapping[tuple[str, str], int]) -> None:
    """Take the counts that a store now has, by key and id, from those that wait."""
    with _changing(store) as pushes:
        for (key, id), number in counts.items():
            if pushed := pushes.get(key, {}).get(id):
                pushed.waiting = max(0, pushed.waiting - number)


@contextmanager
def _changing(store: str) -> Iterator[Pushes]:
    from uds_lsp.workspace.locks import project_lock
    from uds_lsp.workspace.writes import replace_bytes

    path = _path(store)
    above = os.path.dirname(os.path.dirname(path))  # Writing the file locks its own folder.
    try:
        os.makedirs(above, mode=0o700, exist_ok=True)
        with project_lock(above):
            pushes = pushes_in(store)
            yield pushes
            replace_bytes(path, msgspec.json.encode(pushes), durable=False)
    except OSError as error:
        raise UserError(f"The cooldown cannot be kept in {path}: {error.strerror}.") from error


def _path(store: str) -> str:
    import platformdirs

    folder = platformdirs.user_state_dir("uds-lsp", appauthor=False)
    return os.path.join(folder, "pushes", f"{_digest(store)}.json")


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
