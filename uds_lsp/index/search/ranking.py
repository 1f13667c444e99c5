"""How relevant each record is to a question.

SQLite's BM25 orders records well, but its scores have no scale, so they cannot tell that nothing fits. The
floor comes from a record's evidence: how much of the question it has, in how rare words and in which fields.
"""

import json
import math
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence

from uds_lsp.index.search import unasked
from uds_lsp.index.search.question import Term, terms_of
from uds_lsp.index.search.senses import senses_of, topics_of
from uds_lsp.index.search.vocabulary import vocabulary

Among = Callable[[Iterable[int]], Iterable[int]]
_Worths = dict[int, float]  # By a record's number.
_Holders = Mapping[Term, _Worths]
# How much a question is about each of its topics, and how much the records are.
_Topics = Mapping[int, tuple[float, _Worths]]
WEIGHTS = {"title": 3.0, "keywords": 3.0, "body": 1.0, "code": 0.7}  # The columns, as BM25 weighs them.
SENSE_COLUMNS = ("named", "told")  # The senses of the title and the keywords, and those of the body.
FLOOR = 0.7  # The developer-memory standard's threshold.

# What a term is worth by the columns that have it, and what it is worth in other words.
_IN_BODY, _IN_CODE = 0.9, 0.65
_AS_SYNONYM, _AS_PART, _AS_RELATED = 0.9, 0.8, 0.6
_SAME_TOPIC = 0.45  # The evidence of being about the question's topic, whatever the words.
_LENGTH = 0.45  # The power of the question's weight that the evidence is divided by.
_ALONE = 0.6  # What the weightiest term is worth, so that one word of several is seldom enough.
_ENOUGH = 0.5  # The evidence at the floor.
_SMALLEST_COLLECTION = 30  # In fewer records, how many have a word says little about the word.
_UNCROWDED, _CROWDING = 70, 0.14
_MAX_KEYWORDS = 2
_BM25_SHARE = 0.15
_RIVAL = 0.45  # A record with less than this share of the best one's score is left out.
# With a model, closeness and evidence count together, and enough of either will do.
_BY_MEANING, _BY_WORDS, _WORDS_ALONE = 3.0, 0.3, 0.7


def sense_words(senses: Iterable[int]) -> str:
    """Return some senses as the text of a column."""
    return " ".join(f"0s{sense}0" for sense in senses)


def relevances(
    database: sqlite3.Connection,
    readings: Sequence[str],
    closeness: Mapping[int, float] | None,
    among: Among,
    occasion: unasked.Occasion | None = None,
) -> dict[int, float]:
    """Return a relevance above the floor and below 1 for the records that fit any reading of a question.

    The best record must reach the floor. The question is then one for this collection, and its rivals count.
    On an `occasion` when nobody has asked, each record must also quote an error or have enough in common.
    """
    texts = list(map(occasion.cleared, readings)) if occasion else readings
    total = database.execute("SELECT count(*) FROM records").fetchone()[0]
    asked = [terms_of(text, may_be_keywords=not occasion) for text in texts]
    holders = {term: _holders(database, term) for term in {term for terms in asked for term in terms}}
    scores: _Worths = {}
    read = [
        (terms, {one: (share, _about(database, one)) for one, share in topics_of(senses).items()})
        for terms, senses in zip(asked, senses_of(texts), strict=True)
    ]
    for terms, topics in read:
        _raise(scores, _evidence(terms, holders, topics, total), 1 / _ENOUGH)
    if closeness is not None:
        alone = 1.0 if len(asked[0]) <= _MAX_KEYWORDS else _WORDS_ALONE
        for number, close in closeness.items():
            words = scores.get(number, 0.0)
            scores[number] = max(close * _BY_MEANING + words * _BY_WORDS, words * alone)

    def has_grounds(number: int, on: unasked.Occasion) -> bool:
        close = None if closeness is None else closeness.get(number, 0.0)
        return any(
            on.is_enough(_in_common(number, terms, holders, topics, total), terms, close)
            for terms, topics in read
        )

    if occasion:
        quotes = " OR ".join(f'"{one}"' for one in occasion.quotes(readings))
        passing = {
            one: 1 + scores.get(one, 0.0) for one in among(_matching(database, quotes) if quotes else ())
        }
        rivals = _passing(scores | passing, among, unasked.RIVAL)
        passing |= {one: score for one, score in rivals.items() if has_grounds(one, occasion)}
    else:
        passing = _passing(scores, among, _RIVAL)
    bm25 = _bm25(database, list(holders), list(passing)) if len(passing) > 1 else {}
    best, share = max(bm25.values(), default=0.0), _BM25_SHARE / (1 if closeness is None else 3)
    for number in passing if best else ():
        passing[number] *= 1 - share + share * bm25.get(number, 0.0) / best
    top = max(passing.values(), default=1.0)
    # The standard's scale, in hundredths so that confidence breaks near ties.
    scale = (0.99 - FLOOR) * (1 - math.exp(-top)) / top
    return {number: round(FLOOR + score * scale, 2) for number, score in passing.items()}


