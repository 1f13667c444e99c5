"""Editing JSON in place, with the standard library's reader as the judge."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from uds_lsp.syntax import jsonc

TEXTS = st.text('a/*"\\,}é\n', max_size=4)
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.dictionaries(TEXTS, VALUES, max_size=3), VALUES, st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_an_item_goes_in_and_comes_out(data, value, indent, commented):
    text = json.dumps(data, indent=indent)
    text = text.replace("\n", ' // a "}\n') if commented else text
    added = jsonc.appended(text, jsonc.parse(text), "new", value)
    assert json.loads(added.replace(' // a "}', "")) == data | {"new": value}
    top = jsonc.parse(added)
    assert jsonc.removed(added, top, top.children[-1]) == text
    without_first = jsonc.removed(added, top, top.children[0])
    assert json.loads(without_first.replace('// a "}', "")) == dict(list(top.value.items())[1:])


def test_a_syntax_error_gives_its_offset():
    texts = ["", '{"a" 1}', '{"a": 1} x', "[1,,]", '{"a": tru}', "[1 /* open", "[" * 5000]
    assert [jsonc.parse(text) for text in texts] == [0, 1, 9, 3, 6, 3, 5000]
