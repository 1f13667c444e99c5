"""Whose process is at the other end of a connection over loopback."""

import os
import sys
from contextlib import suppress

_TABLES = ("/proc/net/tcp", "/proc/net/tcp6")  # A client's socket may be of either family.


def is_another_user(client_port: int, server_port: int) -> bool:
    """Say whether the client's socket is that of neither this user nor root. Only Linux tells."""
    if sys.platform != "linux":  # On Windows the tables' paths would name a folder that anyone can make.
        return False
    client, server = f":{client_port:04X}", f":{server_port:04X}"
    rows: list[list[str]] = []
    for table in _TABLES:
        with suppress(OSError), open(table) as lines:
            rows += (line.split() for line in lines if server in line)
    users = {int(row[7]) for row in rows if row[1].endswith(client) and row[2].endswith(server)}
    return bool(rows) and not (users and users <= {0, os.getuid()})
