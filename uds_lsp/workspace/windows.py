"""What only Windows needs: a file's change time, and patience with programs that hold a file open."""

import ctypes
import sys
import time
from collections.abc import Callable
from ctypes import wintypes

assert sys.platform == "win32"  # Type checkers on other systems read no further.

_READ_ATTRIBUTES, _DELETE, _SHARE_ALL, _OPEN_EXISTING, _FOLDERS_TOO = 0x80, 0x10000, 7, 3, 0x2000000
_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32
_NO_HANDLE = wintypes.HANDLE(-1).value
_YEAR_1970 = 116_444_736_000_000_000  # In Windows' steps of 100 ns since 1601.
_PATIENCE_SECONDS, _RETRY_SECONDS = 3, 0.02
_BasicInfo = ctypes.c_int64 * 5  # The times of creation, access, writing and change, and the attributes.

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.restype = wintypes.HANDLE


def change_time(path: str) -> int | None:
    """Return when a file's content or times last changed. `st_ctime` is when it was created."""
    try:
        handle, info = _open(path, _READ_ATTRIBUTES), _BasicInfo()
    except OSError:
        return None
    _kernel.GetFileInformationByHandleEx(handle, 0, info, ctypes.sizeof(info))
    _kernel.CloseHandle(handle)
    return (info[3] - _YEAR_1970) * 100 if info[3] > _YEAR_1970 else None  # FAT keeps none.


def wait_until_free(path: str) -> None:
    """Wait until no program holds a file so that it cannot be replaced."""
    patiently(lambda: _kernel.CloseHandle(_open(path, _DELETE)))


def patiently(step: Callable[[], object]) -> None:
    """Replace, move or delete a file, which a virus scanner or a reader may have open for a moment."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            step()
        except PermissionError as error:
            if error.winerror not in (_ACCESS_DENIED, _SHARING_VIOLATION):
                raise
            if time.monotonic() > deadline:
                doubt = ", or access is denied" if error.winerror == _ACCESS_DENIED else ""
                raise PermissionError(error.errno, f"Another program has it open{doubt}") from error
            time.sleep(_RETRY_SECONDS)
        else:
            return


def _open(path: str, access: int) -> wintypes.HANDLE:
    handle = _kernel.CreateFileW(path, access, _SHARE_ALL, None, _OPEN_EXISTING, _FOLDERS_TOO, None)
    if handle == _NO_HANDLE:
        raise ctypes.WinError(ctypes.get_last_error())
    return wintypes.HANDLE(handle)
