from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.subjects.memory.rules.common import in_use, store_of
from uds_lsp.workspace.roles import Role


@rule("memory:retire", Severity.INFO, Role.MEMORY)
def retire(project: Project, file: File, facts: MemoryFacts) -> Iterator[Finding]:
    """An entry meets one of the standard's conditions for retirement.

    Its confidence is below 0.2; or it has not surfaced for 180 days and its confidence is below 0.5; or
    it was marked `invalid` five times. The `memory` settings change these numbers. It is also reported
    if a retirement was stopped or undone, and left it both here and in the archive.

    **Action.** "Retire" in the editor, or `uds-lsp memory retire ID`, moves it to `.memory/archive/`.
    """
    from uds_lsp.base.clock import today
    from uds_lsp.subjects.memory.entries.lifecycle import reasons_to_retire

    settings, now = project.workspace.settings.memory, today()
    store = store_of(project, file)
    for entry in in_use(facts):
        if reasons := [*reasons_to_retire(entry, settings, now), *store.half_retired(entry)]:
            yield Finding(entry.id_span, f"Consider retiring {shorten(entry.id)}: {'; '.join(reasons)}.")
