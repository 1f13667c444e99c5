"""Tell what a person says in a file from an example or a program's data."""

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.source import Source, source_of
from uds_lsp.syntax.text import line_at
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

# For the languages whose definitions we do not parse, and for a title that is still being typed.
_NAMES_TEST = compiled(
    r"(?:describe|context|it|test|TEST\w*|DisplayName|Run)(?:\.\w+)*[( ] ?[\"'`][^\"'`]*\Z"
    r"|(?:fun|func|function|void|def|fn|Task) +`?[\w ]*\Z|^\s*(?:Scenario|Feature|Rule)\b"
)


class Prose:
    """A source file is parsed once, when that is first needed."""

    def __init__(self, doc: Document) -> None:
        self._doc = doc

    @cached_property
    def _source(self) -> Source:
        return source_of(self._doc.path, self._doc.text)

    def holds(self, offset: int) -> bool:
        """Say whether a person speaks at an offset: outside fences, or in a comment or a test's name."""
        doc = self._doc
        if doc.place.form is not Form.CODE:
            return doc.place.form is not Form.MARKDOWN or not doc.markdown.in_fence(offset)
        before = doc.text[max(line_at(doc.text, offset).start, offset - 300) : offset]
        if _NAMES_TEST.search(before) or self._source.in_comment(offset):
            return True
        owner = self._source.owner(offset)
        return owner is not None and owner.name_span.holds(offset)
