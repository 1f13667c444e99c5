"""Parsing only the head of a YAML file, judged by the whole parse. It is called directly, for many texts."""

import os

from hypothesis import given, settings
from hypothesis import strategies as st

from uds_lsp.workspace.document import Document

PATH = os.path.normpath("/project/x.ai.yaml")
LINES = ["meta:", "Meta: 1", '"meta": x', "? meta", ": y", "  version: 2", "  - a", "- b", "---", "...", ""]
LINES += ["name: n", "name: *a", "rules: &a", "rules: r", "other:", "more: |", "more: [", "]", 'more: "']
LINES += ['end"', "<<: *a", "a: b: c", "meta : 4", " name: m", "測: 試", "{meta: 5}", "more: 1\rmeta: 6"]
LINES += ["# meta: 3", "meta:\t7"]


def shape(node):
    return node and (node.kind, node.start, node.end, node.value, [shape(item) for item in node.items])


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(LINES), max_size=7), st.sampled_from(["\n", "\r\n", "\r"]))
def test_the_head_has_what_the_whole_file_has_of_the_wanted_keys(lines, end):
    text = end.join(lines) + end
    doc, whole = Document(PATH, text, ""), Document(PATH, text, "").header
    for key in ("name", "meta", "name"):
        head = doc.header_with(key)
        assert (shape(head.get(key)), bool(head.items)) == (shape(whole.get(key)), bool(whole.items))


def test_what_follows_the_wanted_keys_is_not_parsed():
    doc = Document(PATH, "id: a\nmeta:\n  version: 1\nrules: []\n", "")
    assert [key.value for key, _ in doc.header_with("meta").pairs()] == ["id", "meta"]
