"""Whether a path that a document names is there now and, if not, what git knows of it."""

from msgspec import Struct

from uds_lsp.index.history import History, Log
from uds_lsp.index.project import Project
from uds_lsp.index.store import Store
from uds_lsp.subjects.code.ties.facts import NamedPath
from uds_lsp.subjects.code.ties.paths import Paths, absolute, readings
from uds_lsp.workspace import disk
from uds_lsp.workspace.consulting import UNWATCHED, consult
from uds_lsp.workspace.git import in_repository, run_git
from uds_lsp.workspace.roles import Form, form_of


class LastSeen(Struct, frozen=True):
    name: str
    commit: str = ""  # The one that took it away. It is empty while that is not committed.
    date: str = ""
    moved_to: str = ""


class Whereabouts(Store):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._listed: set[str] = set()
        self._version = -1
        self._present = Paths(())
        self._log: Log | None = None
        self._past = Paths(())
        self._moves: dict[str, str] = {}

    @property
    def present(self) -> Paths:
        """The source files that there are now."""
        project, files = self.project, self.project.files
        if self._version != project.version and self._listed != files.keys():
            sources = (path for path, file in files.items() if file.place.form is Form.CODE)
            self._listed, self._present = set(files), Paths(map(project.workspace.relative, sources))
        self._version = project.version
        return self._present

    @property
    def has_whole_history(self) -> bool:
        return History.of(self.project).log().is_whole

    def is_there(self, named: NamedPath, document: str) -> bool:
        """Say whether any reading of a path leads somewhere, even to a file that git ignores."""
        tail = named.path.strip("/").removeprefix("./").replace("../", "")
        if self.present.ending_in(tail):
            return True
        paths = (absolute(self.project.root, name) for name in readings(named, document))
        # TypeScript imports a `.ts` file by the name of its output.
        twins = (tail.removesuffix("js") + ending for ending in ("ts", "tsx") if tail.endswith("js"))
        return any(map(disk.lexists, paths)) or any(map(self.present.ending_in, twins))

    def is_ignored(self, name: str) -> bool:
        """Say whether git would ignore a file, as it does those that a build writes."""
        consult(UNWATCHED)
        root = self.project.root
        asked = ("--no-literal-pathspecs", "check-ignore", "--no-index", "--", name)
        if not in_repository(root):
            return False
        # Without git's answer it may be, and so is not blamed. Git refuses a path behind a symbolic link.
        return History.of(self.project).ask(lambda: run_git(root, *asked, may_refuse=True)) != b""

    def last_seen(self, named: NamedPath, document: str) -> LastSeen | None:
        """Return what became of a source file or a folder of them, or None if git never had it."""
        log = self._read_log()
        name = self._past.meant(named, document)
        if name is None:
            return None
        files = self._past.below(name) or [name]
        index, touch = min((log.by_path[one][0] for one in files), key=lambda pair: pair[0])
        if not touch.blob:
            return LastSeen(name, log.commits[index].id, log.commits[index].date)
        # A move is no touch of the old path, but the first of the new one.
        new = self._moves.get(touch.path, "")
        moved = (
            at for at, one in log.by_path.get(new, ()) if any(old.path == touch.path for old in one.before)
        )
        if (at := next(moved, None)) is None:
            return LastSeen(name)
        for _ in self._moves:
            if new in self.present or new not in self._moves:
                break
            new = self._moves[new]
        inner = touch.path.removeprefix(name)
        found = new in self.present and new.endswith(inner)
        return LastSeen(name, log.commits[at].id, log.commits[at].date, new.removesuffix(inner) * found)

    def _read_log(self) -> Log:
        log = History.of(self.project).log()
        if log is not self._log:
            sources = [name for name in log.by_path if form_of(name) is Form.CODE]
            moves = [
                (at, old.path, one.path)
                for name in sources
                for at, one in log.by_path[name]
                for old in one.before
                if old.path != one.path
            ]
            self._moves = {old: new for _, old, new in sorted(moves, key=lambda move: -move[0])}
            self._log, self._past = log, Paths(sources)
        return log
