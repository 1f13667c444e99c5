"""Whether a variant has any text of its own, or is only a copy of its canonical file."""

from itertools import islice

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.subjects.i18n.scripts import own_script

_NOT_PROSE = compiled(
    r"(?ms)^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)|<!--.*?(?:-->|\Z)"
    r"|`[^`\n]*`|\]\([^)\n]*\)?|<[^<>\n]*>|https?://\S+"
)
_DESTINATION = compiled(r"\]\([^)\n]*\)?")
_WORD = compiled(r"[^\W\d_]{2,}")
_FEWEST_WORDS = 8  # With fewer, a text may be all names, which stay as they are.
_OWN_LETTERS = 12  # As many may be a language's name in a line of links.
_OWN_SHARE = 0.05
_GLANCE = 3000


def is_copy(source: str, target: str, locale: str) -> bool:
    """Say whether a text, or one section of it, has next to no word that its source lacks."""
    if subtags(locale)[0] == "en":
        return False
    script = own_script(locale)
    if script:  # A glance clears most translations.
        glance = script.finditer(_DESTINATION.sub("]", target[:_GLANCE]))
        if next(islice(glance, 4 * _OWN_LETTERS, None), None):
            return False
    target = _DESTINATION.sub("]", target)
    if not script and _share_of_new(source.split(), target.split()) > 0.35:
        return False
    wanted = _words(source)
    if len(wanted) < _FEWEST_WORDS:
        return False
    if script:
        words = sum(not script.search(word) for word in wanted)
        letters = len(script.findall(target))
        return words >= _FEWEST_WORDS and letters <= min(_OWN_LETTERS, len(_words(target)) // 10)
    return _share_of_new(wanted, _words(target)) <= _OWN_SHARE and not _is_foreign(wanted)


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOT_PROSE.sub(" ", text).lower())


def _share_of_new(source: list[str], target: list[str]) -> float:
    words = set(target)
    return len(words.difference(source)) / max(1, len(words))


def _is_foreign(words: list[str]) -> bool:
    """Say whether a canonical text is itself not in English, so that a copy may be in the right language."""
    return sum(not word.isascii() for word in words) * 10 > len(words)
