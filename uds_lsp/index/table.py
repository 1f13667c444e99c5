"""A view across files, such as the graph, which the project builds on demand and then keeps current."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, ClassVar, Generic, Self, TypeVar

from uds_lsp.index.facts import Facts
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Place, Role

if TYPE_CHECKING:
    from uds_lsp.index.project import Project

F = TypeVar("F", bound=Facts)


class Table(Generic[F]):
    kind: ClassVar[type[Facts]]  # The facts that it is built from.
    roles: ClassVar[Collection[Role]] = tuple(Role)  # The files whose facts it takes.
    # Those of them that few questions need. A command reads them at `complete`, and a server at its start.
    late_roles: ClassVar[Collection[Role]] = ()

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.take_in_late: Callable[[], None] | None = None  # It is set for as long as those are left out.

    def complete(self) -> None:
        if self.take_in_late:
            self.take_in_late()
            self.take_in_late = None

    @classmethod
    def of(cls, project: "Project") -> Self:
        """Return the project's table. The first call lists the project and reads these facts of it."""
        return project.table(cls)

    def outward(self, path: str) -> object:
        """Return what the findings of other files can see of this one, to compare over an update.

        Unless a table knows better, every update counts.
        """
        return object()

    def work_ahead(self) -> bool:
        """Do a moment of the work that waits for a question to need it, and say whether any is left."""
        return False

    def update(self, path: str, place: Place | None, facts: F | None) -> None:
        """Take in a new version of a file. Both are None for a file that is gone."""
        raise NotImplementedError
