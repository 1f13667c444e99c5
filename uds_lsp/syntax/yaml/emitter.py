"""Have ruamel.yaml write a value, in a spelling on which readers of YAML 1.1 and 1.2 agree."""

import io
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.emitter import Emitter
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.yaml.values import Bare, Scalar, Value, takes_lines, text_of

_UNPRINTABLE = compiled(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]")


class _PortableEmitter(Emitter):
    def choose_scalar_style(self) -> Any:
        event = self.event
        style = super().choose_scalar_style() if event.value else event.style or '"'
        # In `[...]` and `{...}`, readers of YAML 1.1 end plain text at these marks.
        cut_short = not style and self.flow_level and re.search(r"[?:]", event.value)
        return '"' if cut_short or (style == "'" and event.style != "'") else style


class _Writer(YAML):
    def official_plug_ins(self) -> list[str]:
        return []  # Searching the disk for them takes longer than the writing.


def emit(value: Value, *, flow: bool, quote: str = "") -> str:
    """Return the YAML of a map or a list. `quote` is the mark that its text must have."""
    writer, out = _Writer(pure=True), io.StringIO()
    writer.Emitter = _PortableEmitter
    writer.width = sys.maxsize
    writer.indent(mapping=2, sequence=2 if flow else 4, offset=0 if flow else 2)
    opening = [events.StreamStartEvent(), events.DocumentStartEvent()]
    closing = [events.DocumentEndEvent(), events.StreamEndEvent()]
    writer.emit([*opening, *_events(value, flow, quote), *closing], out)
    return out.getvalue().removesuffix("\n")


def _events(value: Value, flow: bool, quote: str) -> Iterator[events.Event]:
    if isinstance(value, Scalar):
        yield _scalar_event(value, quote)
    elif isinstance(value, Mapping):
        yield events.MappingStartEvent(None, None, True, flow_style=flow)
        for key, item in value.items():
            yield _scalar_event(key, "")
            yield from _events(item, flow or not takes_lines(item), quote)
        yield events.MappingEndEvent()
    else:
        yield events.SequenceStartEvent(None, None, True, flow_style=flow)
        for item in value:
            yield from _events(item, flow or not takes_lines(item), quote)
        yield events.SequenceEndEvent()


def _scalar_event(value: Scalar, quote: str) -> events.Event:
    text, style = text_of(value), quote or None
    if _UNPRINTABLE.search(text):
        style = "|" if not quote and _fits_literal(text) else '"'
    is_bare = isinstance(value, Bare) and text not in ("=", "<<")  # PyYAML loads neither as a value.
    may_be_plain = is_bare or not isinstance(value, str) or _reads_as_text(text)
    return events.ScalarEvent(None, None, (may_be_plain and not style, True, True), text, style=style)


def _fits_literal(text: str) -> bool:
    return "\n" in text and text == text.strip() and text.replace("\n", "").replace("\t", "").isprintable()


def _reads_as_text(text: str) -> bool:
    """Say whether no reader takes this for a number, a date or a boolean, as YAML 1.1 takes `no`."""
    tags = (resolver.resolve(ScalarNode, text, (True, False)) for resolver in _resolvers())
    return all(str(tag).endswith(":str") for tag in tags)


@cache
def _resolvers() -> list[VersionedResolver]:
    return [VersionedResolver(version) for version in ((1, 1), (1, 2))]
