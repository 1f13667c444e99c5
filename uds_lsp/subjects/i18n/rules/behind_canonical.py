from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Fault, Finding, Related, Severity, rule
from uds_lsp.subjects.i18n.judging import BEHIND_CANONICAL, listed, pair_of, titles
from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.subjects.i18n.stamping import mark_as_synced
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role


@rule(BEHIND_CANONICAL, Severity.WARN, Role.VARIANT)
def behind_canonical(project: Project, file: File, outline: Outline) -> Iterator[Finding]:
    """Sections of the canonical file have changed since the translation's body last changed in git.

    It needs no stamp. White space and frontmatter do not count, in either file. A section that you have
    edited since the last commit is taken as done, and a `source_hash` that matches clears them all. Where a
    clone lacks the history, nothing is reported.

    **Fix.** Update the sections. If they need no change, mark the translation as synced (manual).
    """
    pair = pair_of(project, file)
    behind = pair.behind() if pair else None
    if pair is None or behind is None:
        return
    sources, changed = pair.alignment.canonical.sections, behind.changes.changed
    removed = behind.changes.removed
    news = [f"changed {listed(sources, changed)}"] if changed else []
    news += [f"dropped the source of {listed(outline.sections, removed)}"] if removed else []
    if news:
        since = f"{behind.origin.date} ({behind.origin.commit[:10]})"
        related = tuple(
            Related(
                Location(pair.canonical.path, sources[at].heading), f"Changed: {shorten(sources[at].name)}"
            )
            for at in changed[:100]
        )
        yield Finding(
            pair.top,
            f"Since {since}, the canonical file has {', and '.join(news)}. Update the translation.",
            mark_as_synced(project, file, pair.canonical),
            related,
            fault=Fault("", titles(sources, changed) + titles(outline.sections, removed)),
        )
