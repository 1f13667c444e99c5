"""Read a question, a task or a pasted error as the terms to look for."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.base.patterns import compiled
from uds_lsp.index.search.vocabulary import Vocabulary, stems, vocabulary
from uds_lsp.index.search.words import forms, is_unspaced, runs

# How much a term says about what is asked. An ordinary word has 1.
_NAME, _PART_OF_NAME, _EVERYDAY, _CHARACTER_PAIR, _SCRAP = 1.8, 0.8, 0.45, 0.5, 0.15
_OF_A_TOPIC, _TECHNICAL, _AMBIGUOUS, _CUE = 1.6, 1.25, 0.55, 0.8
# A word that no record has counts against them all. Most so if programmers do not use it either, since the
# question is then about other things.
_FOREIGN, _UNKNOWN_NAME, _IN_ERROR, _UNUSED = 2.8, 1.8, 1.4, 0.6
_LONGEST_CHINESE_WORD, LONGEST_PHRASE = 6, 4
_LONGEST_BRAND = 5  # `iOS`, `NaN` and `LaTeX` have no parts.
_SHORTEST_PREFIX = 6  # `postgres` finds `postgresql`, but `plan` does not find `planet`.
_MAX_CHARACTERS, _MAX_TERMS, _MAX_ERROR_LINES = 4000, 30, 4
_FRAME = compiled(r"""\s*(?:at \S.*(?::\d+|\))\)?\s*$|File ".*", line \d|Traceback \(|from \S+:\d+:in )""")
_ERROR = compiled(r"(?i:error|exception|fatal|panic|fail|denied|refused|warning|cannot)|\bE[A-Z]{4,}\b|ERR")
_FOLDERS = compiled(r"(?<![\w/])(?:[A-Za-z]:|~|\.{1,2})?(?:[/\\][\w.@-]+){2,}[/\\]")


class Term(Struct, frozen=True):
    """One thing that a question names. The words of a phrase have spaces between them."""

    phrase: str
    weight: float
    sense: int | None = None
    synonyms: tuple[str, ...] = ()
    joined: tuple[str, ...] = ()  # It and a neighbour as one word: `work tree` finds `worktree`.
    against: float = 1.0  # How many times over it counts against every record, if none has it.
    is_name: bool = False  # It is an identifier or an error's code.
    is_prefix: bool = False  # A longer word that starts with it counts as a synonym.
    by_sense: bool = False  # Its stem, or its one character, is in other words too.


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


def is_error_message(text: str) -> bool:
    return ":" in text and _ERROR.search(text) is not None


def terms_of(text: str, *, may_be_keywords: bool = True) -> list[Term]:
    """Return the terms of a text, each sense once."""
    known, found = vocabulary(), dict[object, Term]()
    weighted = pieces(text)
    words = [word for word, _ in weighted]
    keys = stems(words)
    at, is_error = 0, is_error_message(text)
    while at < len(words):
        lengths = range(min(LONGEST_PHRASE, len(keys) - at), 1, -1)
        phrases = (one for one in lengths if known.words_of(known.senses.get(" ".join(keys[at : at + one]))))
        length = next(phrases, 1)
        word, key = (" ".join(one[at : at + length]) for one in (words, keys))
        weight = weighted[at][1]
        pairs = ("".join(words[start : start + 2]) for start in (at - 1, at) if 0 <= start < len(words) - 1)
        joined = tuple(filter(str.isascii, pairs))
        at += length
        if word in known.stop_words:
            continue
        sense = known.sense_of(word, key)
        is_marked = f"={word.removesuffix('s')}" in known.senses
        if (key in known.everyday and not is_marked) or (is_error and key in known.of_any_error):
            weight = min(weight, _EVERYDAY)
        elif weight == 1 and sense is not None:
            weight = _weight_of(sense, key, known)
        if word.isascii() and _says_little(word):
            weight = _SCRAP
        synonyms = tuple(_spaced(one) for one in known.words_of(sense) if one != word)
        by_sense = is_marked or (sense is not None and len(word) == 1)
        is_prefix = word.isascii() and word.isalpha() and len(key) >= _SHORTEST_PREFIX and not by_sense
        is_foreign = sense is None and weight in (1, _CHARACTER_PAIR) and word.isalpha()
        is_name = weighted[at - length][1] == _NAME == weight
        against = _IN_ERROR if is_error else _FOREIGN if is_foreign else _UNKNOWN_NAME if is_name else _UNUSED
        term = Term(_spaced(word), weight, sense, synonyms, joined, against, is_name, is_prefix, by_sense)
        if found.setdefault(name := key if sense is None else sense, term).weight < weight:
            found[name] = term
    terms = sorted(found.values(), key=lambda term: -term.weight)[:_MAX_TERMS]
    if may_be_keywords and (len(words) == 1 or len(terms) == len(words) == 2):  # Then each word is meant.
        return [replace(term, weight=1.0, against=1.0) for term in terms] or [Term(_spaced(words[0]), 1.0)]
    return terms


def _weight_of(sense: int, key: str, known: Vocabulary) -> float:
    if sense in known.named:
        return _OF_A_TOPIC
    return _AMBIGUOUS if key in known.ambiguous else _TECHNICAL if known.words_of(sense) else _CUE


def pieces(text: str) -> list[tuple[str, float]]:
    """Return the words of a text, each with the weight that its spelling gives it."""
    known = vocabulary()
    return [piece for run in runs(text) for piece in _pieces(run, known)]


def in_english(text: str) -> tuple[str, float]:
    """Return a text with the glossary's English for its Chinese, and the share of it that this conveys."""
    known, words, lost = vocabulary(), list[str](), 0.0
    for run in runs(text):
        if not is_unspaced(run[0]):
            words.append(run)
            continue
        for word, weight in _pieces(run, known):
            if synonyms := known.words_of(known.senses.get(word)):
                words.append(synonyms[0])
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
        if len(whole) > _LONGEST_BRAND:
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
