"""One version of one file, parsed on demand."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from uds_lsp.base.lazy import cached_property
from uds_lsp.syntax.lines import Lines
from uds_lsp.syntax.text import Edit, Span, apply_edits, line_ending
from uds_lsp.syntax.yaml.tree import Node, Problem, Yaml
from uds_lsp.workspace.roles import Form, Place, place_of

if TYPE_CHECKING:
    from uds_lsp.syntax.markdown import Markdown
    from uds_lsp.syntax.yaml.edit import Edited, YamlEditor
    from uds_lsp.syntax.yaml.head import Head


class Location(Struct, frozen=True, order=True, gc=False):
    path: str
    span: Span


class Document:
    """The parsers are imported when first used: a run served from the cache needs none of them."""

    def __init__(self, path: str, text: str, base: str, place: Place | None = None) -> None:
        """`base` is the folder that the file's role counts from, as `Workspace.base_of` gives it.

        With no `place`, the path alone decides it.
        """
        self.path = path
        self.text = text
        self.base = base
        self.place = place or place_of(path, base)

    @cached_property
    def name(self) -> str:
        """The part of the path that means something, with forward slashes."""
        return self.path.removeprefix(self.base).lstrip(os.sep).replace(os.sep, "/")

    def with_text(self, text: str) -> "Document":
        return Document(self.path, text, self.base, self.place)

    def with_edits(self, edits: Iterable[Edit]) -> "Document":
        return self.with_text(apply_edits(self.text, edits))

    @cached_property
    def lines(self) -> Lines:
        return Lines.of(self.text)

    @cached_property
    def newline(self) -> str:
        return line_ending(self.text)

    @cached_property
    def markdown(self) -> "Markdown":
        from uds_lsp.syntax.markdown import Markdown

        return Markdown(self.text)

    @cached_property
    def yaml_span(self) -> Span | None:
        """Where the YAML is: a Markdown file's frontmatter, or all of a YAML file."""
        if self.place.form is Form.YAML:
            return Span(0, len(self.text))
        frontmatter = self.markdown.frontmatter if self.place.form is Form.MARKDOWN else None
        return frontmatter.yaml if frontmatter else None

    def in_yaml(self, offset: int) -> bool:
        span = self.yaml_span
        return span is not None and (span.start <= offset < span.end or offset == span.end == len(self.text))

    @cached_property
    def yaml(self) -> Yaml:
        span = self.yaml_span
        if span is None:
            return Yaml([], [])
        from uds_lsp.syntax.yaml.read import parse

        parsed = parse(self.text[span.start : span.end], span.start)
        frontmatter = self.markdown.frontmatter if self.place.form is Form.MARKDOWN else None
        if frontmatter and not frontmatter.closed:
            dashes = Span(frontmatter.opener, frontmatter.opener + 3)
            parsed.problems.insert(0, Problem(dashes, "This frontmatter is never closed. End it with `---`."))
        return parsed

    @cached_property
    def header(self) -> Node:
        """The top-level keys of the frontmatter or YAML file; an empty map where there are none."""
        return self.yaml.header

    def header_with(self, *keys: str) -> Node:
        """Return `header`, or a start of it with all that it has of these keys, which is quicker to parse."""
        is_unparsed = self.place.form is Form.YAML and "yaml" not in vars(self)
        return (self._head.with_keys(keys) if is_unparsed else None) or self.header

    @cached_property
    def _head(self) -> "Head":
        from uds_lsp.syntax.yaml.head import Head

        return Head(self.text)

    @cached_property
    def data(self) -> Yaml:
        """The file's YAML, or the lines of a JSON Lines file as the same kind of tree."""
        if self.place.form is not Form.JSONL:
            return self.yaml
        from uds_lsp.syntax.jsonl import parse_lines

        return parse_lines(self.text)

    def editor(self) -> "YamlEditor":
        """Return a new editor of the file's frontmatter, YAML or JSON lines."""
        from uds_lsp.syntax.yaml.edit import YamlEditor

        if self.place.form is Form.JSONL:
            return YamlEditor(self.text, self.data, Span(0, len(self.text)), "jsonl")
        form: Literal["yaml", "frontmatter"] = "yaml" if self.place.form is Form.YAML else "frontmatter"
        return YamlEditor(self.text, self.yaml, self.yaml_span, form)

    def after(self, edited: "Edited") -> "Document":
        """Return the version that an editor made. Its tree is reused, since a large file parses slowly."""
        doc = self.with_text(edited.text)
        if self.place.form is Form.YAML:
            doc.yaml = edited.yaml
        elif self.place.form is Form.JSONL:
            doc.data = edited.yaml
        return doc