def _passing(scores: _Worths, among: Among, rival: float) -> _Worths:
    """Return the scores of the wanted records that rival the best of them, if that reaches the floor."""
    order = sorted(scores, key=scores.__getitem__, reverse=True)
    fitting = [number for number in order if scores[number] >= 1]
    best = max(map(scores.__getitem__, [*among(fitting[:1])] or among(fitting)), default=math.inf)
    return {one: scores[one] for one in among(one for one in order if scores[one] >= rival * best)}


def _evidence(terms: Sequence[Term], holders: _Holders, topics: _Topics, total: int) -> _Worths:
    """Return the weight of the terms that each record has, over about the root of the weight of all terms."""
    known = vocabulary()
    found, weightiest, whole = _Worths(), _Worths(), 0.0
    for term in terms:
        worths = dict(holders[term])
        weight = _weight(term, worths, total)
        whole += weight if worths else min(term.weight, 1.0) * term.against
        for topic in topics.keys() & known.topics[term.sense] if term.sense is not None else ():
            _raise(worths, topics[topic][1], _AS_RELATED * math.sqrt(topics[topic][0]))
        for number, worth in worths.items():
            found[number] = found.get(number, 0.0) + weight * worth
        if len(terms) > 1 and not term.is_name:
            _raise(weightiest, worths, weight * (1 - _ALONE))
    shared = _Worths()
    for share, records in topics.values():
        _raise(shared, records, share)
    crowding = _crowding(total)
    scale = max(whole, 1.0) ** _LENGTH * crowding
    if len(terms) <= _MAX_KEYWORDS and all(term.weight >= 1 for term in terms):
        scale = min(scale, whole)  # A record that has every keyword fits, however many others do too.
    return {
        number: (weight - weightiest.get(number, 0.0)) / scale
        + _SAME_TOPIC * shared.get(number, 0.0) ** 2 / crowding  # One word touches many topics a little.
        for number, weight in found.items()
    }


def _in_common(number: int, terms: Sequence[Term], holders: _Holders, topics: _Topics, total: int) -> float:
    worths = (
        (_weight(term, holders[term], total) * holders[term].get(number, 0.0), term.is_name) for term in terms
    )
    topic = max((share * records.get(number, 0.0) for share, records in topics.values()), default=0.0)
    return unasked.in_common(worths, topic) / _crowding(total)


def _crowding(total: int) -> float:
    """Return what to divide evidence by. The more records there are, the more have some words by chance."""
    return 1 + _CROWDING * math.log(max(1, total / _UNCROWDED))


def _weight(term: Term, holders: _Worths, total: int) -> float:
    """Return a term's weight, less for each record that has it."""
    size = max(total, _SMALLEST_COLLECTION)
    return term.weight * math.sqrt(math.log(1 + size / max(1, len(holders))) / math.log(1 + size))


def _raise(worths: _Worths, others: _Worths, factor: float) -> None:
    """Raise each record's worth to its share of another, where that is more."""
    for number, worth in others.items():
        if worth * factor > worths.get(number, 0.0):
            worths[number] = worth * factor


def _about(database: sqlite3.Connection, topic: int) -> _Worths:
    return dict(database.execute("SELECT number, strength FROM topics WHERE topic = ?", [topic]))


def _holders(database: sqlite3.Connection, term: Term) -> _Worths:
    """Return what a term is worth in each record that has it, in its own words or in others."""
    sense = "" if term.sense is None else sense_words([term.sense])
    own = "" if term.by_sense else f'"{term.phrase}"'
    longer = [*(f'"{one}"' for one in term.joined), *[f'"{term.phrase}"*'] * term.is_prefix]
    ways = [  # The best come last.
        ("code", " OR ".join([*(f'"{one}"' for one in term.synonyms), *longer]), _AS_SYNONYM * _IN_CODE),
        ("code", f'"{term.phrase}"', _IN_CODE),
        ("title keywords body", " OR ".join(longer), _AS_PART),
        ("told", sense, _AS_SYNONYM * _IN_BODY),
        ("named", sense, _AS_SYNONYM),
        ("body", own, _IN_BODY),
        ("title keywords", own, 1.0),
    ]
    found = _Worths()
    for columns, expression, worth in ways:
        if expression:
            found |= dict.fromkeys(_matching(database, f"{{{columns}}}: ({expression})"), worth)
    return found


def _matching(database: sqlite3.Connection, expression: str) -> list[int]:
    select = "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?"
    numbers: list[int] = json.loads(database.execute(select, [expression]).fetchone()[0])
    return numbers


def _bm25(database: sqlite3.Connection, terms: Sequence[Term], numbers: Sequence[int]) -> _Worths:
    telling = [term for term in terms if term.weight > 0.5] or terms
    senses = sense_words(term.sense for term in telling if term.sense is not None)
    phrases = dict.fromkeys([*(f'"{term.phrase}"' for term in telling), *senses.split()])
    weights = [*WEIGHTS.values(), WEIGHTS["title"], WEIGHTS["body"]]
    select = (
        f"SELECT rowid, -bm25(words, {', '.join(map(str, weights))}) FROM words "
        "WHERE words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))"
    )
    return dict(database.execute(select, [" OR ".join(phrases), json.dumps(numbers)])) if phrases else {}
