"""Regular expressions that are compiled when first used.

A command imports modules with some hundreds of them and uses few. Compiling all took a tenth of a short run.
"""

import re
from typing import Any, AnyStr, cast


class _Waiting:
    def __init__(self, source: Any, flags: int) -> None:
        self._given = source, flags

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = getattr(re.compile(*self._given), name)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy made the usual way would ask `__getattr__` for `_given`, without end."""
        return _Waiting, self._given


def compiled(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Return what has the attributes of `re.compile`'s result.

    It cannot be passed to the functions of `re`, and it is not the `re` of its matches.
    """
    return cast(re.Pattern[AnyStr], _Waiting(source, flags))
