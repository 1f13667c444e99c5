"""An operation is declared once. The command line, MCP and the editor's commands are made from it."""

from collections.abc import Callable, Collection, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, TypeVar, get_args

from msgspec import Meta, Struct

from uds_lsp.base.errors import UserError
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roots import Root, root_around

if TYPE_CHECKING:
    from uds_lsp.index.project import Project
    from uds_lsp.index.subject import Subjects

R = TypeVar("R")
# It changes no file; it only adds or counts; it also replaces what is there; it takes something out of use.
Effect = Literal["reads", "adds", "writes", "removes"]


class Caller(StrEnum):
    COMMAND = "command"  # The command line.
    SERVICE = "service"  # An assistant, over MCP or HTTP.
    EDITOR = "editor"


class Arguments(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of each operation's arguments. Annotate a field with `argument` to say more about it."""


class Usage(Struct, frozen=True):
    """How the callers give one argument."""

    only: Collection[Caller] = tuple(Caller)
    required: Collection[Caller] = ()  # Those that must give it although it has a default.
    tool_name: str = ""  # For an assistant, in place of the field's name.
    positional: bool = False  # On the command line, and in an editor's command.
    flags: Sequence[str] = ()  # On the command line, in place of the field's name.
    metavar: str = ""
    choices: Sequence[str] = ()  # The operation checks them, and may take other spellings too.
    commas: bool = False  # On the command line, one word may hold several items.
    words: bool = False  # On the command line, the text may come as several words.


def argument(
    description: str = "",
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    longest: int | None = None,
    **usage: Any,
) -> Meta:
    """Describe a field of `Arguments`. The further keywords are the fields of `Usage`."""
    given = Usage(**usage)
    bounds: dict[str, Any] = (
        {"min_length": 1, "max_length": longest} if longest else {"ge": at_least, "le": at_most}
    )
    return Meta(
        description=description or None,
        **bounds,
        extra_json_schema={"enum": list(given.choices)} if given.choices else None,
        extra={"usage": given},
    )


Offset = Annotated[
    int,
    argument(
        "How many items to skip, to go on after a result that was cut.", at_least=0, only=[Caller.SERVICE]
    ),
]


class Pointer:
    """A place or a whole file in a result. An editor gets it as an LSP location, or as a URI."""

    def __init__(self, to: Location | str) -> None:
        self.to = to


class Call:
    """Who asks, and from where."""

    def __init__(
        self,
        caller: Caller,
        path: str,
        subjects: "Subjects",
        project: "Project | None" = None,
        *,
        offset: int | None = None,
        open_project: "Callable[[Root], Project] | None" = None,
    ) -> None:
        """A server gives its `project`. The command line gives `open_project`, and may work on several."""
        self.caller = caller
        self.path = path  # The current folder, the served project's root, or the editor's document.
        self.subjects = subjects
        self.offset = offset  # The editor's cursor.
        self._project, self._open = project, open_project
        self._projects = {project.workspace.extent: project} if project else {}

    @property
    def project(self) -> "Project":
        self._project = self._project or self.project_at(root_around(self.path, self.path))
        return self._project

    @property
    def projects(self) -> "Collection[Project]":
        """The projects that the call has used. The collection grows as it uses more."""
        return self._projects.values()

    @property
    def folder(self) -> str:
        """The folder that the caller's relative paths count from."""
        return self.path if self.caller is Caller.COMMAND else self.project.root

    def project_at(self, root: Root) -> "Project":
        if root not in self._projects:
            if self._open is None:
                raise UserError(f"{root.path} is not the project that this server works on.")
            self._projects[root] = self._open(root)
        return self._projects[root]


class Outcome(Struct, Generic[R], frozen=True):
    """What an operation gives: a result for programs, the same for a person, and a change to apply."""

    result: R
    text: Callable[[], str] = str  # For a person. It is called only if the text is wanted.
    change: Change = []
    project: "Project | None" = None  # The one that the change is to, if not the call's.
    # An editor shows the text as a message or, if it has a file name here, as a report with a summary.
    # Of a message, the summary is the few words that go first.
    report: str = ""
    summary: str = ""
    reveal: Location | None = None  # Where an editor should take the user.
    warnings: Sequence[str] = ()  # Lines for standard error.
    status: int = 0  # The command's exit status.
    verbatim: bool = False  # The text is a patch or the like, which must be printed byte for byte.
    # For a result that is worth having without its change: the outcome to give if that is refused.
    if_refused: "Callable[[str], Outcome[R]] | None" = None
    then: Callable[[], None] | None = None  # What to do outside the project once the change is made.


class Operation(Struct, frozen=True, eq=False):
    """It exists for each caller under the name that is given for that caller."""

    run: Callable[[Call, Any], Outcome[Any]]
    summary: str  # A phrase for a list of commands, and an assistant's title for the tool.
    effect: Effect = "reads"
    command: str = ""  # Its words on the command line.
    tool: str = ""  # In MCP. The function's docstring is what an assistant reads of it.
    editor_command: str = ""
    request: str = ""  # Our own LSP request, which answers with the result.
    each_project: bool = False  # The request answers with a list: one result for each project that has one.
    whole_texts: bool = False  # An assistant works on the texts in its result, so none may be cut short.

    @property
    def takes(self) -> type[Arguments]:
        kind: type[Arguments] = list(self.run.__annotations__.values())[1]
        return kind

    @property
    def gives(self) -> Any:
        return get_args(self.run.__annotations__["return"])[0]


def operation(
    summary: str, effect: Effect = "reads", **names: Any
) -> Callable[[Callable[[Call, Any], Outcome[Any]]], Operation]:
    """Declare an operation. The keywords are the fields of `Operation` that name it for each caller.

    The function only plans: the engine applies the change in its outcome, and may call it again.
    """
    return lambda run: Operation(run, summary, effect, **names)
