"""Which senses of the vocabulary a text has, and which topics it is about."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from uds_lsp.index.search.question import LONGEST_PHRASE, pieces
from uds_lsp.index.search.vocabulary import stems, vocabulary

# What a word says for a topic that it names, and for one that it only belongs to. The more topics a word has,
# the less it says for each.
_NAMING, _CUE, _SPREAD = 1.2, 1.25, 0.17
_TOO_LITTLE, _ENOUGH = 0.45, 1.0
_ONE_WORD = 0.6
_LEAST_STRENGTH, _MAX_TOPICS = 0.15, 12


def topics_of(senses: Iterable[int]) -> dict[int, float]:
    """Return how much a text with these senses is about each topic, up to 1."""
    known, sums, words = vocabulary(), dict[int, float](), Counter[int]()
    for sense in sorted(senses):
        own, named = known.topics[sense], known.named.get(sense, ())
        words.update(own)
        for topic in own:
            sums[topic] = sums.get(topic, 0.0) + (_NAMING if topic in named else _CUE / len(own) ** _SPREAD)
    sums = {topic: total * (_ONE_WORD if words[topic] == 1 else 1) for topic, total in sums.items()}
    # A long text touches many topics, so each is measured against the foremost.
    best = sorted(sums, key=sums.__getitem__, reverse=True)[:_MAX_TOPICS]
    found = {one: min(1, (sums[one] - _TOO_LITTLE) / _ENOUGH) * sums[one] / sums[best[0]] for one in best}
    return {topic: strength for topic, strength in found.items() if strength >= _LEAST_STRENGTH}


def senses_of(texts: Sequence[str]) -> list[set[int]]:
    """Return each text's senses. The stemmer is slow to start, so it gets many texts at once."""
    split = [[word for word, _ in pieces(text)] for text in texts]
    words = list({word for own in split for word in own})
    stemmed = dict(zip(words, stems(words), strict=True))
    return [set(_senses(own, [stemmed[word] for word in own])) for own in split]


def _senses(words: Sequence[str], keys: Sequence[str]) -> Iterator[int]:
    known = vocabulary()
    for at, (word, key) in enumerate(zip(words, keys, strict=True)):
        if word not in known.stop_words and (sense := known.sense_of(word, key)) is not None:
            yield sense
        for length in range(2, LONGEST_PHRASE + 1) if key in known.openings else ():
            if (sense := known.senses.get(" ".join(keys[at : at + length]))) is not None:
                yield sense
