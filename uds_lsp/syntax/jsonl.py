"""JSON Lines as the same tree of nodes that YAML gives, so that one reader and one editor serve both."""

import json

from uds_lsp.base.limits import MAX_YAML_DEPTH
from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.yaml.errors import conflict_in, too_dense
from uds_lsp.syntax.yaml.tree import Node, Problem, Yaml

_LINE = compiled(r"\S[^\r\n]*")
_TOKEN = compiled(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{}]|[^\s,:\[\]{}"]+')


def parse_lines(text: str) -> Yaml:
    """Return one document for each line that is not blank. A half-typed line gives what it has so far."""
    if refusal := too_dense(text, 0):
        return Yaml([], [refusal])
    documents, problems = [], []
    for line in _LINE.finditer(text):
        try:
            json.loads(line[0])
        except (ValueError, RecursionError) as error:
            at = line.start() + min(getattr(error, "pos", 0), len(line[0]) - 1)
            reason = getattr(error, "msg", "it is past a limit").removesuffix(" at")
            message = f"This line is not one JSON object: {reason[0].lower()}{reason[1:]}."
            problems.append(Problem(Span(at, at + 1), message))
        documents += _nodes(text, *line.span())[:1]
    conflict = conflict_in(text, 0) if problems else None
    return Yaml(documents, [conflict] if conflict else problems)


def _nodes(text: str, start: int, end: int) -> list[Node]:
    opened = [Node("list", start, end)]
    for found in _TOKEN.finditer(text, start, end):
        token = found[0]
        if token in ("[", "{"):
            if len(opened) > MAX_YAML_DEPTH:
                break
            node = Node("map" if token == "{" else "list", found.start(), end, style="flow")
            opened[-1].items.append(node)
            opened.append(node)
        elif token in ("]", "}"):
            if len(opened) > 1:
                opened.pop().end = found.end()
        elif token[0] == '"':
            opened[-1].items.append(Node("scalar", *found.span(), _string(token), '"'))
        else:
            opened[-1].items.append(Node("scalar", *found.span(), token))
    return opened[0].items


def _string(token: str) -> str:
    if "\\" not in token:
        return token[1:].removesuffix('"')
    try:
        # An escape can stand for half a character, which could be neither cached nor printed.
        return str(json.loads(token)).encode(errors="replace").decode()
    except ValueError:
        return token[1:]
