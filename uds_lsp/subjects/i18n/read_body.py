"""Read whether a canonical file's prose is in English."""

from uds_lsp.subjects.i18n import scripts
from uds_lsp.subjects.i18n.facts import ForeignBody
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form


def read_foreign_body(doc: Document) -> ForeignBody | None:
    """Return the first foreign line, if most of the prose is in another language."""
    text = doc.text
    # Text in another script is largely multi-byte, so most files are cleared by their size alone.
    if doc.place.form is not Form.MARKDOWN or len(text.encode()) < len(text) * 1.1:
        return None
    if scripts.subject_language(doc.path.replace("\\", "/").rpartition("/")[2]):
        return None
    markdown = doc.markdown
    code = sorted(
        [*(fence.span for fence in markdown.fences), *markdown.code_spans, *markdown.link_targets()]
    )
    starts = [markdown.body_start, *(span.end for span in code)]
    prose = [Span(*pair) for pair in zip(starts, [*(span.start for span in code), len(text)], strict=True)]
    words = "\n".join(text[span.start : span.end] for span in prose)
    if scripts.foreign_size(words)[0] <= scripts.ascii_letters(words):
        return None
    first = next(filter(None, (scripts.first_foreign(text, span.start, span.end) for span in prose)))
    return ForeignBody(line_at(text, first.start()))
