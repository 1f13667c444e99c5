"""Read a Markdown text's frontmatter with python-frontmatter, where no position is needed.

Import this module only where it is used: a `check` that finds nothing broken must not pay for it.
"""

import re
from contextlib import suppress
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import with_line_ending
from uds_lsp.syntax.yaml.values import Bare, Value

# The two parsers disagree on tabs, rare line breaks, byte order marks, directives and a glued comment.
_READ_DIFFERENTLY = compiled(r"[\t\x85\u2028\u2029\ufeff]|^%|[|>][-+\d]*#", re.MULTILINE)


class _Loader(yaml.SafeLoader):
    """PyYAML's own parser, which is the strictest in common use. It keeps `1.10` and `no` as written."""


for _type in ("null", "bool", "int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_type}", lambda _, node: Bare(node.value or "null"))
for _type in ("binary", "set"):  # These are no plain values, so they fail to load.
    del _Loader.yaml_constructors[f"tag:yaml.org,2002:{_type}"]


class _QuickLoader(_Loader):
    """The same on libyaml's faster parser. It refuses flow style, tags and anchors, where the two differ."""

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._parser = yaml.CBaseLoader(source)

    def check_event(self, *choices: Any) -> bool:
        return bool(self._parser.check_event(*choices))

    def peek_event(self) -> Any:
        return self._parser.peek_event()

    def get_event(self) -> Any:
        event = self._parser.get_event()
        if any(getattr(event, name, None) for name in ("flow_style", "tag", "anchor")):
            raise yaml.YAMLError
        return event


class _Handler(YAMLHandler):
    def load(self, fm: str, **_: object) -> Any:
        if not _READ_DIFFERENTLY.search(fm):
            with suppress(yaml.YAMLError):
                return yaml.load(fm, _QuickLoader)
        return yaml.load(fm, _Loader)


def read_frontmatter(text: str) -> dict[str, Value] | None:
    """Return the keys of a text's frontmatter, or None if a tool that uses PyYAML could not load them."""
    text, handler = with_line_ending(text).lstrip(), _Handler()
    try:
        keys: dict[str, Any] = frontmatter.parse(text, handler=handler)[0] if handler.detect(text) else {}
    except (yaml.YAMLError, RecursionError, TypeError, ValueError):
        return None
    return keys
