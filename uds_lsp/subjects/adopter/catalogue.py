"""Fingerprints of the files in every release of UDS. tools/build_catalogue.py writes catalogue.json."""

import os
from functools import cache

import msgspec
from msgspec import Struct

from uds_lsp.base.versions import parse_version

PATH = os.path.join(os.path.dirname(__file__), "catalogue.json")


class Shipped(Struct, frozen=True, array_like=True, gc=False):
    since: str  # The first release that had this file.
    fingerprints: str  # Of each text that it has had, in any locale, with spaces between them.


class Catalogue(Struct, frozen=True):
    releases: list[str]  # Oldest first.
    support_folders: list[str]  # Beside the skills, with no SKILL.md. Some installers copied them too.
    skills: dict[str, Shipped]  # By `<folder>/<file>`.

    def spans(self, version: str) -> bool:
        """Say whether the catalogue can tell which skills existed at a version, even one that has no tag."""
        return _is_ordered(self.releases[0], version, self.releases[-1])

    def had(self, name: str, version: str) -> bool:
        return name in self.skills and _is_ordered(self.skills[name].since, version)

    def matches(self, name: str, fingerprint: str) -> bool:
        """Say whether any release had this text, since an update leaves behind files it no longer ships."""
        return name in self.skills and fingerprint in self.skills[name].fingerprints


@cache
def catalogue() -> Catalogue:
    with open(PATH, "rb") as file:
        return msgspec.json.decode(file.read(), type=Catalogue)


def _is_ordered(*texts: str) -> bool:
    """Say whether these are all versions, and none is later than the one after it."""
    versions = [parse_version(text, whole=True) for text in texts]
    keys = [version.precedence for version in versions if version]
    return len(keys) == len(texts) and keys == sorted(keys)
