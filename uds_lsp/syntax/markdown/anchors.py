"""The places in a Markdown file that a link's `#anchor` can name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.markdown import Markdown, without_links
from uds_lsp.syntax.text import Span

_TAG = compiled(r"<[A-Za-z][^<>]*")
_ID_IN_TAG = compiled(r"""\s(?i:id|name)\s*=\s*(?:"([^"]+)|'([^']+)|([^\s"'<>{}]+))""")
_ID_IN_BRACES = compiled(r"""\{(?::|/\*)? *#([^\s"'<>{}]+)""")
_BRACES = r"\s*\{(?::|/\*)? *#[^{}]*\}"
GITHUB_PREFIX = "user-content-"  # GitHub's own pages have it before each anchor.


class Anchor(Struct, frozen=True, array_like=True, gc=False):
    names: tuple[str, ...]  # Each way to write it; a heading's first is GitHub's.
    span: Span
    title: str = ""  # A heading's text.

    @property
    def as_written(self) -> str:
        """The name that a new link should use."""
        return self.names[0].lower() if self.title else self.names[0]


def anchors_in(markdown: Markdown) -> Iterator[Anchor]:
    """Yield a file's explicit anchors, and those that GitHub, MkDocs and wikis make from each heading."""
    text = markdown.text
    in_tags = (found for tag in _TAG.finditer(text) for found in _ID_IN_TAG.finditer(text, *tag.span()))
    for found in (*in_tags, *_ID_IN_BRACES.finditer(text)):
        group = found.lastindex or 0
        yield Anchor((found[group],), Span(*found.span(group)))
    seen: Counter[tuple[str, int]] = Counter()
    for heading in markdown.all_headings:
        words = shown = heading.text
        if re.search(r"[\[<{*_`&\\]", words):
            words = re.sub(rf"<[^<>]*>|{_BRACES}", "", without_links(words)).strip()
            shown = re.sub(_BRACES, "", markdown.shown_text(heading))
        github = github_slug(shown)
        plain = unicodedata.normalize("NFKD", github).encode("ascii", "ignore").decode()
        # Some tools drop a picture or an emoji with all that it leaves behind.
        bare = re.sub(r"[^\w -]", "", shown.strip()).replace(" ", "-")
        names = []
        slugs = ((github, "-"), (re.sub("-+", "-", plain).strip("-"), "_"), (bare, "-"))
        for tool, (slug, joint) in enumerate(slugs):
            name, key = slug, (slug.lower(), tool)
            while (name.lower(), tool) in seen:
                seen[key] += 1
                name = f"{slug}{joint}{seen[key]}"
            seen[name.lower(), tool] = 0
            names.append(name)
        wiki = " ".join(re.sub(r"[:#|^\[\]]", " ", words).split())
        span = Span(heading.text_start, heading.text_start + len(heading.text))
        yield Anchor((*names, words, wiki), span, shown.strip())


def anchor_names(markdown: Markdown) -> list[str]:
    """Return every spelling of every anchor. An edit to a heading's words leaves their order as it is."""
    names = [name for anchor in anchors_in(markdown) for name in anchor.names]
    return names + [GITHUB_PREFIX + name for name in names]


def github_slug(shown: str) -> str:
    """Return the anchor that GitHub makes from a heading's text, but in the heading's letter case."""
    if shown.isascii():
        return re.sub(r"[^\w -]", "", shown).replace(" ", "-")
    kept = (one for one in shown if one in " -_" or unicodedata.category(one)[0] in "LMN")
    return "".join(kept).replace(" ", "-")
