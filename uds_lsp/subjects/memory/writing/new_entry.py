"""An entry to record, as a caller gives it or as it is guessed from a selection."""

import re
from textwrap import dedent
from typing import Annotated, Any

from msgspec import Meta

from uds_lsp.base.patterns import compiled
from uds_lsp.index.operations import Arguments, argument
from uds_lsp.subjects.memory.entries.languages import languages_of
from uds_lsp.subjects.memory.entries.schema import CATEGORIES, FIELDS, NEW_CONFIDENCE
from uds_lsp.workspace.roles import Form, form_of

_COMMENT = compiled(r"\s*(?:#+|//+|/\*+|\*+|--|;+|<!--|[->]) +(.*?)\s*+(?:\*/|-->)?\s*+$")
_SENTENCE = compiled(r"(.+?(?:[.!?](?= [A-Z])|[。！？]))\s*(.*)")
_MAX_TRIGGER = 60
_CALL = compiled(
    r"(?<![\w$])(?<!def )(?<!function )(?<!fn )(?<!func )((?:[A-Za-z_$][\w$]*+(?:\.|::))?[A-Za-z_$][\w$]*+)\("
)
# Calls that are in every file, and what only looks like a call.
_EVERYWHERE = frozenset(
    "if for while switch catch return function super print len str int range console.log require "  # noqa: SIM905
    "fmt.Println".split()
)
# In prose: code in backticks, an error's code or class, or a name with a dot, an underscore or a hump.
_NAMES_IN_PROSE = (
    r"`([^`\n]{3,60})`",
    r"\b(E[A-Z]{4,}|[A-Z]\w+(?:Error|Exception))\b",
    r"\b([A-Za-z]\w+(?:[._][A-Za-z]\w+)+|[a-z]+(?:[A-Z][a-z]+)+)\b",
)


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
    every_use: Annotated[bool, _described("every_use")] = False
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
        triggers=tuple(filter(None, [_trigger_in(source) if source else _trigger_in_prose(text)])),
        languages=languages_of(path)[:1] if is_code else (),
    )


def _trigger_in(code: str) -> str:
    """Return what other code with the same fault would hold too: the main call, or else a short line."""
    calls = [name for name in _CALL.findall(code) if name not in _EVERYWHERE and len(name) < _MAX_TRIGGER]
    if calls:
        name = max(calls, key=lambda call: len(call.rpartition(".")[2]))
        owner, dot, member = name.rpartition(".")
        # What comes before the dot is a variable if the code assigns it, or if it has a variable's name.
        is_local = (
            owner in ("self", "this") or len(owner) == 1 or re.search(rf"\b{re.escape(owner)} *:?=", code)
        )
        return f".{member}(" if dot and is_local else f"{name}("
    if default := re.search(r"= *(?:\[\]|\{\})(?= *[,)])", code):
        return default[0]
    line = code.strip()
    return line if "\n" not in line and len(line) <= _MAX_TRIGGER else ""


def _trigger_in_prose(text: str) -> str:
    names = (found[1] for pattern in _NAMES_IN_PROSE if (found := re.search(pattern, text, re.ASCII)))
    return next(names, "")
