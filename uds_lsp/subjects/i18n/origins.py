"""For each variant, the text that its canonical file had when the variant's body last changed in git."""

from collections.abc import Collection

from msgspec import Struct

from uds_lsp.base.turns import checkpoint
from uds_lsp.index.cache import CacheFile
from uds_lsp.index.facts import File
from uds_lsp.index.history import History, Log
from uds_lsp.index.project import Project
from uds_lsp.index.store import Store
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.comparison import outlined_pairs
from uds_lsp.subjects.i18n.facts import Stamp
from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.workspace.commits import Head, Touch, Version
from uds_lsp.workspace.consulting import unconsulted
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import blobs_at, object_texts

_FEW = 4  # After this many single reads from git, the rest are read together.
_MOST_REVISIONS = 100  # How many versions of a canonical file are tried against a hash.


class Question(Struct, frozen=True, array_like=True, gc=False):
    """Paths count from the project's root."""

    variant: str
    canonical: str
    hashes: tuple[str, ...]  # Those that the variant records.


class Origin(Struct, frozen=True, array_like=True, gc=False):
    commit: str
    date: str
    canonical_blob: str  # At that commit.
    variant_blob: str  # As last committed.
    # False where the clone lacks what came before, so that the translation may be older still.
    exact: bool


class _Known(Struct):
    head: tuple[str, ...] = ()
    origins: dict[Question, Origin | None] = {}
    bodies: dict[str, int] = {}  # The digest of a variant's body, by blob.


def recorded_hashes(project: Project, variant: File) -> tuple[str, ...]:
    """Return the hashes by which a variant says which text it translates."""
    stated, outline = drift.tracing(project, variant).source_hash, project.facts(Outline, variant)
    return tuple(filter(None, (stated.text if stated else "", outline.synced if outline else "")))


def is_stamped_current(project: Project, variant: File, canonical: File) -> bool:
    stamp = project.facts(Stamp, canonical)
    hashes = recorded_hashes(project, variant)
    return stamp is not None and any(drift.convention(one, stamp.hashes) is not None for one in hashes)


class Origins(Store):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._known: _Known | None = None
        self._texts: dict[str, str | None] = {}
        self._outlines: dict[str, Outline | None] = {}
        self._searches = self._single_reads = 0

    def origin(self, variant: File, canonical: File) -> Origin | None:
        """Return where a translation started from, or None if the history does not tell."""
        history = History.of(self.project)
        if (head := history.head()) is None:
            return None
        known = self._known = self._known or self._file(head).load() or _Known()
        if known.head != (state := (head.commit, *head.cut_off, *head.fetched)):
            known = self._known = _Known(state, bodies=known.bodies)
            self._texts, self._outlines, self._searches, self._single_reads = {}, {}, 0, 0
        question = self._question(variant, canonical)
        if question not in known.origins:
            log = history.log()
            if log.head == head.commit and (found := history.ask(lambda: self._search(question, known, log))):
                self._searches += 1
                known.origins |= found
                self._file(head).save(known)
        return known.origins.get(question)

    def _search(self, question: Question, known: _Known, log: Log) -> dict[Question, Origin | None]:
        questions = {question, *(self._all_questions() if self._searches else ())} - known.origins.keys()
        found = _Search(self.project, log, known.bodies).answers(questions)
        return {one: found.get(one) for one in questions}

    def _file(self, head: Head) -> CacheFile[_Known]:
        return CacheFile(self.project.root, "origins", _Known, head.view)

    def is_text_of(self, blob: str, file: File) -> bool:
        """Say whether a file is known to be as it is in a blob."""
        stamp = self.project.facts(Stamp, file)
        return stamp is not None and blob.startswith(stamp.hashes[::2])

    def committed(self, blob: str, file: File) -> tuple[Document, Outline] | None:
        """Return a version of a file with its outline, or None if the clone lacks it or git fails."""
        from uds_lsp.subjects.i18n.read_outline import read_outline

        if blob not in self._texts:
            self._single_reads += 1
            wanted = {blob}
            if self._single_reads == _FEW and self._known:
                origins = filter(None, self._known.origins.values())
                wanted |= {origin.canonical_blob for origin in origins} - self._texts.keys()
            self._texts |= History.of(self.project).ask(lambda: _texts(self.project, wanted)) or {}
        if blob not in self._outlines and (text := self._texts.get(blob)) is not None:
            self._outlines[blob] = read_outline(self.project.workspace.with_text(file.path, text))
        outline = self._outlines.get(blob)
        return (
            (self.project.workspace.with_text(file.path, self._texts[blob] or ""), outline)
            if outline
            else None
        )

    def _question(self, variant: File, canonical: File) -> Question:
        relative = self.project.workspace.relative
        return Question(
            relative(variant.path), relative(canonical.path), recorded_hashes(self.project, variant)
        )

    def _all_questions(self) -> list[Question]:
        with unconsulted():
            pairs = outlined_pairs(self.project)
            return [
                self._question(variant, canonical)
                for canonical, variant in pairs
                if not is_stamped_current(self.project, variant, canonical)
            ]


