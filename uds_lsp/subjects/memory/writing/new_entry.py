"""An entry to record, as a caller gives it or as it is guessed from a selection."""

import re
from textwrap import dedent
from typing import Annotated, Any

from msgspec import Meta

from uds_lsp.index.operations import Arguments, argument
from uds_lsp.subjects.memory.entries.languages import languages_of
from uds_lsp.subjects.memory.entries.schema import CATEGORIES, FIELDS, NEW_CONFIDENCE
from uds_lsp.workspace.roles import Form, form_of

_COMMENT = re.compile(r"\s*(?:#+|//+|/\*+|\*+|--|;+|<!--|[->]) +(.*?)\s*+(?:\*/|-->)?\s*+$")
_SENTENCE = re.compile(r"(.+?(?:[.!?](?= [A-Z])|[。！？]))\s*(.*)")
_MAX_TRIGGER = 60


_Texts = tuple[str, ...]


def _described(name: str, **usage: Any) -> Meta:
    choices = f" One of {', '.join(FIELDS[name].choices)}." if FIELDS[name].choices else ""
    return argument(FIELDS[name].meaning + choices, **usage)


def _listed(name: str) -> Meta:
    flags = list(dict.fromkeys([f"--{name}", f"--{name.removesuffix('s')}"]))
    return _described(name, flags=flags, commas=True, metavar="A,B")


class NewEntry(Arguments, frozen=True):
    """The standard's fields, laid flat."""

    insight: Annotated[str, _described("insight")]
    category: Annotated[str, _described("category", choices=list(CATEGORIES), metavar="NAME")]
    tags: Annotated[_Texts, _listed("tags")] = ()
    context: Annotated[str, _described("context")] = ""
    anti_pattern: Annotated[str, _described("anti_pattern")] = ""
    resolution: Annotated[str, _described("resolution")] = ""
    bad: Annotated[str, _described("bad")] = ""
    good: Annotated[str, _described("good")] = ""
    triggers: Annotated[_Texts, _described("triggers", flags=["--triggers", "--trigger"])] = ()
    languages: Annotated[_Texts, _listed("languages")] = ()
    frameworks: Annotated[_Texts, _listed("frameworks")] = ()
    exclusions: Annotated[_Texts, _listed("exclusions")] = ()
    universal: Annotated[bool, _described("universal")] = False
    related: Annotated[_Texts, _listed("related")] = ()
    version_bound: Annotated[str, _described("version_bound")] = ""
    expires_at: Annotated[str, _described("expires_at")] = ""
    confidence: Annotated[float, _described("confidence", at_least=0, at_most=1)] = NEW_CONFIDENCE
    topic: Annotated[
        str, argument("Keep it in the category's file for this topic, which is made if need be.")
    ] = ""


def from_selection(path: str, selection: str) -> NewEntry:
    """Return an entry for a selection: its first sentence is the insight, and its code the example."""
    is_code = form_of(path) is Form.CODE
    prose, code = [], []
    for line in selection.splitlines():
        if comment := _COMMENT.match(line):
            prose.append(comment[1])
        elif is_code:
            code.append(line)
        else:
            prose.append(line)
    source = dedent("\n".join(code)).lstrip("\n").rstrip()
    text = " ".join(" ".join(prose).split()) or source.partition("\n")[0].strip()
    sentence = _SENTENCE.match(text) if prose else None
    return NewEntry(
        sentence[1] if sentence else text,
        "pitfall",
        context=sentence[2] if sentence else "",
        bad=source,
        triggers=(source,) if "\n" not in source and len(source) <= _MAX_TRIGGER else (),
        languages=languages_of(path)[:1] if is_code else (),
    )
