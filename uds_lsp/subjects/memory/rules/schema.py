from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.memory.entries.facts import Flaw, MemoryFacts
from uds_lsp.subjects.memory.rules.common import store_of
from uds_lsp.workspace.roles import Role


@rule("memory:schema", Severity.ERROR, Role.MEMORY)
def schema(project: Project, file: File, facts: MemoryFacts) -> Iterator[Finding]:
    """An entry lacks a required field, or a value has the wrong type, range, format or choice.

    Every entry needs `id`, `insight`, `category`, `confidence` and `created_at`. Unknown keys are
    fine. A line of a `.jsonl` file that is not JSON is reported here too.

    ```yaml
    confidence: 85      # from 0.0 to 1.0
    validity:
      type: permanent   # evergreen
    ```

    **Fix.** Writes the nearest valid value: safe where only the spelling changes, else unsafe. Adds a
    missing `confidence` or `category` (unsafe), `id` or `created_at` (manual).
    """
    for flaw in facts.flaws:
        yield Finding(flaw.span, flaw.message, tuple(_fixes(project, file, facts, flaw)))


def _fixes(project: Project, file: File, facts: MemoryFacts, flaw: Flaw) -> Iterator[Fix]:
    if flaw.better:
        safety = Safety.SAFE if flaw.certain else Safety.UNSAFE
        yield Fix(
            f"Write {shorten(flaw.better)}", safety, project.replacing(file.path, flaw.span, flaw.better)
        )
    if not flaw.missing:
        return
    from uds_lsp.subjects.memory.entries.schema import NEW_CONFIDENCE, category_of_file
    from uds_lsp.subjects.memory.writing import repairs
    from uds_lsp.workspace.disk import relative

    entry = next(entry for entry in facts.entries if flaw.span.start < entry.span.end)
    category = category_of_file(relative(file.path, store_of(project, file).folder))[0]
    if flaw.missing == "id":
        yield Fix("Give it the next id", Safety.MANUAL, partial(repairs.renumbering, project, entry))
    elif flaw.missing == "created_at":
        yield Fix("Date it today", Safety.MANUAL, partial(repairs.dating, project, entry, flaw.missing))
    elif flaw.missing == "confidence" or (flaw.missing == "category" and category):
        value = category if flaw.missing == "category" else NEW_CONFIDENCE
        plan = partial(repairs.setting, project, entry, flaw.missing, value)
        yield Fix(f"Add {flaw.missing}: {value}", Safety.UNSAFE, plan)
