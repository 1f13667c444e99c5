"""The documents that govern a source file, kept between runs.

Finding them takes the project's listing and graph, which is too slow for a hook. So one run answers for the
files around too, and later runs only look whether a document has changed, come or gone.
"""

import os
import time
import zlib
from contextlib import suppress

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.index.cache import CacheFile
from uds_lsp.index.project import Project
from uds_lsp.index.versions import is_settled
from uds_lsp.workspace.disk import Signature, UnreadableError, names_in, read_bytes, signature
from uds_lsp.workspace.roles import Form, Role, form_of

_FILES_AROUND = 500
_NO_DOCUMENTS = (Role.VARIANT, Role.MEMORY, Role.INSTALLED)
# A line without any of these cites no document, so editing it leaves the answer as it is.
_MAY_CITE = compiled(
    rb"[A-Za-z_][-_ #]{0,2}\d|\d-[a-z]|[\x80-\xff] ?\d|\w:\w|\.md|\[\[|changes/"
    rb"|[Ss]pec|SPEC|ADR|DEC|[Rr]eq|REQ|[Ff]eature|apability|(?i:implements)"
)


class Governor(Struct, frozen=True, array_like=True):
    id: str
    path: str  # From the project's root. It is empty for an id that has no document.
    status: str
    title: str


class _Source(Struct, frozen=True, array_like=True):
    signature: Signature | None
    citations: int  # The checksum of the lines that may cite a document.
    governors: list[Governor]


class _Kept(Struct, frozen=True):
    documents: dict[str, Signature | None]
    folders: dict[str, tuple[int, int]]  # When each was changed, and the checksum of its names but for code.
    sources: dict[str, _Source]


def governors_of(project: Project, path: str) -> list[Governor]:
    """Return the documents that a source file names or, if it names none, those that name it."""
    cache = CacheFile(project.root, "governors", _Kept, version=project.root)
    kept = cache.load()
    earlier = kept.sources if kept else {}
    holding = earlier if kept and _still_holds(kept) else {}
    if (known := holding.get(path)) and known.citations == _citations(path, signature(path), known):
        return known.governors
    started = time.time_ns()
    fresh = _found_around(project, path, earlier, holding)
    if project.complete and all(is_settled(one, started) for one in fresh.documents.values() if one):
        cache.save(fresh)
    return fresh.sources[path].governors


def _found_around(
    project: Project, path: str, earlier: dict[str, _Source], holding: dict[str, _Source]
) -> _Kept:
    """Return the answers that are `holding`, with new ones for a file and those nearest to it."""
    from uds_lsp.subjects.code.ties.facts import RemarkFacts
    from uds_lsp.subjects.code.ties.ties import specs_of_file

    project.include(path)
    workspace, files, started = project.workspace, project.files, time.time_ns()
    folders = {one: (_changed_at(one), _names(one)) for one in {project.root, *project.listing.folders}}
    others = {one: file for one, file in files.items() if file.place.role not in _NO_DOCUMENTS}
    code = [one for one, file in others.items() if file.place.form is Form.CODE and workspace.owns(one)]
    code = [one for one in code if one not in holding]
    code.sort(key=lambda one: -len(os.path.commonpath([one, path])))
    around = [one for one in dict.fromkeys([path, *code[:_FILES_AROUND]]) if one in files]
    project.read_ahead([RemarkFacts], [files[one] for one in around])
    sources = holding | {path: _Source(None, 0, [])}
    for one in around:
        governors = [
            Governor(node.id, node.path and workspace.relative(node.path), node.status, node.title)
            for node in specs_of_file(project, one)
        ]
        version = files[one].signature
        version = version if version and is_settled(version, started) else None
        sources[one] = _Source(version, _citations(one, version, earlier.get(one)), governors)
    documents = {one: file.signature for one, file in others.items() if file.place.form is not Form.CODE}
    return _Kept(documents | {workspace.settings_path: signature(workspace.settings_path)}, folders, sources)


def _still_holds(kept: _Kept) -> bool:
    return all(signature(path) == known for path, known in kept.documents.items()) and all(
        _changed_at(folder) == changed or _names(folder) == names
        for folder, (changed, names) in kept.folders.items()
    )


def _citations(path: str, version: Signature | None, known: _Source | None) -> int:
    if known and version and known.signature == version:
        return known.citations
    with suppress(UnreadableError):
        return zlib.crc32(b"\n".join(filter(_MAY_CITE.search, read_bytes(path).splitlines())))
    return 0


def _changed_at(folder: str) -> int:
    with suppress(OSError):
        return os.stat(folder).st_mtime_ns
    return 0


def _names(folder: str) -> int:
    names = (name for name in names_in(folder) if form_of(name) is not Form.CODE)
    return zlib.crc32(os.fsencode("/".join(names)))
