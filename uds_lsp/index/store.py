"""What a project keeps that follows from more than one file's text, such as its history."""

from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from uds_lsp.index.project import Project


class Store:
    """Unlike a table, a store is told of no change: it checks by itself that what it holds is still true."""

    def __init__(self, project: "Project") -> None:
        self.project = project

    @classmethod
    def of(cls, project: "Project") -> Self:
        """Return the project's store of this kind. It lists and reads nothing."""
        if cls not in project.stores:
            project.stores[cls] = cls(project)
        store = project.stores[cls]
        assert isinstance(store, cls)
        return store

    def save(self) -> None:
        """Keep for the next run whatever was costly to find."""
