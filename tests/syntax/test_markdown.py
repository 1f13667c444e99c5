"""The shortcuts that spare a parse give the parser's answer, and the parser's links are CommonMark's."""

import random

from markdown_it import MarkdownIt

from uds_lsp.syntax.markdown import Markdown
from uds_lsp.syntax.markdown.parse import Parse
from uds_lsp.syntax.text import covers
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import local_path, words_in_links, words_of

STARTS = ["", "", "", "", "> ", "- ", "    ", "  ", "\t", "1. "]
LINES = [
    *(
        "",
        "",
        "",
        "text 中😀",
        "```",
        "```yaml",
        "a ``` b",
        "````",
        "~~~",
        "# A",
        "## B #",
        "###",
        "===",
        "---",
        "`a",
        "b`",
    ),
    *("<!--", "-->", "<!-- c -->", "<div>", "</div>", "<script>", "</script>", "x <style> y </style>"),
    *(
        "[a](a.md)",
        "[b",
        "](<b c.md> 't')",
        "![c](c\\_(1).png)",
        "[d]:",
        "d.md",
        "[e]: e%20f.md",
        "[d] [x][E]",
    ),
]


def texts():
    chance = random.Random(1)
    for _ in range(3000):
        starts = chance.choice([STARTS, [""]])
        lines = (chance.choice(starts) + chance.choice(LINES) for _ in range(chance.randint(1, 12)))
        yield chance.choice(["\n", "\r\n"]).join(["Top", "", *lines])


def test_the_shortcuts_agree_with_a_full_parse():
    for text in texts():
        doc, full = Document("/p/a.md", text, "/p"), Parse(text, [(0, text)])
        markdown = doc.markdown
        assert markdown.fences == full.fences, text
        assert list(markdown.headings()) == [one for one in full.headings if one.in_outline], text
        assert markdown.links == full.links, text
        code = sorted([*full.code_spans, *(fence.span for fence in full.fences)])
        for offset in (offset for offset, char in enumerate(text) if char.isalpha()):
            assert markdown.in_code(offset) == covers(code, offset), (text, offset)
            assert bool(markdown.hidden_at(offset)) == covers(full.hidden, offset), (text, offset)
        assert all(words_of(local_path(link.url)) <= words_in_links(doc) for link in full.links), text


def test_replacing_each_destination_changes_the_links_that_another_parser_sees_and_nothing_else():
    other = MarkdownIt("commonmark")

    def tokens(text):
        return [one for block in other.parse(text) for one in block.children or [block]]

    for text in texts():
        if "<" in text.replace("<b c", "") or "\t" in text or "    " in text:
            continue  # It shows links that HTML hides, and reads lazy lines with an indent in its own way.
        changed = text
        for span in reversed(Markdown(text).link_targets()):
            changed = changed[: span.start] + "new.md" + changed[span.end :]
        before, after = tokens(text), tokens(changed)
        assert [one.type for one in before] == [one.type for one in after], text
        assert {one.attrs.get("href") or one.attrs.get("src") for one in after} <= {None, "new.md"}, text
