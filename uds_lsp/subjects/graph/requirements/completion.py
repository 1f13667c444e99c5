"""Complete local ids: after a spec's name, after a prefix, in Kiro's lists and in OpenSpec's deltas."""

import re
from collections import Counter
from collections.abc import Iterable

from uds_lsp.base.patterns import compiled
from uds_lsp.index.features import Completion, Completions
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph.requirements import local_ids, specs
from uds_lsp.subjects.graph.requirements.local_ids import NUMBERED, PREFIXED, REQUIREMENT_WORD
from uds_lsp.subjects.graph.requirements.navigation import Reading, Scopes
from uds_lsp.subjects.graph.requirements.qualifiers import spec_before
from uds_lsp.subjects.graph.requirements.specs import Requirement
from uds_lsp.syntax.markdown import fenced
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Role

_SHOWN, _REACH, _TEXT_SHOWN = 200, 300, 600
_AFTER_SPEC = compiled(r"(?<=[\w\]][:#])()([\w.-]*)$")
# The first group is the list that it goes on with: `AC-1, AC-2, AC-`.
_STARTED = compiled(rf"(?<![A-Za-z0-9-])((?:{PREFIXED}, *)*)([A-Z]{{2,8}}(?:-[A-Z0-9.-]*|[0-9]*))$")
_IN_NUMBERS = compiled(rf"{REQUIREMENT_WORD}[*_]*[:： ][*_ ]*((?:{NUMBERED} *[,，、] *)*)([0-9.]*)$")
_IN_HEADING = compiled(r"(?:^|`)#+ Requirement: ()([^`]*)$")
_REST = compiled(r"[A-Z-]*[0-9]+(?:\.[0-9]+)*")  # Of an id that the cursor is in.


def complete(scopes: Scopes, project: Project, doc: Document, offset: int) -> Completions | None:
    if doc.place.role in (Role.SETTINGS, Role.MEMORY):
        return None
    before = doc.text[max(line_at(doc.text, offset).start, offset - _REACH) : offset]
    reading = Reading(project, doc, scopes)
    for pattern in (_AFTER_SPEC, _STARTED, _IN_NUMBERS, _IN_HEADING):
        if (found := pattern.search(before)) is None:
            continue
        name, typed = spec_before(before[: found.start()]), found[2]
        if pattern is _STARTED and "-" not in typed and local_ids.prefix(typed) not in local_ids.USUAL:
            continue  # A word in capitals is not worth finding a file's ties.
        if name and not re.fullmatch(rf"\s*{re.escape(name)}:\s*", before):  # That is a key.
            among = specs.specs_named(project, name, doc.path)[:1]
        elif pattern is not _AFTER_SPEC and reading.prose.holds(offset - 1):
            among = reading.specs_at(offset - len(typed))
        else:
            continue
        stated = [one for spec in among for one in specs.requirements_of(project, spec)]
        if pattern is _IN_HEADING:  # In the spec itself, a new heading wants a new name.
            offers = [(one, one.title) for one in stated if one.path != doc.path and _is_named(one)]
        else:
            offers = list(_spelled(stated, qualify=pattern is not _IN_NUMBERS))
        listed = {local_ids.key(one) for one in re.split("[,，、]", found[1])}
        matching = [
            (one, text)
            for one, text in offers
            if local_ids.key(one.local) not in listed
            and not (one.path == doc.path and one.span.holds(offset))
            and _matches(one, typed, pattern)
        ]
        if matching and reading.prose.holds(offset - 1):
            rest = _REST.match(doc.text, offset, offset + 100)
            items = [_item(project, one, text, typed) for one, text in matching[:_SHOWN]]
            return Completions(Span(offset - len(typed), rest.end() if rest else offset), items, True)
    return None


def _is_named(requirement: Requirement) -> bool:
    return requirement.local == local_ids.slug(requirement.title)


def _spelled(stated: list[Requirement], *, qualify: bool) -> Iterable[tuple[Requirement, str]]:
    """Yield each requirement with the text that cites it: the local id, unless two of the specs have that."""
    counts = Counter(local_ids.key(one.local) for one in stated)
    for one in stated:
        if counts[local_ids.key(one.local)] == 1:
            yield one, one.local
        elif qualify:
            yield one, one.id


def _matches(requirement: Requirement, typed: str, pattern: re.Pattern[str]) -> bool:
    local, typed = requirement.local, typed.lower()
    if pattern is _IN_NUMBERS:
        return local.startswith(typed) and not _is_named(requirement)
    if pattern is _STARTED:
        return local.lower().startswith(typed) and bool(local_ids.prefix(local))
    return local.lower().startswith(typed) or (not typed[:1].isdigit() and typed in requirement.title.lower())


def _item(project: Project, requirement: Requirement, text: str, typed: str) -> Completion:
    return Completion(
        text,
        "id",
        detail=requirement.spec.id if text == requirement.title else requirement.title,
        markdown=fenced(specs.text_of(project, requirement)[:_TEXT_SHOWN], "markdown"),
        # Editors filter once more, each in its own way. What we matched on a title must get through.
        filter=text if text.lower().startswith(typed.lower()) else f"{typed} {text}",
    )
