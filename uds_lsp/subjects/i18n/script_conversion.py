"""Convert a Chinese variant to its own script, with the words that readers of that script use."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import TypeAlias
from urllib.parse import quote, unquote

import regex

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.chinese import HAN, chinese_runs, convert, is_on_purpose, wrong_characters
from uds_lsp.subjects.i18n.following import Links, anchors_into, links_of, pages_linking_to
from uds_lsp.subjects.i18n.locales import SIMPLIFIED, chinese_script
from uds_lsp.subjects.i18n.rewording import LABEL
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_LONGEST_WORD = 12
_CHINESE_ANCHOR = compiled(r"#(?<![\s(#]#)[!-~]{0,200}?(?:[^\0-\x7f]|%[EeFf]|&#)")
_Run: TypeAlias = "regex.Match[str]"
_Conversions = dict[_Run, str]  # The new text of each run of Chinese characters.


def converted(project: Project, doc: Document) -> Change:
    """Return the change that converts a file's prose, and the links to its headings.

    Some words are spelled alike in both scripts and mean different things: 文件 is a file in one and a
    document in the other. So those are converted only in a file or a line that is all in the other script.
    """
    locale = doc.place.locale
    runs = [run for run in chinese_runs(doc) if not is_on_purpose(doc, run)]
    whole_file = _is_all_foreign(runs, locale)
    new: _Conversions = {}
    for _, group in groupby(runs, key=lambda run: doc.lines.position(run.start())[0]):
        line = list(group)
        foreign = whole_file or _is_all_foreign(line, locale)
        new |= {run: _converted_run(run[0], locale, foreign=foreign) for run in line}
    anchors: dict[str, list[Edit]] = {}
    if doc.place.form is Form.MARKDOWN:
        new |= _labels_like_definitions(doc, new)
        anchors = _anchors_like_headings(project, doc, new)
    own = anchors.pop(doc.path, [])
    edits = own + [
        Edit(run.start(), run.end(), text)
        for run, text in new.items()
        if not any(anchor.start <= run.start() < anchor.end for anchor in own)
    ]
    change = _changing(doc, sorted(edits, key=lambda edit: edit.start))
    for path, following in anchors.items():
        change += _changing(project.workspace.read(path), following)
    return change


def _changing(doc: Document, edits: list[Edit]) -> Change:
    return edited(doc, (edit for edit in edits if edit.text != doc.text[edit.start : edit.end]))


def _is_all_foreign(runs: list[_Run], locale: str) -> bool:
    """Say whether text is plainly in the other script. One stray character is more likely a slip."""
    text = "".join(run[0] for run in runs)
    other = "zh-TW" if chinese_script(locale) == SIMPLIFIED else "zh-CN"
    return len(wrong_characters(text, locale)) > 1 and not wrong_characters(text, other)


@lru_cache(maxsize=4096)
def _converted_run(run: str, locale: str, *, foreign: bool) -> str:
    wrong = wrong_characters(run, locale)
    if foreign:
        new = convert(run, locale, words=True)
    elif wrong:
        parts = (convert(word, locale, words=not wrong.isdisjoint(word)) for word in _words(run, locale))
        new = "".join(parts)
    else:
        return convert(run, locale) if chinese_script(locale) == SIMPLIFIED else run
    left = wrong_characters(new, locale)  # Those that OpenCC keeps in some phrases.
    new = "".join(convert(char, locale) if char in left else char for char in new)
    # 台 is right in both scripts, and OpenCC's 臺 is only its formal spelling.
    return new if "臺" in run else new.replace("臺", "台")


def _words(run: str, locale: str) -> Iterator[str]:
    """Split a run wherever OpenCC converts the two sides as it converts the whole."""
    start = 0
    for end in range(1, len(run) + 1):
        left, right = run[start:end], run[end : end + _LONGEST_WORD]
        apart = convert(left, locale, words=True) + convert(right, locale, words=True)
        if apart == convert(left + right, locale, words=True):
            yield left
            start = end


def _labels_like_definitions(doc: Document, new: _Conversions) -> _Conversions:
    """Return each label of a link or a footnote converted as in its definition, whatever line it is on."""
    runs = {run.span(): run for run in new}
    defined: dict[tuple[str, int], str] = {}
    used: dict[_Run, tuple[str, int]] = {}
    for label in LABEL.finditer(doc.text):
        for number, han in enumerate(HAN.finditer(doc.text, *label.span(1))):
            if run := runs.get(han.span()):
                used[run] = key = label[1].lower(), number
                if label[2]:
                    defined.setdefault(key, new[run])
    return {run: defined[key] for run, key in used.items() if key in defined}


def _anchors_like_headings(project: Project, doc: Document, new: _Conversions) -> dict[str, list[Edit]]:
    """Return the edits, by file, that convert each link's `#anchor` as its heading in `doc` is."""
    lines = {doc.lines.position(heading.text_start)[0] for heading in doc.markdown.all_headings}
    titles = {run[0]: text for run, text in new.items() if doc.lines.position(run.start())[0] in lines}
    if not titles:
        return {}
    title = re.compile("|".join(sorted(titles, key=len, reverse=True)))
    changes = any(old != text for old, text in titles.items())
    edits: dict[str, list[Edit]] = {}
    for other in (doc, *(pages_linking_to(project, doc, title, _chinese_links) if changes else ())):
        for span in anchors_into(project, other, doc.path):
            written = other.text[span.start : span.end]
            anchor = unquote(written)
            if title.search(anchor) and not HAN.search(title.sub("", anchor)):
                anchor = title.sub(lambda found: titles[found[0]], anchor)
                text = quote(anchor) if "%" in written else anchor
                edits.setdefault(other.path, []).append(Edit(span.start, span.end, text))
    return edits


def _chinese_links(doc: Document) -> Links | None:
    """Return a rough view of a file's links, or None if none of them can end in a Chinese anchor."""
    return links_of(doc) if _CHINESE_ANCHOR.search(doc.text) else None
