"""Finding the text that an edited file had when it was installed."""

import os
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.hashes import fingerprint, lines_of
from uds_lsp.subjects.adopter.originals import Original, Originals, at_hand, closest
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.workspace.consulting import UNWATCHED, consult
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import NoGitError, in_repository, object_texts, revisions_of


class Base(Struct, frozen=True):
    """The text that an edit is compared with."""

    text: str
    origin: str  # In words, such as "the file as installed".
    exact: bool = False
    overlaid: bool = False  # It is the text of the file's overlay.


_AS_INSTALLED = "the file as installed"


def base_of(known: Evidence, doc: Document, further: Sequence[Originals] = ()) -> Base | None:
    """Return the text from which an edited file was made, or None if nothing like it can be had."""
    originals = list(known.originals(further))
    overlay = known.overlay
    bases = [Base(overlay.text, "the file with its overlay", exact=True, overlaid=True)] if overlay else []
    bases += filter(None, [_before_unfinished(known, doc, originals, further)])
    # An edit that a stopped install had found is older than that install, and must give the same entry.
    if known.slot.key not in known.unfinished.saved:
        texts = known.installed_texts(doc, originals, known.unfinished_digests)
        bases += (Base(text, _AS_INSTALLED, exact=True) for text in texts)
    lines = set(lines_of(doc.text))
    return min(bases, key=lambda one: (len(lines ^ set(lines_of(one.text))), not one.exact), default=None)


def as_base(known: Evidence, original: Original) -> Base:
    text = original.upstream_text if known.by_upstream else original.text
    return Base(text, f"the {original.locale} original")


def last_committed(known: Evidence, doc: Document) -> str | None:
    """Return the file's text in git's last commit, if it is untouched there. No history is searched."""
    folder, name = os.path.split(doc.path)
    consult(UNWATCHED)  # The file may lie in a repository of its own, whose head is not the project's.
    with suppress(UserError):  # git may be missing.
        if in_repository(folder) and (text := next(object_texts(folder, [f"HEAD:./{name}"]), None)):
            old = doc.with_text(text)
            return old.text if known.is_recorded(old) or known.is_released(fingerprint(old)) else None
    return None


def _before_unfinished(
    known: Evidence, doc: Document, originals: list[Original], further: Sequence[Originals]
) -> Base | None:
    """Return the text of the last whole install. A tree's comes last, since the tree may have moved on."""
    if texts := known.installed_texts(doc, originals, known.recorded_digests):
        return Base(texts[0], _AS_INSTALLED, exact=True)
    if committed := _from_history(known):
        return committed
    trees = (*further, *at_hand(known.project, known.slot))
    earlier = [one for tree in trees for one in tree.earlier(known.slot, known.locale)]
    if texts := known.installed_texts(doc, earlier, known.recorded_digests):
        return Base(texts[0], f"{_AS_INSTALLED}, from the tree's history", exact=True)
    originals = originals + earlier
    same_locale = [one for one in originals if subtags(one.locale) == subtags(known.locale)]
    return as_base(known, closest(same_locale or originals, doc.text)) if originals else None


def _from_history(known: Evidence) -> Base | None:
    """Return the newest commit of the file that has a recorded hash, or else a released text."""
    with suppress(NoGitError):
        path = known.slot.path
        history = [(one.commit, known.workspace.with_text(path, one.text)) for one in revisions_of(path)]
        found = [(commit, old) for commit, old in history if known.is_recorded(old, known.recorded_digests)]
        if not found and known.by_upstream:
            found = [(commit, old) for commit, old in history if known.is_released(fingerprint(old))]
        for commit, old in found:
            return Base(old.text, f"{_AS_INSTALLED}, from commit {commit}", exact=True)
    return None
