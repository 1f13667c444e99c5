"""Write YAML values so that users' text reads back as the same text."""

import io
import re
import sys


def scalar(text: str, *, quoted: bool = False, in_flow: bool = False) -> str:
    """`text` as a one-line YAML scalar, in quotes only where it needs them or `quoted` asks."""
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    def dump(value: str) -> str:
        writer, out = YAML(), io.StringIO()
        writer.version = (1, 1)  # Also quotes `yes` and `no`, which many readers take for booleans.
        writer.width = sys.maxsize
        writer.default_flow_style = in_flow
        writer.dump([value], out)
        item = out.getvalue().split("---", 1)[1].strip()
        return item[1:-1] if in_flow else item[2:]

    if not quoted and not re.search(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", text) and dump(text) == text:
        return text
    return dump(DoubleQuotedScalarString(text))
