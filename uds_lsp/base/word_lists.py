"""The lists of words and phrases that come with this program."""

import os


def lines_of(module: str, name: str) -> list[str]:
    """Return the lines of the list that lies beside a module's file, without blank ones and comments."""
    with open(os.path.join(os.path.dirname(module), name), encoding="utf-8") as file:
        return [line for line in file.read().splitlines() if line and not line.startswith("#")]
