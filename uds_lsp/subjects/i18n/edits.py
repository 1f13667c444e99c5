"""Which edits to a canonical file's section call for one to its translation."""

import re
from functools import cache, lru_cache

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.scripts import ascii_letters, language_called, own_script
from uds_lsp.syntax.text import Span

# What is the same in every language: a code span, the file that a link names, a number.
_LITERAL = compiled(r"`([^`\n]+)`|\]\((?:[^()\s#]*/)?([^/()\s#]+)|(\d+(?:[.-]\d+)*)")
_CODE = compiled(r"(?ms)(^[ \t]*(?:```|~~~).*?(?:^[ \t]*(?:```|~~~)|\Z)|`[^`\n]+`)")
_STYLE = compiled(
    r"(?m)<!--[ \t]*uds-lsp:[^<>]*-->|^[ \t]*[-+](?= )|[*\"'“”‘’]|(?<!\w)_+|_+(?!\w)|--+|[—–]| - |\s+"
)
_FIELD = compiled(r"\*\*[^*]+\*\*: (\S{4,})")
_LINK_TEXT = compiled(r"\[([^\[\]]{2,30})\]\(|>([^<>]{2,30})</a>")


@lru_cache(maxsize=128)  # An editor asks about each changed section again at every keystroke.
def must_follow(old: str, new: str, variant: str, section: Span, locale: str) -> bool:
    """Say whether the section of a variant that translates an `old` text is out of date by the `new` one."""
    before, after = _lines(old, locale), _lines(new, locale)
    added = set(after).difference(before)
    dropped = set(before).difference(after)
    if _gist("\n".join(before)) == _gist("\n".join(after)):
        return False
    if len(before) == len(after) and _was_in_locale(old, new, locale):
        return False
    # The translation may have been committed ahead of its source, and then has the new lines or their names.
    translation = variant[section.start : section.end]
    if not added or any(line in translation for line in dropped):
        return True
    lacking = [_literals(line) for line in added if not _is_there(line, translation, variant)]
    if not all(lacking):
        return True
    had, translated = _literals(old), _literals(translation)
    is_followed = all(set() < literals - had <= translated for literals in lacking)
    return not is_followed or bool((had - _literals(new)) & translated)


def _is_there(line: str, translation: str, variant: str) -> bool:
    """Say whether a section has a line as it is or, for one like `**Scope**: all`, the file its value."""
    field = _FIELD.fullmatch(line)
    if field is None:
        return line in map(str.strip, translation.splitlines())
    return re.search(rf"(?m)\*\*[:：] ?{re.escape(field[1])}\s*$", variant) is not None


def _lines(text: str, locale: str) -> list[str]:
    """Return the lines that have any text, less those that link to the other languages."""
    lines = filter(None, map(str.strip, text.splitlines()))
    return [
        line for line in lines if not (("](" in line or "href" in line) and _offers_languages(line, locale))
    ]


def _offers_languages(line: str, locale: str) -> bool:
    names = (text or label for text, label in _LINK_TEXT.findall(line))
    return bool(_path_in(locale).search(line)) or any(map(language_called, names))


@cache
def _path_in(locale: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?:\]\(|href=[\"'])(?!\w+://)(?:[^\s()]*[/.])?{re.escape(locale)}[/.]")


@lru_cache(maxsize=16)  # Each open variant asks about the same two texts.
def _gist(text: str) -> str:
    """Return a text without its emphasis, bullets and typography. Code keeps all but its white space."""
    parts = _CODE.split(text)
    return "".join("".join(part.split()) if at % 2 else _STYLE.sub("", part) for at, part in enumerate(parts))


def _was_in_locale(old: str, new: str, locale: str) -> bool:
    """Say whether the edit put into English what was written in the variant's own language."""
    script = own_script(locale)
    if script is None or old.isascii():
        return False
    return len(script.findall(old)) * 3 > ascii_letters(old) and not script.search(new)


def _literals(text: str) -> set[str]:
    return {"".join(groups) for groups in _LITERAL.findall(text)}
