"""Finding the text that an edited file had when it was installed."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.hashes import digest, fingerprint, possible_digests
from uds_lsp.subjects.adopter.originals import Original, Originals, closest
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.workspace.disk import cache_folder, read_text
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import revisions_of
from uds_lsp.workspace.writes import replace_bytes


class Base(Struct, frozen=True):
    text: str
    origin: str  # In words, such as "the file as installed".
    exact: bool = False


_AS_INSTALLED = "the file as installed"


def base_of(known: Evidence, doc: Document, further: Sequence[Originals] = ()) -> Base | None:
    """The exact text where it can be had. A tree's comes last, since the tree may have moved on."""
    originals = list(known.originals(further))
    texts = [text for one in originals for text in (one.text, one.upstream_text)]
    for text in (*texts, *filter(None, map(_kept, known.digests))):
        if _is_recorded(known, doc.with_text(text)):
            return Base(text, _AS_INSTALLED, exact=True)
    if committed := _committed(known):
        return committed
    same_locale = [one for one in originals if subtags(one.locale) == subtags(known.locale)]
    return as_base(known, closest(same_locale or originals, doc.text)) if originals else None


def as_base(known: Evidence, original: Original) -> Base:
    text = original.upstream_text if known.by_upstream else original.text
    return Base(text, f"the {original.locale} original")


def keep(texts: Iterable[str]) -> None:
    """Copy installed texts to the user's cache: their tree may be gone when one is wanted."""
    with suppress(OSError):
        os.makedirs(_cache_path(""), mode=0o700, exist_ok=True)
        for text in texts:
            if not os.path.exists(path := _cache_path(digest(text))):
                replace_bytes(path, text.encode(), durable=False)


def _committed(known: Evidence) -> Base | None:
    """The newest commit of the file that has a recorded hash, or else a released text."""
    with suppress(UserError):  # git may be missing.
        path = known.slot.path
        history = [(one.commit, known.workspace.with_text(path, one.text)) for one in revisions_of(path)]
        found = [(commit, old) for commit, old in history if _is_recorded(known, old)]
        if not found and known.by_upstream:
            found = [(commit, old) for commit, old in history if known.is_released(fingerprint(old))]
        for commit, old in found:
            return Base(old.text, f"{_AS_INSTALLED}, from commit {commit}", exact=True)
    return None


def _is_recorded(known: Evidence, doc: Document) -> bool:
    return not possible_digests(doc).isdisjoint(known.digests)


def _kept(recorded: str) -> str | None:
    with suppress(UserError):
        if re.fullmatch(r"sha256:[0-9a-f]{64}", recorded):  # It comes from the project, and names a file.
            return read_text(_cache_path(recorded))
    return None


def _cache_path(recorded: str) -> str:
    return os.path.join(cache_folder(), "originals", recorded.removeprefix("sha256:"))
