"""Version numbers as people write them: `1.2`, `v1.2.3`, `6.0.0-beta.2`."""

import re
from functools import lru_cache

from msgspec import Struct

from uds_lsp.base.patterns import compiled

# The first lookahead keeps a date such as 2026-01-05 from being read as version 2026.
_VERSION = compiled(
    r"[vV]?(?!\d+-\d\d-)(\d{1,9}+(?:\.\d{1,9}+){0,3}+)(?!\d)(?:-([\w.-]{1,100}))?(?:\+[\w.-]*)?", re.ASCII
)
Release = tuple[int, ...]


class Version(Struct, frozen=True):
    numbers: tuple[int, ...]  # As many as were written.
    prerelease: str = ""

    @property
    def release(self) -> Release:
        """Return the numbers padded to four, so that `1.2` and `1.2.0` are equal."""
        return self.numbers + (0,) * (4 - len(self.numbers))

    @property
    def precedence(self) -> tuple[Release, bool, list[tuple[bool, int, str]]]:
        """Return a key that sorts as Semantic Versioning does: a prerelease comes before its release."""
        parts = self.prerelease.split(".")
        labels = [(False, int(part), "") if part.isdigit() else (True, 0, part) for part in parts]
        return self.release, not self.prerelease, labels


@lru_cache(maxsize=1024)
def parse_version(text: str, *, whole: bool = False) -> Version | None:
    """Return the version that a text starts with, or None. With `whole`, nothing may follow it."""
    found = _VERSION.fullmatch(text) if whole else _VERSION.match(text)
    return Version(tuple(map(int, found[1].split("."))), found[2] or "") if found else None


def release_of(text: str) -> Release:
    """Return the release that a text starts with. With none it is empty, and so sorts before all."""
    version = parse_version(text)
    return version.release if version else ()
