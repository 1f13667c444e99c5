"""What each language must say about its modules."""

from typing import Any

from uds_lsp.subjects.code.calls.files import Files
from uds_lsp.subjects.code.calls.values import Object, Package, Value


class Finder:
    same_for_a_folder = True  # An import means the same in all files of a folder.

    def __init__(self, files: Files) -> None:
        self.files = files

    def find(self, path: str, name: str) -> Value | None:
        """Return what a file's import names, or None if that is not in the project."""
        raise NotImplementedError

    def around(self, path: str) -> Package | None:
        """Return the package whose names a file sees without importing them."""
        return None

    def root(self, path: str, name: str) -> Value | None:
        """Return the package or crate that a name stands for where nothing binds it."""
        return None

    def holders(self, package: Package, name: str) -> list[str]:
        """Return the files of a package that may define a name."""
        return []

    def below(self, module: Object | Package, name: str) -> Value | None:
        """Return a module or package inside another."""
        return None

    def files_of(self, package: Package) -> list[str]:
        """Return the files that importing a package brings in."""
        return []


def table(data: object, *keys: str) -> dict[str, Any]:
    """Return the table at some keys of a manifest, or an empty one if something else is there."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def strings(data: object) -> list[str]:
    """Return the strings in a manifest's value, however it nests them."""
    found, pending = [], [data]
    while pending:
        one = pending.pop()
        if isinstance(one, str):
            found.append(one)
        elif isinstance(one, dict | list):
            pending += reversed(one.values() if isinstance(one, dict) else one)
    return found
