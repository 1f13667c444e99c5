"""What it takes to bring a record up unasked, for a prompt or for a failed command's output.

A search may take each word for a keyword. But most prompts are plain orders and most failures are routine,
and they share a word with some record by chance. So the two must have more than one thing in common.
"""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.index.search.question import is_error_message
from uds_lsp.index.search.vocabulary import vocabulary
from uds_lsp.index.search.words import forms, indexed

# These tell whose work it is, and not what is being done.
_STACK = """
airflow android angular ansible aws azure bash cargo celery clang cmake csharp css django docker dotnet elixir
express fastapi flask flutter gcc gcp git github gitlab golang gradle helm html ios java javascript jenkins
jest js jsx junit jupyter k8s kafka kotlin kubectl kubernetes laravel linux macos maven mongodb mysql nestjs
nextjs nginx node nodejs npm numpy nuxt pandas php pip pnpm postgres postgresql prisma py pytest python
pytorch rails react redis rspec ruby rust scala spark spring sql sqlite svelte swift symfony tailwind
tensorflow terraform ts tsx typescript ubuntu vercel vite vitest vue webpack windows yaml yarn
"""
# Compilers and test runners print these whatever has gone wrong.
_BANNERS = """
actual app assert assertion assertionerror build built code collected command compile compiling duration error
errors exception exit exited expected fail failed failing failure failures fatal file files finished found got
help info invalid item items line lines main ms note ok pass passed platform plugins process received rootdir
run running seconds session short src status suite suites summary test tests time total traceback unable
unknown usage want warn warning
"""
_WEIGHTIEST = 0.65  # What the best shared word counts, unless it is an identifier or an error's code.
_SAME_TOPIC = 0.5
_QUOTE_WORDS, _MAX_QUOTES = 3, 60
# As in `EPIPE`, `ERR_REQUIRE_ESM`, `TS2345` and `LazyInitializationException`. `TypeError` says too little.
_CODE = compiled(
    r"\b(?:E[A-Z]{4,}|ERR_[A-Z_]+|[A-Z]{1,5}\d{3,5}|(?:[A-Z][a-z]+){2,}(?:Error|Exception))\b", re.ASCII
)
_BY_MEANING, _BY_CHANCE = 4.0, 0.24  # A model's closeness counts for a record above this, and else against.
_ENOUGH = 1.4
RIVAL = 0.85  # A record with less than this share of the best one's score is left out.


class Occasion(Struct, frozen=True):
    noise: frozenset[str]  # Words that say nothing here.
    chance: float  # The share of a text's weight that a record may have in common with it by chance.

    def cleared(self, text: str) -> str:
        """Return a text without its noise."""
        text = re.sub(r"(?i)\b(?:react native|spring boot|next\.js)\b", " ", text)
        return re.sub(r"(?a)\w+", lambda word: " " if word[0].lower() in self.noise else word[0], text)

    def quotes(self, readings: Sequence[str]) -> list[str]:
        """Return the codes and runs of words by which a record would show that it quotes an error here."""
        stop_words, found = vocabulary().stop_words, list[str]()
        for line in filter(is_error_message, readings[1:] or readings):
            words = indexed(line.partition(":")[2]).split()
            for run in zip(*(words[at:] for at in range(_QUOTE_WORDS)), strict=False):
                telling = [word for word in run if len(word) > 1 and word not in stop_words]
                found += [" ".join(run)] * (len(telling) > 1 and not self.noise.issuperset(telling))
            found += (forms(code)[0] for code in _CODE.findall(self.cleared(line)))
        return list(dict.fromkeys(found))[-_MAX_QUOTES:]

    def is_enough(self, common: float, whole: float, closeness: float | None) -> bool:
        """Say whether a record is worth showing, for what it has in `common` with a text's `whole` weight."""
        meaning = 0.0 if closeness is None else _BY_MEANING * (closeness - _BY_CHANCE)
        return common - self.chance * whole + meaning >= _ENOUGH


OCCASIONS = {
    "prompt": Occasion(frozenset(_STACK.split()), 0.0),
    "output": Occasion(frozenset((_STACK + _BANNERS).split()), 0.08),
}


def in_common(terms: Iterable[tuple[float, bool]], topic: float) -> float:
    """Return how much a record has in common with a text.

    Each term has its worth in the record and whether it is a name. `topic` says how much the two share one.
    """
    worths = list(terms)
    best, is_name = max(worths, default=(0.0, False))
    discount = 0.0 if is_name else best * (1 - _WEIGHTIEST)
    return sum(worth for worth, _ in worths) - discount + topic * _SAME_TOPIC