class _Search:
    """Answers many questions with a few runs of git."""

    def __init__(self, project: Project, log: Log, bodies: dict[str, int]) -> None:
        self._project = project
        self._log = log
        self._bodies = bodies

    def answers(self, questions: Collection[Question]) -> dict[Question, Origin]:
        log, root = self._log, self._project.root
        paths = sorted({one.variant for one in questions if one.variant in log.by_path})
        committed = dict(zip(paths, blobs_at(root, [(log.head, path) for path in paths]), strict=True))
        changes = self._last_changes({path: Version(path, blob) for path, blob in committed.items() if blob})
        # The canonical file may have had another name then. Its present one comes last, and so wins.
        asked = [
            (one, log.commits[changes[one.variant][0]], name)
            for one in questions
            if one.variant in changes
            for name in reversed(dict.fromkeys(touch.path for _, touch in log.lineage(one.canonical)))
        ]
        blobs = blobs_at(root, [(commit.id, name) for _, commit, name in asked])
        found = {
            one: Origin(commit.id, commit.date, blob, committed[one.variant], changes[one.variant][1])
            for (one, commit, _), blob in zip(asked, blobs, strict=True)
            if blob
        }
        return found | self._stamped_later(
            {one: changes[one.variant][0] for one in found if one.hashes}, found
        )

    def _last_changes(self, versions: dict[str, Version]) -> dict[str, tuple[int, bool]]:
        """Return the commit at which each file's body last changed, and whether it is sure to be that one.

        It goes from each version to the one before by their blobs, and so along the right side of a merge.
        """
        found: dict[str, tuple[int, bool]] = {}
        steps = {path: step for path, one in versions.items() if (step := self._making(one, 0))}
        while steps:
            edits = [(path, touch) for path, (_, touch) in steps.items() if touch.before]
            self._read_bodies(
                {
                    blob: path
                    for path, touch in edits
                    for blob in (touch.blob, *(one.blob for one in touch.before))
                }
            )
            earlier = {}
            for path, (index, touch) in steps.items():
                body = self._bodies.get(touch.blob)
                same = [
                    one
                    for one in touch.before
                    if one.blob == touch.blob or (body is not None and self._bodies.get(one.blob) == body)
                ]
                if same and (step := self._making(same[0], index + 1)):
                    earlier[path] = step
                else:
                    commit = self._log.commits[index]
                    is_read = all(one.blob in self._bodies for one in touch.before)
                    may_be_older = commit.cut_off or (commit.hides_moves and not touch.before)
                    found[path] = index, is_read and not same and not may_be_older
            steps = earlier
        return found

    def _making(self, version: Version, start: int) -> tuple[int, Touch] | None:
        touches = self._log.by_path.get(version.path, ())
        return next((one for one in touches if one[0] >= start and one[1].blob == version.blob), None)

    def _read_bodies(self, paths: dict[str, str]) -> None:
        from uds_lsp.subjects.i18n.read_outline import body_digest

        workspace = self._project.workspace
        for blob, text in _texts(self._project, paths.keys() - self._bodies.keys()).items():
            checkpoint()
            if text is not None:
                self._bodies[blob] = body_digest(workspace.with_text(f"{workspace.root}/{paths[blob]}", text))

    def _stamped_later(
        self, starts: dict[Question, int], found: dict[Question, Origin]
    ) -> dict[Question, Origin]:
        """Return the origins of the variants that were marked as synced after their last edit."""
        from uds_lsp.subjects.i18n.read_versions import hashes_of

        later = {
            one: [step for step in self._log.lineage(one.canonical) if step[0] < start and step[1].blob][
                :_MOST_REVISIONS
            ]
            for one, start in starts.items()
        }
        texts = _texts(self._project, {touch.blob for steps in later.values() for _, touch in steps})
        hashes = {blob: hashes_of(text) for blob, text in texts.items() if text is not None}
        origins = {}
        for one, steps in later.items():
            for index, touch in reversed(steps):
                if any(
                    drift.convention(stated, hashes.get(touch.blob, ())) is not None for stated in one.hashes
                ):
                    commit = self._log.commits[index]
                    origins[one] = Origin(commit.id, commit.date, touch.blob, found[one].variant_blob, True)
        return origins


def _texts(project: Project, blobs: Collection[str]) -> dict[str, str | None]:
    ids = sorted(blobs)
    found = dict.fromkeys(ids)
    found.update(zip(ids, object_texts(project.root, ids) if ids else (), strict=False))
    return found
