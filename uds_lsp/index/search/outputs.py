"""The parts of a failed command's output that say little of its cause."""

from uds_lsp.base.patterns import compiled

# A run prints these whether or not it fails: Python's, Node's and npm's warnings, and pytest's header.
_BESIDE_THE_POINT = compiled(
    r"(?m)^\S+:\d+: \w*Warning: .*\n(?:(?:.*\n){0,4}? +(?:warnings\.)?warn\(.*\n)?"
    r"|^=+ warnings summary =+\n(?:(?!=|-- Docs:|\d+ \w+ed\b).*\n)*"
    r"|^(?:npm (?i:warn)|\(node:\d+\) .*Warning:).*\n"
    r"|^=+ test session starts =+\n(?:.+\n){0,10}?collect(?:ed|ing) .*\n"
)
_EXCERPT = compiled(r"\s\s|\t|>|\s?\d+ \|")
_MESSAGE = compiled(r"(?i)[\s|]*(?:[\w.]*(?:error|exception)|fatal|caused by|\[cause|code)\b[^(=\n]{0,40}:")


def without_warnings(output: str) -> str:
    return _BESIDE_THE_POINT.sub("", output)


def without_excerpts(output: str) -> str:
    """Return an output without the lines that may be source code: the indented ones that state no error."""
    return "\n".join(line for line in output.splitlines() if not _EXCERPT.match(line) or _MESSAGE.match(line))
