from collections.abc import Iterator

from uds_lsp.base.wording import count, shorten
from uds_lsp.index.facts import File, TextFacts
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Related, Severity, rule
from uds_lsp.subjects.memory.entries.schema import HINT_RULE
from uds_lsp.subjects.memory.store.stores import Stores
from uds_lsp.workspace.consulting import UNWATCHED, consult
from uds_lsp.workspace.document import Location


@rule(HINT_RULE, Severity.HINT)
def hint(project: Project, file: File, text: TextFacts) -> Iterator[Finding]:
    """The text matches a trigger of a lesson in `.memory/`.

    Shown in editors only, once for each entry: at a match with evidence of the fault. A common name alone is
    none, unless the lesson rules out any use of it or has `every_use: true`, and a rare one counts only in
    code of the last 7 days. Comments, strings, imports, generated files and code that follows the good
    example get no hint. Hover for the resolution, and for what the hint rests on. Entries below confidence
    0.5, in their cooldown, stale, or meant for another language or framework stay quiet. `memory.push_level`
    sets how much is shown: nothing, a count, the best three, or five in full.

    **Actions.** "Useful", "Not useful" and "Needs revision" give feedback. "Not here" quiets the
    entry on this line, and "Not now" hides all hints until the server restarts.
    """
    from uds_lsp.subjects.memory.sharing.personal import is_readable

    doc = project.workspace.document(file.path) if Stores.of(project).all() or is_readable() else None
    if doc is None or text.unreadable:
        return
    from uds_lsp.subjects.memory.search import surface

    consult(UNWATCHED)  # A lesson's cooldown is kept outside the project.
    level, matches = surface.hints(project, doc)
    if level == surface.SUMMARY and matches:
        message = f"{count(len(matches), 'relevant memory', 'relevant memories')} for this file."
        yield Finding(min(match.span for match in matches), message)
        return
    for match in matches:
        entry = match.entry
        details = {"Context": entry.context, "Avoid": entry.anti_pattern, "Resolution": entry.resolution}
        lines = [f"{shorten(entry.insight, 300)} [{shorten(entry.id)}]"]
        if level == surface.DETAILED:
            details |= {"Bad": entry.bad, "Good": entry.good}
            lines += (f"{label}: {shorten(words, 300)}" for label, words in details.items() if words)
        source = Related(
            Location(entry.path, entry.id_span), f"{entry.category}, confidence {entry.confidence:g}"
        )
        yield Finding(match.span, "\n".join(lines), related=(source,))
