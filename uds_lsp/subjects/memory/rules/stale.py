from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.subjects.memory.rules.common import in_use
from uds_lsp.workspace.roles import Role


@rule("memory:stale", Severity.INFO, Role.MEMORY)
def stale(project: Project, file: File, facts: MemoryFacts) -> Iterator[Finding]:
    """An entry has expired, or holds for versions that the project does not use.

    A `version_bound` such as `react < 18` is compared with the project's manifests. One in free text,
    or for a package that no manifest names, is never reported. A stale entry does not surface.

    **Action.** Update it, or retire it: "Retire" in the editor, or `uds-lsp memory retire ID`.
    """
    from uds_lsp.base.clock import today
    from uds_lsp.subjects.memory.review.advice import staleness

    now = today()
    for entry in in_use(facts):
        if reason := staleness(project, entry, now):
            yield Finding(entry.id_span, f"{shorten(entry.id)} is stale: {reason}. Update it or retire it.")
