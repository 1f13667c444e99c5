"""OpenCC's converters between the Chinese scripts."""

import os
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opencc import OpenCC


@cache
def converter(name: str) -> "OpenCC":
    """Return one such as `t2s`. Given that name alone, OpenCC would prefer a `t2s.json` in the project."""
    import opencc

    return opencc.OpenCC(
        os.path.join(os.path.dirname(opencc.__file__), "clib", "share", "opencc", f"{name}.json")
    )
