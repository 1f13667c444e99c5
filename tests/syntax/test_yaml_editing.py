"""The YAML writer and editor, judged by other loaders. These call them directly, as they need many texts."""

import json
import os

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from uds_lsp.base.errors import UserError
from uds_lsp.syntax.yaml import write
from uds_lsp.syntax.yaml.frontmatter import read_frontmatter
from uds_lsp.workspace.document import Document

PIECES = [*" \n\t:,-#|>&*!?%@`'\"[]{}\\=~", "a", "no", "y", "1.10", "0o17", "1e3", "null", "2026-01-02", "<<"]
PIECES += ["---", "...", "測", "😀", "\x85", "\u2028", "\ufeff", "\x00", "\r", ": ", " #", "\n  ", "12:30"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
KEYS = st.sampled_from(["a", "b", "c", "no", "x y"])
VALUES = st.recursive(
    TEXTS | st.integers(0, 9) | st.booleans(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)
MAPS = st.dictionaries(KEYS, VALUES, min_size=1, max_size=3)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def document(text, name="x.yaml"):
    return Document(os.path.normpath(f"/project/{name}"), text, os.path.normpath("/project"))


@quick
@given(MAPS)
def test_every_loader_reads_back_what_is_written(values):
    for text in ("\n".join(write.block(values)) + "\n", write.inline(values)):
        loaded = (
            yaml.safe_load(text),
            yaml.load(text, yaml.CSafeLoader),
            YAML(typ="safe", pure=True).load(text),
        )
        assert loaded == (values,) * 3, text


@quick
@given(MAPS, MAPS, st.sampled_from(["block", "flow", "json", "frontmatter", "crlf"]))
def test_setting_keys_changes_those_keys_and_keeps_the_comments(old, new, form):
    source = yaml.safe_dump(old, default_flow_style=form == "flow")
    doc = {
        "json": document(json.dumps(old) + "\n", ".memory/x.jsonl"),
        "frontmatter": document(f"---\n# top\n{source}# end\n---\nBody\n", "x.md"),
        "crlf": document(f"# top\n{source}# end\n".replace("\n", "\r\n")),
    }.get(form, document(f"# top\n{source}# end\n"))
    text = doc.editor().set(new).finish().text
    if form == "json":
        assert json.loads(text) == old | new
    else:
        assert yaml.safe_load(text.removesuffix("---\nBody\n")) == old | new, text
        assert [line for line in text.splitlines() if line in ("# top", "# end")] == ["# top", "# end"]


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ("a: 'x'  # why\n", {"a": "it's"}, "a: 'it''s'  # why\n"),
        ("a:\n- x\nb: 1", {"a": ["z"], "c": "no"}, 'a:\n- x\n- z\nb: 1\nc: "no"\n'),
        ("a: {}  # none\n", {"a": {"b": 1}}, "a:  # none\n  b: 1\n"),
        ("{a: [x], b: {}}", {"a": ["p?q"], "b": {"c": 1}}, '{a: [x, "p?q"], b: {c: 1}}'),
        ("a: &s {m: 1}\nb: *s\n", {"b": {"k": 2}}, "a: &s {m: 1}\nb:\n  m: 1\n  k: 2\n"),
    ],
)
def test_merging_keeps_the_style_of_the_text(before, values, after):
    assert document(before).editor().merge(values).finish().text == after


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a: &x 1\nb: *x\n", {"a": 2}),
        ("z: &x 0\na: &x 1\nb: *x\n", {"a": 2}),
        ("a: &x {m: 1}\nb: {<<: *x}\n", {"a": {"k": 2}}),
        ("? a\n", {"a": 1}),
        ("- a\n", {"a": 1}),
        ("a: text\n", {"a": ["x"]}),
    ],
)
def test_an_edit_that_would_reach_further_is_refused(text, values):
    with pytest.raises(UserError):
        document(text).editor().merge(values).finish()


@pytest.mark.parametrize("line", ["a: b\tc", "a:\tb", "a: [b?c]", "a: |#c\n  b", "a: b: c"])
def test_frontmatter_that_only_a_lenient_parser_reads_does_not_load(line):
    with pytest.raises(yaml.YAMLError):
        yaml.safe_load(line)
    assert read_frontmatter(f"---\n{line}\n---\n") is None
