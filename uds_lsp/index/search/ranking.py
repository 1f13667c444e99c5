"""How relevant each record is to a question.

SQLite's BM25 orders records well, but its scores have no scale, so they cannot tell that nothing fits. The
floor comes from a record's evidence: how much of the question it has, in how rare words and in which fields.
"""

import json
import math
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from uds_lsp.index.search.question import TECHNICAL, Term, terms_of

Among = Callable[[Iterable[int]], Iterable[int]]
# What a term is worth in each record that has it, and the records that only have words of its topics.
_Holders = tuple[dict[int, float], list[int]]
WEIGHTS = {"title": 3.0, "keywords": 3.0, "body": 1.0, "code": 0.7}  # The columns, as BM25 weighs them.
FLOOR = 0.7  # The developer-memory standard's threshold.

# What a term is worth by the columns that have it, and what it is worth in other words.
_PLACES = {"title keywords": 1.0, "body": 0.9, "code": 0.65}
_AS_SYNONYM, _AS_RELATED = 0.9, 0.7
_FOREIGN = 1.5  # How many times over a word from another subject counts against every record.
_ALONE = 0.8  # What is left of the evidence if one term of several gives all of it.
_ENOUGH = 0.335  # The evidence at the floor.
_SMALLEST_COLLECTION = 30  # In fewer records, how many have a word says little about the word.
_UNCROWDED, _CROWDING = 70, 0.14
_MAX_KEYWORDS = 2
_BM25_SHARE = 0.2
_RIVAL = 0.47  # A record with less than this share of the best one's score is left out.
# With a model, closeness and evidence count together, and enough of either will do.
_BY_MEANING, _BY_WORDS, _WORDS_ALONE = 3.45, 0.35, 0.6


def relevances(
    database: sqlite3.Connection, readings: Sequence[str], closeness: Mapping[int, float] | None, among: Among
) -> dict[int, float]:
    """Return a relevance above the floor and below 1 for the records that fit any reading of a question."""
    total = database.execute("SELECT count(*) FROM records").fetchone()[0]
    asked = [terms_of(text) for text in readings]
    holders = {term: _holders(database, term) for term in {term for terms in asked for term in terms}}
    scores: dict[int, float] = {}
    for terms in asked:
        for number, evidence in _evidence(terms, holders, total).items():
            scores[number] = max(scores.get(number, 0.0), evidence / _ENOUGH)
    if closeness is not None:
        alone = 1.0 if len(asked[0]) <= _MAX_KEYWORDS else _WORDS_ALONE
        for number, close in closeness.items():
            words = scores.get(number, 0.0)
            scores[number] = max(close * _BY_MEANING + words * _BY_WORDS, words * alone)
    passing = {number: scores[number] for number in among(one for one in scores if scores[one] >= 1)}
    # BM25 cannot lift a record from below this into the answer, and in a large store it is the slow part.
    hopeless = _RIVAL * (1 - _BM25_SHARE) * max(passing.values(), default=0.0)
    passing = {number: score for number, score in passing.items() if score >= hopeless}
    bm25 = _bm25(database, list(holders), list(passing)) if len(passing) > 1 else {}
    best, share = max(bm25.values(), default=0.0), _BM25_SHARE / (1 if closeness is None else 3)
    for number in passing if best else ():
        passing[number] *= 1 - share + share * bm25.get(number, 0.0) / best
    least = _RIVAL * max(passing.values(), default=0.0)
    return {number: _relevance(score) for number, score in passing.items() if score >= least}


def _relevance(score: float) -> float:
    """Return a score on the standard's scale, in hundredths so that confidence breaks near ties."""
    return round(FLOOR + 0.01 + (0.98 - FLOOR) * (1 - math.exp(min(0.0, 1 - _BM25_SHARE - score) / 1.5)), 2)


def _evidence(terms: Sequence[Term], holders: Mapping[Term, _Holders], total: int) -> dict[int, float]:
    """Return the weight of the terms that each record has, over the root of the weight of all terms."""
    size = max(total, _SMALLEST_COLLECTION)
    found, support, whole = dict[int, float](), Counter[int](), 0.0
    for term in terms:
        exact, related = holders[term]
        rarity = math.log(1 + size / max(1, len(exact))) / math.log(1 + size)
        weight = term.weight * math.sqrt(rarity)
        # A word that neither the records nor programmers use shows that the question is about other things.
        whole += weight if exact else min(weight, 1.0) * (_FOREIGN if term.is_foreign else 1)
        for number, worth in exact.items():
            found[number] = found.get(number, 0.0) + weight * worth
        breadth = math.log(1 + size / max(1, len(related))) / math.log(1 + size)
        as_related = term.weight * _sense_share(term) * _AS_RELATED
        for number in related:
            found[number] = found.get(number, 0.0) + as_related * math.sqrt(breadth)
        support.update([*exact, *related, *(exact if term.weight > TECHNICAL else ())])  # A name is enough.
    # The more records there are, the more of them have some of the words by chance.
    scale = math.sqrt(max(whole, 1.0)) * (1 + _CROWDING * math.log(max(1, total / _UNCROWDED)))
    if len(terms) <= _MAX_KEYWORDS and all(term.weight >= 1 for term in terms):
        scale = min(scale, whole)  # A record that has every keyword fits, however many others do too.
    return {
        number: weight / scale * (_ALONE if support[number] == 1 < len(terms) else 1)
        for number, weight in found.items()
    }


def _sense_share(term: Term) -> float:
    """Return the share of a term's weight that its sense has. A name's rest lies in its very spelling."""
    return min(1.0, TECHNICAL / term.weight)


def _holders(database: sqlite3.Connection, term: Term) -> _Holders:
    found: dict[int, float] = {}
    for expression, worth in ((_synonyms(term), _AS_SYNONYM * _sense_share(term)), (f'"{term.phrase}"', 1.0)):
        for columns, place in _PLACES.items() if expression else ():
            for number in _matching(database, f"{{{columns}}}: ({expression})"):
                found[number] = max(found.get(number, 0.0), worth * place)
    topic = " OR ".join(f'"{one}"' for one in term.related)
    related = _matching(database, f"{{title keywords body}}: ({topic})") if topic else []
    return found, [number for number in related if number not in found]


def _synonyms(term: Term) -> str:
    return " OR ".join([*(f'"{one}"' for one in term.synonyms), *[f'"{term.phrase}"*'] * term.is_prefix])


def _matching(database: sqlite3.Connection, expression: str) -> list[int]:
    select = "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?"
    numbers: list[int] = json.loads(database.execute(select, [expression]).fetchone()[0])
    return numbers


def _bm25(database: sqlite3.Connection, terms: Sequence[Term], numbers: Sequence[int]) -> dict[int, float]:
    telling = [term for term in terms if term.weight >= 0.5] or terms
    phrases = dict.fromkeys(f'"{one}"' for term in telling for one in (term.phrase, *term.synonyms))
    select = (
        f"SELECT rowid, -bm25(words, {', '.join(map(str, WEIGHTS.values()))}) FROM words "
        "WHERE words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))"
    )
    return dict(database.execute(select, [" OR ".join(phrases), json.dumps(numbers)])) if phrases else {}
