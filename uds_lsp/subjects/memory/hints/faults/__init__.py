"""Well-known faults, each with how a lesson speaks of it and how code shows it.

Most lessons are about a fault that many have met. What shows such a fault, and what makes its likeness
harmless, is seldom in the lesson, so the TOML files beside this one say it. The keys of a fault are:

- `ground`: what the hint says that it rests on.
- `words`: a trigger must have one of these tokens, in lower case.
- `lesson`, `unless`: the lesson must match the first pattern and not the second. They see its insight,
  advice and good example, or with `of = "insight"` that alone, in lower case and the Simplified script.
- `spelt`: a trigger that matches this, without its spaces, names the fault if the lesson's words name none.
- `at`: the pattern of the fault, which must overlap the trigger's match. It begins in code, or in the part
  that `within` names.
- `files`: "product", which is all but tests, or "library", which is not scripts either, "tests" or "all".
- `VIEW.has`, `VIEW.lacks`: patterns that a view of the place must have or lack. `Site` has the views.

Patterns see `"` for every `'`. `(?&name)` stands for one of the `pieces`, and `(?P=name)` for the text that
a group of `at` took.
"""

import os
import re
from functools import cache
from typing import Literal

from msgspec import Struct, convert

from uds_lsp.base.patterns import compiled
from uds_lsp.index.cache import CacheFile
from uds_lsp.index.search.words import folded
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.hints.breadth import is_rare, names_in
from uds_lsp.subjects.memory.hints.code_text import CodeText, Part
from uds_lsp.subjects.memory.hints.site import Site
from uds_lsp.subjects.memory.store.triggers import tokens_of
from uds_lsp.syntax.text import Span

Files = Literal["product", "library", "tests", "all"]

_CATALOGUES = {
    **{language: language for language in ("python", "go", "java", "rust")},
    **dict.fromkeys(("javascript", "typescript", "vue", "svelte", "html"), "javascript"),
}
LANGUAGES = tuple(dict.fromkeys(_CATALOGUES.values()))
# Linters know these faults too, and whoever told one to pass over a line has thought about it.
_EXCUSED = compiled(
    r"\b(?:noqa(?!: ?E501\s*$)|nosec|nolint|NOSONAR|nosemgrep|eslint-disable-line|pylint: ?disable)\b"
)
_EXCUSED_BELOW = compiled(r"\b(?:eslint-disable-next-line|biome-ignore)\b")
_MAX_READ = 1000


class _Test(Struct, frozen=True, forbid_unknown_fields=True):
    has: str | tuple[str, ...] = ()
    lacks: str = ""


class Fault(Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    ground: str
    words: str
    at: str
    lesson: str = ""
    unless: str = ""
    spelt: str = ""
    of: Literal["lesson", "insight"] = "lesson"
    within: Part = "code"
    files: Files = "product"
    views: dict[str, _Test] = {}

    def is_at(self, code: CodeText, span: Span) -> bool:
        """Say whether the code at a trigger's match has this fault."""
        text = code.quoted if self.within == "comment" else code.plain
        statement = code.statement(span)
        for found in _spaced(self.at).finditer(text, statement.start, min(statement.end + 1, span.end + 500)):
            if found.start() >= span.end:
                break
            if found.end() > span.start and self._is_within(code, found):
                site, taken = Site(code, Span(*found.span())), found.groupdict("")
                if all(_passes(test, getattr(site, view), taken) for view, test in self.views.items()):
                    return self.within == "comment" or not _is_excused(site)
        return False

    def _is_within(self, code: CodeText, found: re.Match[str]) -> bool:
        if self.within == "comment":  # Its first mark counts as code.
            return code.part_at(found.start() + 1) == "comment"
        return code.part_at(found.start()) in ("code", self.within)


def faults_of(entry: Entry, trigger: str, language: str) -> list[Fault]:
    """Return the well-known faults that a lesson is about, and that this trigger of it can point at."""
    by_word = _by_word(_CATALOGUES.get(language, ""))
    tokens = tokens_of(trigger)
    named = list(dict.fromkeys(fault for token in tokens for fault in by_word.get(token, ())))
    if not named:
        return []
    # With a name of the user's own, as in `ledger.fork(`, the trigger is about something else.
    own = [one for one in names_in(trigger) if is_rare(one)]
    named = [
        one
        for one in named
        if all(name in f"{one.words} {one.at}".lower() for name in own) or _spaced(one.at).fullmatch(trigger)
    ]
    whole = (entry.insight, entry.anti_pattern, entry.resolution, entry.good)
    said = {"insight": as_read(entry.insight), "lesson": " ".join(map(as_read, whole))}
    meant = [one for one in named if re.search(one.lesson, said[one.of])]
    meant = [one for one in meant if not (one.unless and re.search(one.unless, said[one.of]))]
    return meant or [one for one in named if one.spelt and re.search(one.spelt, "".join(tokens))]


def as_read(text: str) -> str:
    """Return a lesson's field as patterns see it: its start, on one line, in lower case and one script."""
    return folded(" ".join(text[:_MAX_READ].split()))


def _is_excused(site: Site) -> bool:
    above, _, own = site.line.rpartition("\n")
    return bool(_EXCUSED.search(own) or _EXCUSED_BELOW.search(above))


def _passes(test: _Test, text: str, taken: dict[str, str]) -> bool:
    def holds(pattern: str) -> bool:
        filled = re.sub(r"\(\?P=(\w+)\)", lambda name: re.escape(taken[name[1]]), pattern)
        return re.search(filled, text) is not None

    wanted = (test.has,) if isinstance(test.has, str) else test.has
    return all(map(holds, wanted)) and not (test.lacks and holds(test.lacks))


@cache
def _spaced(pattern: str) -> re.Pattern[str]:
    """Compile a pattern so that a space may stand between a name and its dot or bracket, and after a dot."""
    return re.compile(
        re.sub(r"(?<=[\w)])\\[.(]", lambda mark: f" ?{mark[0]}{' ?' * ('.' in mark[0])}", pattern)
    )


@cache
def _by_word(catalogue: str) -> dict[str, list[Fault]]:
    kept = CacheFile("", f"faults-{catalogue}", list[Fault])  # Reading TOML takes a tenth of a hook's time.
    found: dict[str, list[Fault]] = {}
    for fault in kept.load_or(lambda: catalogued(catalogue)):
        for word in fault.words.split():
            found.setdefault(word, []).append(fault)
    return found


def catalogued(catalogue: str) -> list[Fault]:
    """Return the faults of one of `LANGUAGES`, or of none, and then those of every language."""
    import tomllib

    texts = []
    for name in filter(None, (catalogue, "common")):
        with open(os.path.join(os.path.dirname(__file__), f"{name}.toml"), "rb") as file:
            texts.append(tomllib.load(file))
    pieces = {name: piece for text in texts for name, piece in text.get("pieces", {}).items()}

    def expanded(value: object) -> object:
        if isinstance(value, dict):
            return {key: expanded(one) for key, one in value.items()}
        if isinstance(value, list):
            return list(map(expanded, value))
        return re.sub(r"\(\?&([\w-]+)\)", lambda name: f"(?:{pieces[name[1]]})", str(value))

    faults = []
    for keys in (one for text in texts for one in text["faults"]):
        views = {key: keys.pop(key) for key in list(keys) if isinstance(keys[key], dict)}
        faults.append(convert(expanded({**keys, "views": views}), Fault))
    return faults
