"""What it takes to bring a record up unasked, for a prompt or for a failed command's output.

A search may take each word for a keyword. But most prompts are plain orders and most failures are routine,
and they share a word with some record by chance. So the two must have more than one thing in common.
"""

import errno
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.index.search.question import Term, is_error_message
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
_BEST_WORD_SHARE = 0.65  # Of its worth, unless it is an identifier or an error's code.
_SAME_TOPIC = 0.5
_QUOTE_WORDS, _MAX_QUOTES = 3, 60
# As in `ERR_REQUIRE_ESM`, `TS2345` and `LazyInitializationException`. `TypeError` says too little.
_CODE = compiled(r"ERR_[A-Z_]+|[A-Z]{1,5}\d{3,5}|(?:[A-Z][a-z]+){2,}(?:Error|Exception)")
# These are listed, since by their form `EXISTS` and `EMAIL` would be codes too.
_LISTED_CODES = frozenset([*errno.errorcode.values(), "EAI_AGAIN", "EINTEGRITY", "ENOTFOUND", "ERESOLVE"])
_LABELLED_CODE = compiled(r"\b(?:code|errno)\W{1,3}(E[A-Z]{4,})\b")
# What any typing mistake gives. Only the words around them tell one cause from another.
_STOCK_MESSAGES = """
cannot find module, cannot find name, cannot find symbol, no module named, cannot import name, no such file
or directory, command not found, file not found, object has no attribute, does not exist on type, is not
assignable to type, cannot read properties of undefined reading, syntax error at or near, failed with exit
code
"""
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
        stop_words, stock, found = vocabulary().stop_words, " ".join(_STOCK_MESSAGES.split()), list[str]()
        for line in filter(is_error_message, readings[1:] or readings):
            words = indexed(line.partition(":")[2]).split()
            for run in zip(*(words[at:] for at in range(_QUOTE_WORDS)), strict=False):
                telling = [word for word in run if len(word) > 1 and word not in stop_words]
                if len(telling) > 1 and not self.noise.issuperset(telling) and " ".join(run) not in stock:
                    found.append(" ".join(run))
            names = re.findall(r"(?a)\w+", self.cleared(line))
            codes = [one for one in names if one in _LISTED_CODES or _CODE.fullmatch(one)]
            found += (forms(one)[0] for one in (*codes, *_LABELLED_CODE.findall(line)))
        return list(dict.fromkeys(found))[-_MAX_QUOTES:]

    def is_enough(self, common: float, terms: Sequence[Term], closeness: float | None) -> bool:
        """Say whether a record is worth showing, for what it has in `common` with a text of these terms."""
        meaning = 0.0 if closeness is None else _BY_MEANING * (closeness - _BY_CHANCE)
        return common - self.chance * sum(term.weight for term in terms) + meaning >= _ENOUGH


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
    discount = 0.0 if is_name else best * (1 - _BEST_WORD_SHARE)
    return sum(worth for worth, _ in worths) - discount + topic * _SAME_TOPIC
