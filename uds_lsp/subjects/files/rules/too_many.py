from collections.abc import Iterator

from uds_lsp.index.facts import File, TextFacts
from uds_lsp.index.project import Project
from uds_lsp.index.rules import TOO_MANY, Finding, Severity, rule


@rule(TOO_MANY, Severity.INFO)
def too_many(project: Project, file: File, text: TextFacts) -> Iterator[Finding]:
    """A file has more than 500 findings, and only the gravest 500 are shown.

    The others appear as these are mended.
    """
    return iter(())  # Only the whole list can tell, so the engine adds this finding.
