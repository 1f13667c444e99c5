"""Convert a Chinese variant to its own script, with the words that readers of that script use."""

import re
from collections.abc import Iterator
from itertools import groupby

from uds_lsp.subjects.i18n.chinese import chinese_runs, convert, is_on_purpose, wrong_characters
from uds_lsp.subjects.i18n.locales import SIMPLIFIED, chinese_script
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_LONGEST_WORD = 12


def converted(doc: Document) -> list[Edit]:
    """Return the edits that convert a file's prose.

    Some words are spelled alike in both scripts and mean different things: 文件 is a file in one and a
    document in the other. So those are converted only in a file or a line that is all in the other script.
    """
    locale = doc.place.locale
    runs = [run for run in chinese_runs(doc) if not is_on_purpose(doc, run)]
    whole_file = _is_all_foreign(runs, locale)
    new: dict[re.Match[str], str] = {}
    for _, group in groupby(runs, key=lambda run: doc.lines.position(run.start())[0]):
        line = list(group)
        foreign = whole_file or _is_all_foreign(line, locale)
        new |= {run: _converted_run(run[0], locale, foreign=foreign) for run in line}
    if doc.place.form is Form.MARKDOWN:
        new |= _anchors_like_headings(doc, new)
    return [Edit(run.start(), run.end(), text) for run, text in new.items() if text != run[0]]


def _is_all_foreign(runs: list[re.Match[str]], locale: str) -> bool:
    """Say whether text is plainly in the other script. One stray character is more likely a slip."""
    text = "".join(run[0] for run in runs)
    other = "zh-TW" if chinese_script(locale) == SIMPLIFIED else "zh-CN"
    return len(wrong_characters(text, locale)) > 1 and not wrong_characters(text, other)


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


def _anchors_like_headings(doc: Document, new: dict[re.Match[str], str]) -> dict[re.Match[str], str]:
    """Return a link's `#anchor` converted as its heading is, whatever line the link is on."""
    lines = {doc.lines.position(heading.text_start)[0] for heading in doc.markdown.headings()}
    titles = {run[0]: text for run, text in new.items() if doc.lines.position(run.start())[0] in lines}
    if not titles:
        return {}
    title = re.compile("|".join(sorted(titles, key=len, reverse=True)))
    in_anchor = re.compile(r"(?:\(|[\"']|\]: *)#[^\s()\"']*\Z")
    return {
        run: title.sub(lambda found: titles[found[0]], run[0])
        for run in new
        if in_anchor.search(doc.text, max(0, run.start() - 200), run.start()) and not title.sub("", run[0])
    }
