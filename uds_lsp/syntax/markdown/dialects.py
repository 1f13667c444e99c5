"""The indented blocks of site generators, which CommonMark alone would take for code.

Each is turned into a list item, whose body is indented too. Every offset stays as it is.
"""

import re

# These are compiled when first used, since few files need them.
_MKDOCS_BLOCK = r"""(?m)^([ \t>]*)((?:!!!|\?\?\?\+?) ?\w[^\r\n]+|===[!+]{0,2} +"[^\r\n]{2,})"""
_COMPONENT = r"(?m)^<(/?)([A-Z][a-z][\w.]*+)(?![^<>]*/>)"
_COMPONENT_BODY = r"(?m)^( *+</?[A-Z][a-z][^\r\n]*+\r?\n(?:[ \t]*+\r?\n)++)( {4,}+)(?=\S)"


def as_commonmark(source: str) -> str:
    """Return a text of the same length in which admonitions, tabs, definitions and components are lists."""
    source = _with_mkdocs_blocks(source).replace("\n:   ", "\n-   ")
    return _with_components(source) if "\n</" in source else source


def _with_mkdocs_blocks(source: str) -> str:
    """Turn the first line of each admonition and tab into a list item."""

    def item(found: re.Match[str]) -> str:
        line = found[2]
        # A title with markup must stay. Any other becomes a rule, which the next line cannot continue.
        if re.search(r"[\[<`]", line) or len(line) < 7:
            return f"{found[1]}-   x{line[5:]}"
        return f"{found[1]}-   {'_' * (len(line) - 4)}"

    if "!!!" in source or "???" in source or ("===" in source and re.search('===[!+]{0,2} +"', source)):
        return re.sub(_MKDOCS_BLOCK, item, source)
    return source


def _with_components(source: str) -> str:
    """Start a list item after each tag inside an MDX component, where indentation makes no code."""

    def item(found: re.Match[str]) -> str:
        depth, rest = divmod(len(found[2]), 4)
        return found[1] + " " * rest + "-   " * depth

    pieces: list[str] = []
    done = 0
    opened: dict[str, int] = {}
    for tag in re.finditer(_COMPONENT, source):
        if not tag[1]:
            opened.setdefault(tag[2], tag.start())
        elif (start := opened.pop(tag[2], None)) is not None:
            start = max(start, done)
            pieces += source[done:start], re.sub(_COMPONENT_BODY, item, source[start : tag.start()])
            done = tag.start()
    return "".join([*pieces, source[done:]])
