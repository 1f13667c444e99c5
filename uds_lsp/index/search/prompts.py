"""What it takes to bring a record up for a prompt, which asks for none.

A search may take each word for a keyword. Most prompts are plain orders, and share a word with some record by
chance, most often the name of a language or a framework. So the two must have more than one thing in common.
"""

import re
from collections.abc import Iterable

_STACK = """
airflow android angular ansible aws azure bash cargo celery clang cmake csharp css django docker dotnet elixir
express fastapi flask flutter gcc gcp git github gitlab golang gradle helm html ios java javascript jenkins
jest js jsx junit jupyter k8s kafka kotlin kubectl kubernetes laravel linux macos maven mongodb mysql nestjs
nextjs nginx node nodejs npm numpy nuxt pandas php pip pnpm postgres postgresql prisma py pytest python
pytorch rails react redis rspec ruby rust scala spark spring sql sqlite svelte swift symfony tailwind
tensorflow terraform ts tsx typescript ubuntu vercel vite vitest vue webpack windows yaml yarn
"""
_STACK_NAMES = frozenset(_STACK.split())
_WEIGHTIEST = 0.65  # What the best shared word counts, unless it is an identifier or an error's code.
_SAME_TOPIC = 0.5
_BY_MEANING, _BY_CHANCE = 4.0, 0.24  # A model's closeness counts for a record above this, and else against.
_ENOUGH = 1.4
RIVAL = 0.85  # A record with less than this share of the best one's score is left out.


def without_stack(text: str) -> str:
    """Return a text without the names of languages and tools, which tell whose work it is and not what."""
    text = re.sub(r"(?i)\b(?:react native|spring boot|next\.js)\b", " ", text)
    return re.sub(r"(?a)\w+", lambda word: " " if word[0].lower() in _STACK_NAMES else word[0], text)


def in_common(terms: Iterable[tuple[float, bool]], topic: float) -> float:
    """Return how much a record has in common with a prompt.

    Each term has its worth in the record and whether it is a name. `topic` says how much the two share one.
    """
    worths = list(terms)
    best, is_name = max(worths, default=(0.0, False))
    discount = 0.0 if is_name else best * (1 - _WEIGHTIEST)
    return sum(worth for worth, _ in worths) - discount + topic * _SAME_TOPIC


def is_enough(common: float, closeness: float | None) -> bool:
    return common + (0.0 if closeness is None else _BY_MEANING * (closeness - _BY_CHANCE)) >= _ENOUGH
