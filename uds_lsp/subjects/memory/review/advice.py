"""The review conditions that look beyond an entry: at the project's files."""

import os
import re
from collections.abc import Iterator
from datetime import date

from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import shorten
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.schema import PERSONAL_PREFIX
from uds_lsp.subjects.memory.store import manifests
from uds_lsp.workspace import disk

HOW_TO_SHARPEN = (
    'say in the insight which uses are wrong, as in "Never use X", "X without some_name" or "X in a loop", '
    "or ask for a hint at every use with `uds-lsp memory edit ID --every-use`"
)
_MAX_SIGNS = 3
_PATH = compiled(
    r"(?<![\w/.:@~$*{}<>\\-])(?:\./)?((?:\.?[\w-]+/)+[\w.-]*\w\.[A-Za-z]\w{0,7})(?![\w/*{<-])", re.ASCII
)


def staleness(project: Project, entry: Entry, now: date) -> str:
    """Return the reason why an entry no longer holds, or ""."""
    if entry.type == "versioned" and entry.version_bound:
        tree = project.root if entry.id.startswith(PERSONAL_PREFIX) else os.path.dirname(entry.store)
        return manifests.outdated(project.workspace, tree, entry.version_bound)
    return lifecycle.expiry(entry, now)


def reasons_to_revise(project: Project, entry: Entry) -> list[str]:
    gone = (f"it names {path}, which is gone" for path in _gone_paths(project, entry))
    return [*lifecycle.reasons_to_revise(entry, project.workspace.settings.memory), *gone]


def silent_triggers(entry: Entry) -> list[str]:
    """Return a lesson's triggers that are too broad to give a hint."""
    from uds_lsp.subjects.memory.hints.evidence import too_broad

    return too_broad(entry)


def on_hints(entry: Entry) -> str:
    """Return the lines to add to a message that say where a lesson gives hints, if not at every use."""
    from uds_lsp.subjects.memory.hints.evidence import signs_sought

    lines = [""]
    if signs := signs_sought(entry)[:_MAX_SIGNS]:
        lines.append(f"It gives a hint where {', or where '.join(signs)}.")
    if silent := silent_triggers(entry):
        how = HOW_TO_SHARPEN.replace(" ID ", f" {entry.id} ")
        lines.append(f"{too_broad_for_hints(silent)}, though searches find {entry.id}. To get hints, {how}.")
    return "\n".join(lines)


def too_broad_for_hints(triggers: list[str]) -> str:
    names = ", ".join(f"`{shorten(one)}`" for one in triggers)
    return f"{names} {'is' if len(triggers) == 1 else 'are'} too broad to give hints in code"


def better_first(one: Entry, other: Entry) -> tuple[Entry, Entry]:
    """Return the entry to keep in a merge, and the one to give up."""
    return (other, one) if (-other.confidence, other.id) < (-one.confidence, one.id) else (one, other)


def _gone_paths(project: Project, entry: Entry) -> Iterator[str]:
    """Yield the missing paths that an entry names in the project's folders. Others are likely examples."""
    text = f"{entry.insight}\n{entry.context}\n{entry.resolution}"
    for name in dict.fromkeys(_PATH.findall(text)) if "/" in text else ():
        tree = os.path.dirname(entry.store)
        path = project.workspace.resolve(os.path.join(tree, name))
        top = os.path.join(tree, name.partition("/")[0])
        missing = path and not disk.exists(path) and path not in project.workspace.buffers
        if missing and disk.isdir(top) and top in project.listing.folders:  # Listing is the slow part.
            yield name
