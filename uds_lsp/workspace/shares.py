"""Network paths on Windows. Looking at one signs the user in to its host, so no document may lead to one."""

import os

_IS_WINDOWS = os.name == "nt"
_allowed: set[str] = set()


def allow_share(path: str) -> None:
    """Note that the user has named a path, so that the share which it lies on may be read."""
    if share := _share_of(path):
        _allowed.add(share)


def is_on_other_share(path: str) -> bool:
    return _IS_WINDOWS and (share := _share_of(path)) != "" and share not in _allowed


def _share_of(path: str) -> str:
    drive = os.path.normcase(os.path.splitdrive(path)[0])
    return drive if drive.startswith("\\") else ""
