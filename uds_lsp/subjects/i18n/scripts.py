"""Writing systems: which one a locale uses, and where text is not in Latin letters."""

from functools import cache

import regex

from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.workspace.locale_names import language_of, locale_named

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
    "Devanagari": "hi mr ne sa kok",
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
_LATIN_NAMES = {
    "es": "spanish español",
    "fr": "french français",
    "de": "german deutsch",
    "pt": "portuguese português",
    "it": "italian italiano",
    "nl": "dutch nederlands",
    "pl": "polski",
    "tr": "turkish türkçe",
    "vi": "vietnamese tiếng việt",
    "id": "indonesian bahasa indonesia",
    "sv": "swedish svenska",
    "cs": "czech čeština",
}
_LANGUAGE_BY_NAME = {name: code for code, names in (_NAMES | _LATIN_NAMES).items() for name in names.split()}
_BESIDE_A_NAME = {"traditional", "simplified", "brazilian", "brasil", "version", "versión", "versão", "版本"}
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_TAG = regex.compile(r"(?:^(?=\w\w-)|[(（])([a-z]{2}(?:-[A-Za-z]{2,4})?)(?:[)）]|$)")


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
    """Return the language that a heading names, as `Español` and `中文版 (zh-TW)` do, if it says no more."""
    tag = _TAG.search(name)
    tagged = language_of(locale_named(tag[1])) if tag else ""
    words = set(_WORD.findall((name.replace(tag[0], " ") if tag and tagged else name).lower()))
    words = {word.removesuffix("版") for word in words - _BESIDE_A_NAME}
    languages = {_LANGUAGE_BY_NAME.get(word, "") for word in words} or {tagged}
    return languages.pop() if len(languages) == 1 else ""


def subject_language(file_name: str) -> str:
    """Return the language that a file is about, going by its name: `traditional-chinese.ai.yaml`."""
    name = f"-{regex.sub(r'[._ ]', '-', file_name.lower())}-"
    found = (code for code, names in _NAMES.items() if any(f"-{word}-" in name for word in names.split()))
    return next((code for code in found if code != "en"), "")
