from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Related, Severity, rule
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.subjects.memory.rules.common import in_use, store_of
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role


@rule("memory:merge", Severity.INFO, Role.MEMORY)
def merge(project: Project, file: File, facts: MemoryFacts) -> Iterator[Finding]:
    """Two entries say nearly the same, or contradict each other in nearly the same words.

    Their insights share more than 80% of their words, or more than 60% where the category and the
    tags are the same too. They contradict each other if a negation, an opposite word, a swapped order or
    an amount is what sets them apart. This compares words, not meaning, so read both first.

    **Action.** "Merge" in the editor, or `uds-lsp memory merge KEEP OTHER`. The entry that stays gets
    the higher confidence and both logs, and the other is archived. Of two that contradict each other,
    retire the one that no longer holds.
    """
    from uds_lsp.subjects.memory.store.doubles import double_of

    store = store_of(project, file)
    for entry in in_use(facts):
        if double := double_of(project, store, entry):
            other = double.entry
            saying = f"is {double.similarity:.0%} like {shorten(other.id)}. Consider merging them."
            if double.is_opposed:
                saying = f"seems to contradict {shorten(other.id)}. Retire the one that no longer holds."
            yield Finding(
                entry.id_span,
                f"{shorten(entry.id)} {saying}",
                related=(Related(Location(other.path, other.id_span), shorten(other.insight, 100)),),
            )
