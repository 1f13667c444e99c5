"""Read YAML from libyaml's events, going on after errors.

libyaml stops at the first error. We then mask the value at fault with filler of the same length and
parse again, so every offset stays true and one bad key hides no other. Where the error is only that
of a YAML 1.1 reader, ruamel.yaml supplies the events instead.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from uds_lsp.base.limits import MAX_YAML_DEPTH
from uds_lsp.base.wording import shorten
from uds_lsp.syntax.text import Span, without_lone_cr
from uds_lsp.syntax.yaml.errors import Fault, conflict_in, explain, too_dense
from uds_lsp.syntax.yaml.portability import unportable, with_quoted_controls_allowed
from uds_lsp.syntax.yaml.tree import BROKEN, Node, Problem, Yaml

# libyaml follows YAML 1.1, where these three end a line. Private-use characters stand in for them.
_ODD_BREAKS, _STAND_INS = "\x85\u2028\u2029", "\U0010fffb\U0010fffc\U0010fffd"
_HIDE, _REVEAL = str.maketrans(_ODD_BREAKS, _STAND_INS), str.maketrans(_STAND_INS, _ODD_BREAKS)
_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]"
_TOO_DEEP = f"This YAML is nested more than {MAX_YAML_DEPTH} levels deep, which is past the limit."
_MAX_REPAIRS = 20
_REPAIR_BUDGET = 2_000_000  # Characters parsed again, so that a large broken file stays quick.
_SLOWNESS = 10  # How much of that budget a character costs when ruamel.yaml reads it.
_MAX_SLOWLY_READ = 1024 * 1024
_TOO_SLOW = "Some loaders reject what is here, and a file of more than 1 MB is not read past it. Rewrite it."


def parse(text: str, base: int = 0) -> Yaml:
    """Parse `text`, which starts at offset `base` of its file."""
    if text.startswith("\ufeff"):  # A second BOM, which libyaml would skip without counting it.
        rest = text.lstrip("\ufeff")
        return parse(rest, base + len(text) - len(rest))
    if refusal := too_dense(text, base):
        return Yaml([], [refusal])
    source = without_lone_cr(text)
    hidden = not source.isascii() and any(odd in source for odd in _ODD_BREAKS)
    parsed = _parse(source.translate(_HIDE) if hidden else source, text, base)
    if hidden:
        for node in parsed.documents:
            _reveal(node)
    controls = list(re.finditer(_CONTROL, text)) if parsed.problems else []
    return with_quoted_controls_allowed(parsed, controls, base) if controls else parsed


def _parse(source: str, text: str, base: int) -> Yaml:
    """Parse `source`, which is `text` with some characters masked, and mask more after each error."""
    problems: list[Problem] = []
    warnings: list[Problem] = []  # Once there is one, ruamel.yaml reads in libyaml's place.
    masked: dict[int, Span] = {}
    repairs = min(_MAX_REPAIRS, _REPAIR_BUDGET // (len(source) + 1))
    while True:
        tree = _Builder(base, masked, text)
        try:
            tree.read(_events(source, as_1_2=bool(warnings)))
            break
        except _TooDeepError as deep:
            return Yaml(tree.documents, [Problem(deep.args[0], _TOO_DEEP, past_limit=True)])
        except yaml.reader.ReaderError:
            if (control := _control_character(source, base)) is None:
                break
            problems.append(control)
            source = re.sub(_CONTROL, " ", source)
        except yaml.MarkedYAMLError as error:
            at = error.problem_mark.index if error.problem_mark else 0
            if "nesting depth" in (error.problem or ""):
                # libyaml reads ahead in `[[[...` and meets its own limit before we see ours.
                return Yaml([], [Problem(Span(base + at, base + at), _TOO_DEEP, past_limit=True)])
            if conflict := conflict_in(source, base):
                return Yaml(tree.documents, [conflict])
            if not warnings and (warning := unportable(error, source, base)):
                if len(source) > _MAX_SLOWLY_READ:
                    return Yaml(tree.documents, [Problem(warning.span, _TOO_SLOW, past_limit=True)])
                from uds_lsp.syntax.yaml.yaml12 import reads_past

                if control := _control_character(source, base):  # libyaml has yet to come to it.
                    problems.append(control)
                    source = re.sub(_CONTROL, " ", source)
                if reads_past(source, at):
                    warnings.append(warning)
                    repairs = min(repairs, _REPAIR_BUDGET // (_SLOWNESS * len(source)))
                    continue
            fault = explain(error, source, base, tree.last_read, masked)
            if not any(known.span.touches(fault.problem.span) for known in problems):
                problems.append(fault.problem)
            repaired = _mask(source, fault)
            if repairs == 0 or repaired == source:
                break
            if fault.is_value:
                masked[fault.span.start] = fault.span
            source, repairs = repaired, repairs - 1
    return Yaml(tree.documents, problems + tree.problems, warnings, tree.aliases)


def _events(source: str, *, as_1_2: bool) -> Iterator[Any]:
    if not as_1_2:
        return iter(yaml.CBaseLoader(source).get_event, None)
    from uds_lsp.syntax.yaml.yaml12 import read_events

    return read_events(source)


def _control_character(source: str, base: int) -> Problem | None:
    found = re.search(_CONTROL, source)
    if found is None:
        return None
    message = f"YAML does not allow the control character U+{ord(found[0]):04X}. Remove it."
    return Problem(Span(base + found.start(), base + found.end()), message)


def _mask(source: str, fault: Fault) -> str:
    start, end = fault.span.start, fault.span.end
    filler = re.sub(r"[^\r\n]", " ", source[start:end])
    return source[:start] + ("x" + filler[1:] if fault.is_value else filler) + source[end:]


def _reveal(node: Node) -> None:
    node.value = node.value.translate(_REVEAL)
    for item in node.items:
        _reveal(item)


class _TooDeepError(Exception):
    pass


class _Builder:
    """Turns events into nodes. What it has built stays usable when the parser raises."""

    def __init__(self, base: int, masked: dict[int, Span], text: str) -> None:
        self._base, self._masked, self._text = base, masked, text
        self._open = [Node("list", base, base)]
        self.documents = self._open[0].items
        self.problems: list[Problem] = []
        self.aliases: list[Node] = []

    @property
    def last_read(self) -> Node | None:
        """Return the outermost `[` or `{` that is still open, or else the scalar just read."""
        if flow := next((node for node in self._open if node.style), None):
            return flow
        items = self._open[-1].items
        return items[-1] if items and items[-1].kind == "scalar" else None

    def read(self, events: Iterator[Any]) -> None:
        base, masked, opened = self._base, self._masked, self._open
        items = opened[-1].items
        anchors: dict[str, Node] = {}
        for event in events:
            kind = type(event)
            if kind is yaml.ScalarEvent:
                start = event.start_mark.index
                if start in masked:
                    node = self._as_written(masked[start])
                else:
                    end = base + event.end_mark.index
                    node = Node("scalar", base + start, end, event.value, event.style)
                items.append(node)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                start = base + event.start_mark.index
                node = Node("map" if kind is yaml.MappingStartEvent else "list", start, start)
                if event.flow_style:
                    node.style = "flow"
                if len(opened) > MAX_YAML_DEPTH:
                    raise _TooDeepError(Span(start, start + 1))
                items.append(node)
                opened.append(node)
                items = node.items
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                node = opened.pop()
                # A block's end event lies past the comments that follow it.
                node.end = base + event.end_mark.index if node.style else items[-1].end
                if kind is yaml.MappingEndEvent and len({key.value for key in items[::2]}) * 2 < len(items):
                    self._repeated_keys(node)
                items = opened[-1].items
                continue
            elif kind is yaml.AliasEvent:
                span = Span(base + event.start_mark.index, base + event.end_mark.index)
                items.append(self._alias(event.anchor, span, anchors.get(event.anchor)))
                continue
            else:
                continue
            if event.anchor:
                anchors[event.anchor] = node

    def _alias(self, name: str, span: Span, target: Node | None) -> Node:
        if target is None:
            # The name is not quoted, since it may be a password that starts with a star.
            message = "This starts with `*`, so it is an alias with no anchor. If it is text, quote it."
            self.problems.append(Problem(span, message))
        # An alias inside its own anchor is left unresolved, so that no walk of the tree is endless.
        alias = Node("alias", span.start, span.end, name, target=None if target in self._open else target)
        self.aliases.append(alias)
        return alias

    def _as_written(self, span: Span) -> Node:
        value = " ".join(line.strip() for line in self._text[span.start : span.end].split("\n"))
        return Node("scalar", self._base + span.start, self._base + span.end, value, BROKEN)

    def _repeated_keys(self, mapping: Node) -> None:
        seen = set()
        for key, _ in mapping.pairs():
            if key.kind == "scalar" and key.value in seen and key.value != "<<":
                message = f"The key `{shorten(key.value)}` is repeated. Keep one, or merge their values."
                self.problems.append(Problem(key.span, message))
            seen.add(key.value)
