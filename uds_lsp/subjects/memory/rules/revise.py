from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.memory.entries.facts import Entry, MemoryFacts
from uds_lsp.subjects.memory.rules.common import in_use
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.roles import Role


@rule("memory:revise", Severity.INFO, Role.MEMORY)
def revise(project: Project, file: File, facts: MemoryFacts) -> Iterator[Finding]:
    """Feedback, or the project itself, says that an entry needs another look.

    It was marked `needs-revision` twice, or `invalid` three times in a row; or it surfaced ten times or
    more with a hit rate below 0.3; or it names a file of the project that is gone.

    **Fix.** Revise the entry, then mark it as revised (manual). That sets `revised_at`, and feedback up
    to that day no longer counts here.
    """
    from uds_lsp.subjects.memory.entries import lifecycle
    from uds_lsp.subjects.memory.review import advice

    for entry in in_use(facts):
        if reasons := advice.reasons_to_revise(project, entry):
            fix = Fix("Mark as revised", Safety.MANUAL, partial(_mark, project, entry))
            by_feedback = any(lifecycle.reasons_to_revise(entry, project.workspace.settings.memory))
            message = f"Revise {shorten(entry.id)}: {'; '.join(reasons)}."
            yield Finding(entry.id_span, message, (fix,) if by_feedback else ())


def _mark(project: Project, entry: Entry) -> Change:
    from uds_lsp.subjects.memory.writing.repairs import dating

    return dating(project, entry, "revised_at")
