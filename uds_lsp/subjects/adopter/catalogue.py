"""Fingerprints of the files in every release of UDS. tools/build_catalogue.py writes catalogue.json."""

import os
import re
from functools import cache

import msgspec
from msgspec import Struct

PATH = os.path.join(os.path.dirname(__file__), "catalogue.json")


class Shipped(Struct, frozen=True, array_like=True, gc=False):
    since: str  # The first release that had this file.
    fingerprints: str  # Of each text that it has had, in any locale, with spaces between them.


class Catalogue(Struct, frozen=True):
    releases: list[str]  # Oldest first.
    support_folders: list[str]  # Beside the skills, with no SKILL.md. Some installers copied them too.
    skills: dict[str, Shipped]  # By `<folder>/<file>`.

    def spans(self, version: str) -> bool:
        """Whether it can tell which skills existed at a version, even one that has no tag."""
        return order(self.releases[0]) <= order(version) <= order(self.releases[-1])

    def had(self, name: str, version: str) -> bool:
        return name in self.skills and order(self.skills[name].since) <= order(version)

    def matches(self, name: str, fingerprint: str) -> bool:
        """In any release: an update leaves behind the files that it no longer ships."""
        return name in self.skills and fingerprint in self.skills[name].fingerprints


@cache
def catalogue() -> Catalogue:
    with open(PATH, "rb") as file:
        return msgspec.json.decode(file.read(), type=Catalogue)


@cache
def order(version: str) -> tuple[tuple[int, str], ...]:
    """A key that sorts as Semantic Versioning does. What is no version comes first."""
    found = re.fullmatch(r"(\d+\.\d+\.\d+)(?:-([\w.-]+))?(?:\+.*)?", version[:100], re.ASCII)
    if found is None:
        return ()
    word, release = 10**100, 10**101
    parts = f"{found[1]}.{found[2]}".split(".") if found[2] else found[1].split(".")
    key = tuple((int(part), "") if part.isdigit() else (word, part) for part in parts)
    return key if found[2] else (*key, (release, ""))
