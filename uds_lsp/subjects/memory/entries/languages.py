"""The language of a file, and whether an entry holds for it."""

import os
from functools import lru_cache

from uds_lsp.subjects.memory.entries.facts import Entry

# Each language with its file endings and its other names.
LANGUAGES = {
    "python": "py pyi python3",
    "javascript": "js jsx mjs cjs node nodejs node.js",
    "typescript": "ts tsx mts cts",
    "go": "golang",
    "rust": "rs",
    "java": "",
    "kotlin": "kt kts",
    "scala": "",
    "c": "h",
    "c++": "cc cpp cxx hpp",
    "c#": "cs csharp",
    "f#": "fs fsharp",
    "swift": "",
    "objective-c": "m mm objc",
    "ruby": "rb",
    "php": "",
    "lua": "",
    "dart": "",
    "elixir": "ex exs",
    "erlang": "erl",
    "haskell": "hs",
    "ocaml": "ml",
    "clojure": "clj",
    "julia": "jl",
    "perl": "pl",
    "shell": "sh bash zsh",
    "powershell": "ps1",
    "sql": "",
    "terraform": "tf hcl",
    "assembly": "asm s",
    "html": "htm",
    "css": "scss less",
    "markdown": "md mdx",
    "yaml": "yml",
    "dockerfile": "docker",
    "makefile": "make mk",
}
_NAMES = {other: language for language, others in LANGUAGES.items() for other in others.split()}
_HOSTED = {"vue": ("javascript", "typescript"), "svelte": ("javascript", "typescript"), "h": ("c++",)}
_EVERY = frozenset({"all", "any", "*"})


def language_named(name: str) -> str:
    name = name.strip().lower()
    return _NAMES.get(name, name)


def languages_of(path: str) -> tuple[str, ...]:
    """Return a file's own language, and then any that it may hold."""
    ending = os.path.basename(path).rpartition(".")[2].lower()
    return language_named(ending), *_HOSTED.get(ending, ())


def holds_for(entry: Entry, languages: tuple[str, ...]) -> bool:
    """Say whether an entry holds for these languages. With none given, every entry does."""
    return not languages or _holds(entry.languages, entry.exclusions, entry.universal, languages)


@lru_cache(maxsize=1024)
def _holds(only: tuple[str, ...], never: tuple[str, ...], universal: bool, given: tuple[str, ...]) -> bool:
    if given[0] in map(language_named, never):
        return False
    return universal or not only or not _EVERY.union(given).isdisjoint(map(language_named, only))
