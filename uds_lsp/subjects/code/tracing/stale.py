"""Find the ties whose spec text changed in git after the code last did."""

import zlib
from collections.abc import Iterable

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.index.cache import CacheFile
from uds_lsp.index.history import History
from uds_lsp.index.project import Project
from uds_lsp.index.store import Store
from uds_lsp.syntax.text import with_line_ending
from uds_lsp.workspace.commits import Touch
from uds_lsp.workspace.git import object_texts

# What changes as work goes on, while the spec still asks for the same.
_BOOKKEEPING = compiled(
    r"(?im)^[>*_| -]*(?:status|version|last updated|updated|date"
    r"|狀態|状态|版本|最後更新|最后更新)[*_ ]*[:：|].*"
    r"|(?<=[-*] )\[[ x]\]|\s+"
)


class Stale(Struct, frozen=True, rename="camel"):
    path: str  # The code or test.
    code_changed: str  # A day, as 2026-01-31.
    spec_changed: str
    commit: str  # The one that changed the spec's text.


class _Checksums(Struct):
    stated: dict[str, dict[str, int]] = {}  # By a spec's blob, then by local id; "" is the whole text.
    code: dict[str, int] = {}  # By a source file's blob.


class Versions(Store):
    """Checksums of the texts in git's blobs. Those never change, so they are kept between runs."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._file = CacheFile(project.root, "spec-versions", _Checksums)
        kept = self._file.load() or _Checksums()
        self._stated, self._code = kept.stated, kept.code
        self._saved = len(self._stated) + len(self._code)

    def save(self) -> None:
        if self._saved != (size := len(self._stated) + len(self._code)):
            # A blob that a partial clone lacks may be fetched later.
            stated = {blob: texts for blob, texts in self._stated.items() if texts}
            self._file.save(_Checksums(stated, self._code))
            self._saved = size

    def read_ahead(self, specs: Iterable[str]) -> None:
        """Read every version of the spec files that have several, in one run of git."""
        project, log = self.project, History.of(self.project).log()
        wanted: dict[str, str] = {}
        for path in specs:
            blobs = {touch.blob for _, touch in log.lineage(project.workspace.relative(path)) if touch.blob}
            wanted |= dict.fromkeys(blobs - self._stated.keys(), path) if len(blobs) > 1 else {}
        for (blob, path), text in zip(wanted.items(), self._texts(list(wanted)), strict=False):
            self._stated[blob] = _hashes(project, path, text) if text is not None else {}

    def stale(self, spec: str, local: str, code: str) -> Stale | None:
        """Return the evidence that a requirement, or with no local id a spec, changed after a file did."""
        project, log = self.project, History.of(self.project).log()
        name = project.workspace.relative(code)
        last = next((pair for pair in log.lineage(name) if not _is_move(pair[1])), None)
        versions = [
            (index, self._stated[touch.blob].get(local))
            for index, touch in log.lineage(project.workspace.relative(spec))
            if self._stated.get(touch.blob)
        ]
        if last is None or not versions or versions[0][1] is None:
            return None
        # A text that was written after the code, and has stayed as it is, describes that code.
        written = [text for _, text in versions if text is not None]
        then = next((text for index, text in versions if index >= last[0] and text is not None), written[-1])
        if then == written[0] or self._is_being_edited(code, last[1].blob):
            return None
        since = next(at for at, (_, text) in enumerate(versions) if text != written[0]) - 1
        commit = log.commits[versions[since][0]]
        return Stale(name, log.commits[last[0]].date, commit.date, commit.id[:10])

    def _texts(self, blobs: list[str]) -> list[str | None]:
        """Return the texts of blobs, or none at all if git fails."""
        if not blobs:
            return []
        return History.of(self.project).ask(lambda: list(object_texts(self.project.root, blobs))) or []

    def _is_being_edited(self, path: str, blob: str) -> bool:
        if blob not in self._code:
            if (text := next(iter(self._texts([blob])), None)) is None:
                return True
            self._code[blob] = _checksum(with_line_ending(text))
        doc = self.project.workspace.document(path)
        return doc is not None and _checksum(with_line_ending(doc.text)) != self._code[blob]


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _is_move(touch: Touch) -> bool:
    return any(one.blob == touch.blob for one in touch.before)


def _hashes(project: Project, path: str, text: str) -> dict[str, int]:
    from uds_lsp.subjects.graph.requirements.read import read_requirements  # A later run needs no parser.

    doc = project.workspace.with_text(path, text)
    facts = read_requirements(doc)
    texts = {
        one.local: text[one.extent.start : one.extent.end] for one in (facts.statements if facts else ())
    }
    texts[""] = text[doc.markdown.body_start :]
    return {local: _checksum(_BOOKKEEPING.sub("", words)) for local, words in texts.items()}
