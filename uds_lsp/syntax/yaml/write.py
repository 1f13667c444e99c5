"""Write values as YAML that any loader reads back as the same values.

ruamel.yaml is imported by the first call, since most runs write nothing.
"""

from collections.abc import Mapping, Sequence

from uds_lsp.syntax.yaml.values import Scalar, Value


def scalar(value: Scalar, *, quote: str = "", in_flow: bool = False) -> str:
    """Return a scalar on one line, in quotes only where it needs them or `quote` names a mark."""
    from uds_lsp.syntax.yaml.emitter import emit

    if in_flow or "\n" in str(value):
        return emit([value], flow=True, quote=quote)[1:-1]
    return emit([value], flow=False, quote=quote).lstrip(" ").removeprefix("- ")


def inline(value: Value) -> str:
    """Return any value on one line, fit to stand inside `[...]` or `{...}`."""
    from uds_lsp.syntax.yaml.emitter import emit

    return scalar(value, in_flow=True) if isinstance(value, Scalar) else emit(value, flow=True)


def block(value: Sequence[Value] | Mapping[str, Value]) -> list[str]:
    """Return the lines of a map or a list in block style, starting in the first column."""
    from uds_lsp.syntax.yaml.emitter import emit

    lines = emit(value, flow=False).split("\n")
    margin = len(lines[0]) - len(lines[0].lstrip(" "))
    return [line[margin:] for line in lines]


def frontmatter_lines(values: Mapping[str, Value]) -> list[str]:
    """Return the lines of a new frontmatter, with the dashes around it."""
    return ["---", *block(values), "---"]
