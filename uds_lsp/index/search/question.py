"""Read a question, a task or a pasted error as the terms to look for."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.index.search.vocabulary import Vocabulary, stems, vocabulary
from uds_lsp.index.search.words import forms, is_unspaced, runs

# How much a term says about what is asked. An ordinary word has 1.
_NAME, _PART_OF_NAME, _EVERYDAY, _CHARACTER_PAIR, _SCRAP = 2.2, 0.4, 0.35, 0.55, 0.15
TECHNICAL, _AMBIGUOUS = 1.25, 0.75
_LONGEST_CHINESE_WORD, _LONGEST_PHRASE = 6, 4
_SHORTEST_PREFIX = 6  # `postgres` finds `postgresql`, but `plan` does not find `planet`.
_MAX_CHARACTERS, _MAX_TERMS, _MAX_ERROR_LINES = 4000, 30, 4
_MAX_WITH_TOPICS = 20
_FRAME = re.compile(r"""\s*(?:at \S.*(?::\d+|\))\)?\s*$|File ".*", line \d|Traceback \(|from \S+:\d+:in )""")
_ERROR = re.compile(r"(?i:error|exception|fatal|panic|fail|denied|refused|warning|cannot)|\bE[A-Z]{4,}\b|ERR")
_FOLDERS = re.compile(r"(?<![\w/])(?:[A-Za-z]:|~|\.{1,2})?(?:[/\\][\w.@-]+){2,}[/\\]")


class Term(Struct, frozen=True):
    """One thing that a question names. The words of a phrase have spaces between them."""

    phrase: str
    weight: float
    synonyms: tuple[str, ...] = ()
    related: tuple[str, ...] = ()  # Other words of its topics.
    is_foreign: bool = False  # It is a plain word, and none that programmers are known to use.
    is_prefix: bool = False  # A longer word that starts with it counts as a synonym.


def readings(text: str) -> list[str]:
    """Return the texts to search for: the question without stack frames, and each error message in it."""
    lines = [
        line[:_MAX_CHARACTERS] for line in text.splitlines() if line.strip() and not _FRAME.match(line[:500])
    ]
    lines = [_FOLDERS.sub(" ", line) if "/" in line or "\\" in line else line for line in lines]
    whole = "\n".join(lines) or text
    if len(whole) > _MAX_CHARACTERS:
        whole = f"{whole[: _MAX_CHARACTERS // 2]}\n{whole[-_MAX_CHARACTERS // 2 :]}"
    errors = list(dict.fromkeys(filter(_ERROR.search, lines))) if len(lines) > 1 else []
    if len(errors) > _MAX_ERROR_LINES:  # The cause is at one end of an output or the other.
        errors = errors[: _MAX_ERROR_LINES // 2] + errors[-_MAX_ERROR_LINES // 2 :]
    return [whole, *errors]


def terms_of(text: str) -> list[Term]:
    """Return the terms of a text, each sense once."""
    known, found = vocabulary(), dict[object, Term]()
    pieces = [piece for run in runs(text) for piece in _pieces(run, known)]
    keys = stems([word for word, _ in pieces])
    at, is_error = 0, bool(_ERROR.search(text)) and ":" in text
    while at < len(pieces):
        lengths = range(min(_LONGEST_PHRASE, len(keys) - at), 1, -1)
        length = next((one for one in lengths if " ".join(keys[at : at + one]) in known.senses), 1)
        key = " ".join(keys[at : at + length])
        word, weight = " ".join(word for word, _ in pieces[at : at + length]), pieces[at][1]
        neighbours = [pieces[start : start + 2] for start in (at - 1, at) if 0 <= start < len(pieces) - 1]
        at += length
        if word in known.stop_words:
            continue
        sense = known.senses.get(key)
        if sense.everyday if sense else key in known.everyday:
            weight = min(weight, _EVERYDAY)
        elif weight == 1:
            weight = _AMBIGUOUS if key in known.ambiguous else TECHNICAL if sense else weight
        if is_error and key in known.of_any_error:
            weight = min(weight, _EVERYDAY)
        if word.isascii() and _says_little(word):
            weight = _SCRAP
        synonyms = [one for one in sense.words if one != word] if sense else []
        if word.isascii():  # `work tree` finds `worktree`.
            synonyms += (one + other for (one, _), (other, _) in neighbours if (one + other).isascii())
        is_prefix = word.isascii() and word.isalpha() and len(key) >= _SHORTEST_PREFIX
        others = (other for topic in sense.topics for other in topic if other is not sense) if sense else ()
        related = tuple(dict.fromkeys(_spaced(one) for other in others for one in other.words))
        is_foreign = not (sense or is_error) and weight in (1, _CHARACTER_PAIR) and word.isalpha()
        term = Term(_spaced(word), weight, tuple(map(_spaced, synonyms)), related, is_foreign, is_prefix)
        if found.setdefault(sense or key, term).weight < weight:
            found[sense or key] = term
    terms = sorted(found.values(), key=lambda term: -term.weight)[:_MAX_TERMS]
    if len(terms) > _MAX_WITH_TOPICS:  # So many words touch most topics, and have synonyms in most records.
        return [
            Term(term.phrase, term.weight) if term.phrase.isascii() else replace(term, related=())
            for term in terms
        ]
    if len(pieces) == 1 or len(terms) == len(pieces) == 2:  # Keywords, which are meant whatever they are.
        return [replace(term, weight=1.0) for term in terms] or [Term(_spaced(pieces[0][0]), 1.0)]
    return terms


def in_english(text: str) -> tuple[str, float]:
    """Return a text with the glossary's English for its Chinese, and the share of it that this conveys."""
    known, words, lost = vocabulary(), list[str](), 0.0
    for run in runs(text):
        if not is_unspaced(run[0]):
            words.append(run)
            continue
        for word, weight in _pieces(run, known):
            if sense := known.senses.get(word):
                words.append(sense.words[0])
            elif word not in known.stop_words:
                lost += weight
    return " ".join(words), len(words) / (len(words) + lost) if words else 0.0


