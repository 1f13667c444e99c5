"""Writing systems: which one a locale uses, and where text is not in Latin letters."""

from functools import cache

import regex

from uds_lsp.subjects.i18n.locales import subtags

# A letter of a script other than Latin. Single Greek letters are symbols in English text (α, Δ, μs).
_LETTER = r"[\p{L}--[\p{Latin}\p{Common}\p{Greek}]]"
_FOREIGN = regex.compile(rf"(?V1){_LETTER}[{_LETTER}\p{{M}}ー]*|\p{{Greek}}{{2,}}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_NOT_ASCII_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha())

_LANGUAGES_BY_SCRIPT = {
    "Han": "zh yue cmn",
    "Han Hiragana Katakana": "ja",
    "Hangul": "ko",
    "Cyrillic": "ru uk be bg mk mn ky tg kk",
    "Arabic": "ar fa ur ps ckb ug",
    "Hebrew": "he yi",
    "Devanagari": "hi mr ne kok",
    "Greek": "el",
    "Thai": "th",
    "Lao": "lo",
    "Khmer": "km",
    "Myanmar": "my",
    "Bengali": "bn as",
    "Tamil": "ta",
    "Telugu": "te",
    "Kannada": "kn",
    "Malayalam": "ml",
    "Gujarati": "gu",
    "Sinhala": "si",
    "Georgian": "ka",
    "Armenian": "hy",
    "Ethiopic": "am ti",
}
_SCRIPTS = {language: script for script, names in _LANGUAGES_BY_SCRIPT.items() for language in names.split()}
_SCRIPT_SUBTAGS = {"latn": "", "cyrl": "Cyrillic", "arab": "Arabic", "deva": "Devanagari"}
# How a section heading or a file name calls a language.
_NAMES = {
    "en": "english 英文",
    "zh": "chinese 中文 繁體中文 简体中文 正體中文 zh",
    "ja": "japanese 日本語 ja-jp",
    "ko": "korean 한국어 ko-kr",
    "ru": "russian русский",
    "uk": "ukrainian українська",
    "ar": "arabic العربية",
    "he": "hebrew עברית",
    "hi": "hindi हिन्दी",
    "th": "thai ไทย",
    "el": "greek ελληνικά",
}


@cache
def own_script(locale: str) -> "regex.Pattern[str] | None":
    """Return a pattern for a letter of the locale's script, or None for locales written in Latin letters."""
    language, *rest = subtags(locale)
    script = next((_SCRIPT_SUBTAGS[tag] for tag in rest if tag in _SCRIPT_SUBTAGS), _SCRIPTS.get(language))
    return regex.compile("[" + "".join(rf"\p{{{name}}}" for name in script.split()) + "]") if script else None


def foreign_runs(text: str) -> "list[regex.Match[str]]":
    return [] if text.isascii() else list(_FOREIGN.finditer(text))


def first_foreign(text: str, start: int = 0, end: int | None = None) -> "regex.Match[str] | None":
    return _FOREIGN.search(text, start, end)


def foreign_size(text: str) -> tuple[int, int]:
    """Count the non-Latin letters and words. A Chinese, Japanese or Korean character is a word."""
    runs = [] if text.isascii() else _FOREIGN.findall(text)
    return sum(map(len, runs)), sum(len(run) if _UNSPACED.match(run) else 1 for run in runs)


def ascii_letters(text: str) -> int:
    return len(text.encode("ascii", "ignore").translate(None, _NOT_ASCII_LETTERS))


def language_called(name: str) -> str:
    """Return the language whose name is all that a heading says, or ""."""
    words = set(regex.findall(r"[\p{L}\p{M}]+", name.lower())) - {"traditional", "simplified", "version"}
    return next((code for code, names in _NAMES.items() if words and words <= set(names.split())), "")


def subject_language(file_name: str) -> str:
    """Return the language that a file is about, going by its name: `traditional-chinese.ai.yaml`."""
    name = f"-{regex.sub(r'[._ ]', '-', file_name.lower())}-"
    found = (code for code, names in _NAMES.items() if any(f"-{word}-" in name for word in names.split()))
    return next((code for code in found if code != "en"), "")
