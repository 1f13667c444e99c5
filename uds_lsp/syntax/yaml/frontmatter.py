"""Read a Markdown text's frontmatter with python-frontmatter, where no position is needed.

Import this module only where it is used: a `check` that finds nothing broken must not pay for it.
"""

from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from uds_lsp.syntax.text import with_line_ending
from uds_lsp.syntax.yaml.values import Bare, Value


class _Loader(yaml.SafeLoader):
    """PyYAML's own parser, which is the strictest in common use. It keeps `1.10` and `no` as written."""


for _type in ("null", "bool", "int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_type}", lambda _, node: Bare(node.value or "null"))
for _type in ("binary", "set"):  # These are no plain values, so they fail to load.
    del _Loader.yaml_constructors[f"tag:yaml.org,2002:{_type}"]


class _Handler(YAMLHandler):
    def load(self, fm: str, **_: object) -> Any:
        return yaml.load(fm, _Loader)


def read_frontmatter(text: str) -> dict[str, Value] | None:
    """Return the keys of a text's frontmatter, or None if a tool that uses PyYAML could not load them."""
    text, handler = with_line_ending(text).lstrip(), _Handler()
    try:
        keys: dict[str, Any] = frontmatter.parse(text, handler=handler)[0] if handler.detect(text) else {}
    except (yaml.YAMLError, RecursionError, TypeError, ValueError):
        return None
    return keys