def _says_little(word: str) -> bool:
    """Say whether a word is a letter or a number, unless it may be a status such as 429 or 137."""
    return len(word) == 1 or (word.isdigit() and len(word) != 3)


def _spaced(word: str) -> str:
    return " ".join(word) if is_unspaced(word[0]) else word


def _pieces(run: str, known: Vocabulary) -> Iterator[tuple[str, float]]:
    """Yield the words of a run with their weights."""
    if is_unspaced(run[0]):
        yield from _unspaced_pieces(run, known)
    elif any(spellings := forms(run)):
        whole, *parts = spellings
        yield whole, _NAME if parts or (run.isupper() and len(run) > 4) else 1.0
        yield from ((part, _PART_OF_NAME) for part in parts)


def _unspaced_pieces(run: str, known: Vocabulary) -> Iterator[tuple[str, float]]:
    """Yield the longest known words from the left, and each pair of characters in what lies between."""

    def is_known(word: str) -> bool:
        return word in known.senses or word in known.stop_words or word in known.everyday

    def unknown(stretch: str) -> Iterator[tuple[str, float]]:
        if len(stretch) == 1:
            yield stretch, _SCRAP
        weight = 1.0 if len(stretch) == 2 else _CHARACTER_PAIR
        yield from ((stretch[at : at + 2], weight) for at in range(len(stretch) - 1))

    start = at = 0
    while at < len(run):
        candidates = (run[at : at + length] for length in range(_LONGEST_CHINESE_WORD, 0, -1))
        if word := next(filter(is_known, candidates), ""):
            yield from unknown(run[start:at])
            yield word, 1.0
            start = at + len(word)
        at += len(word) or 1
    yield from unknown(run[start:])
