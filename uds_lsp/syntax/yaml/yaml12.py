"""Read YAML 1.2 with ruamel.yaml, for the few texts that libyaml rejects because it follows YAML 1.1.

It is some thirty times slower than libyaml, and is imported only after libyaml has failed.
"""

import re
import warnings
from collections.abc import Iterator
from typing import Any

import yaml
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.scanner import Scanner

from uds_lsp.syntax.text import Span, line_at

_LINE_ENDS = "\0\r\n"


class _Scanner(Scanner):
    """Adds what YAML 1.2 allows and ruamel.yaml lacks: tabs that do not indent, and long keys in `{...}`."""

    def stale_possible_simple_keys(self) -> None:
        keys, opened = self.possible_simple_keys, self.flow_context
        in_maps = {level: keys.pop(level) for level in list(keys) if opened[level - 1 : level] == ["{"]}
        super().stale_possible_simple_keys()
        keys.update(in_maps)

    def scan_to_next_token(self) -> Any:
        super().scan_to_next_token()
        while self.reader.peek() == "\t":
            blanks = self._blanks()
            ends_line = self.reader.peek(len(blanks)) in f"#{_LINE_ENDS}"
            if not ends_line and self.reader.column <= self.indent:
                return
            self.reader.forward(len(blanks))
            self.allow_simple_key = False  # What follows on this line would be indented by the tab.
            super().scan_to_next_token()

    def scan_plain_spaces(self, indent: Any, start_mark: Any) -> Any:
        blanks = self._blanks()
        self.reader.forward(len(blanks))
        if self.reader.peek() not in _LINE_ENDS:
            return [blanks] if blanks else []
        folded = super().scan_plain_spaces(indent, start_mark)
        if self.reader.column >= indent:
            self.reader.forward(len(self._blanks()))
        return folded

    def _blanks(self) -> str:
        length = 0
        while self.reader.peek(length) in " \t":
            length += 1
        return str(self.reader.prefix(length))


def read_events(source: str) -> Iterator[Any]:
    """Yield a text's events, and raise its error, in the types that libyaml uses."""
    reader = YAML(typ="base", pure=True)
    reader.Scanner = _Scanner
    # A reader of 1.2 must also take a later minor version, which ruamel.yaml does not.
    source = re.sub(r"(?m)^(%YAML +1\.)[3-9]\b", r"\g<1>2", source)
    if opening := re.match(r"(?:(?:\.\.\.)?[ \t]*(?:(?<!\.)#.*)?\r?\n)*+", source):  # It may end no document.
        source = opening[0].replace("...", "   ") + source[opening.end() :]
    try:
        with warnings.catch_warnings(action="ignore"):
            yield from filter(None, map(_converted, reader.parse(source)))
    except MarkedYAMLError as error:
        raise yaml.MarkedYAMLError(
            error.context, error.context_mark, error.problem, error.problem_mark
        ) from error
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        mark = reader.reader.get_mark()
        raise yaml.MarkedYAMLError(problem="it cannot be read", problem_mark=mark) from error


def reads_past(source: str, offset: int) -> bool:
    """Say whether YAML 1.2 finds no fault in the line where libyaml found one, nor before it."""
    line, anchors, reached = line_at(source, offset), set(), False
    try:
        for event in read_events(source):
            if (start := event.start_mark.index) > line.end:
                break
            if not isinstance(event, yaml.AliasEvent):
                anchors.add(getattr(event, "anchor", None))
            elif event.anchor not in anchors and start >= line.start:
                return False
            reached = event.end_mark.index >= offset
    except yaml.MarkedYAMLError as error:
        mark: Any = error.problem_mark
        return reached and mark.index > line.end
    return True


def is_valid_value(text: str, span: Span) -> bool:
    """Say whether part of a text is a value in YAML 1.2 as it stands, so that quotes would change it."""
    try:
        found = list(read_events(f"key: {text[span.start : span.end]}"))
    except yaml.MarkedYAMLError:
        return False
    aliases = (event.anchor for event in found if isinstance(event, yaml.AliasEvent))
    return all(f"&{name}" in text[: span.end] for name in aliases)


def _converted(event: Any) -> Any:
    marks = {"start_mark": event.start_mark, "end_mark": event.end_mark}
    if isinstance(event, events.ScalarEvent):
        # As in JSON, two escapes may stand for one character.
        value = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return yaml.ScalarEvent(event.anchor, None, (True, True), value, style=event.style or "", **marks)
    if isinstance(event, events.AliasEvent):
        return yaml.AliasEvent(event.anchor, **marks)
    if isinstance(event, events.MappingStartEvent):
        return yaml.MappingStartEvent(event.anchor, None, True, flow_style=event.flow_style, **marks)
    if isinstance(event, events.SequenceStartEvent):
        return yaml.SequenceStartEvent(event.anchor, None, True, flow_style=event.flow_style, **marks)
    if isinstance(event, events.MappingEndEvent):
        return yaml.MappingEndEvent(**marks)
    return yaml.SequenceEndEvent(**marks) if isinstance(event, events.SequenceEndEvent) else None
