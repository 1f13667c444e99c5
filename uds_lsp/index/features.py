"""What the subjects offer an editor, in terms that know no protocol."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from uds_lsp.index.operations import Operation
from uds_lsp.index.rules import Finding
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Document, Location

if TYPE_CHECKING:
    from uds_lsp.index.project import Project

SymbolKind = Literal["document", "decision", "entry", "function", "class", "module", "field"]


class Hover(Struct, frozen=True):
    span: Span
    markdown: str


class Completion(Struct, frozen=True):
    label: str
    kind: Literal["id", "key", "value", "path", "snippet"]
    detail: str = ""
    markdown: str = ""
    insert: str = ""  # The label unless given.
    snippet: str = ""  # Used instead of `insert` where the editor takes snippets.
    filter: str = ""  # What the editor matches the typed text against; the label unless given.
    deprecated: bool = False


class Completions(Struct, frozen=True):
    replace: Span  # On the cursor's line, and around the cursor.
    items: Sequence[Completion]  # Best first.
    incomplete: bool = False  # The editor must ask again as the user types on.


class Command(Struct, frozen=True):
    operation: Operation
    path: str  # A file of the project that it runs in.
    arguments: tuple[str, ...] = ()


class Action(Struct, frozen=True):
    title: str
    kind: Literal["quickfix", "refactor", "source.fixAll"]
    plan: Callable[[], Change] | None = None
    command: Command | None = None
    finding: Finding | None = None
    preferred: bool = False
    slow: bool = False
    # The files or folders that a command will change, for the title. A plan that is not slow tells by itself.
    writes: Sequence[str] = ()


class Lens(Struct, frozen=True):
    span: Span
    title: str
    command: Command


class Symbol(Struct, frozen=True):
    name: str
    detail: str
    kind: SymbolKind
    span: Span
    name_span: Span
    children: Sequence["Symbol"] = ()


class DocumentLink(Struct, frozen=True):
    span: Span
    path: str
    tooltip: str


class InlayHint(Struct, frozen=True):
    offset: int
    label: str


class Landmark(Struct, frozen=True):
    """Something with a name that an editor can list and go to."""

    name: str
    detail: str
    kind: SymbolKind
    location: Location
    status: str = ""
    target: str = ""  # What `Features.ties` knows it by.


class Tie(Struct, frozen=True):
    """A row of a call hierarchy: the other end, and the places in the caller's file that make the tie."""

    other: Landmark
    path: str
    spans: Sequence[Span]


class Renameable(Struct, frozen=True):
    span: Span
    name: str
    # Takes the new name and whether the editor can move files. It raises a UserError to refuse.
    plan: Callable[[str, bool], Change]
    offered: bool = True  # False if every name will be refused.


class Features(Struct, frozen=True):
    """A subject's part of each editor feature. The engine asks every subject and joins the answers."""

    hover: Sequence[Callable[["Project", Document, int], Hover | None]] = ()
    complete: Sequence[Callable[["Project", Document, int], Completions | None]] = ()
    definition: Sequence[Callable[["Project", Document, int], list[Location]]] = ()
    # The flag asks for the declaration too.
    references: Sequence[Callable[["Project", Document, int, bool], list[Location]]] = ()
    implementations: Sequence[Callable[["Project", Document, int], Iterable[Location]]] = ()
    highlights: Sequence[Callable[["Project", Document, int], Iterable[Span]]] = ()
    links: Sequence[Callable[["Project", Document], Iterable[DocumentLink]]] = ()
    inlay_hints: Sequence[Callable[["Project", Document, Span], Iterable[InlayHint]]] = ()
    search: Sequence[Callable[["Project", str], Iterable[Landmark]]] = ()
    # The start of a call hierarchy, and the rows below a landmark's target. The flag asks for incoming ones.
    landmark: Sequence[Callable[["Project", Document, int], Landmark | None]] = ()
    ties: Sequence[Callable[["Project", str, bool], Iterable[Tie]]] = ()
    rename: Sequence[Callable[["Project", Document, int], Renameable | None]] = ()
    # Beyond the fixes of findings. They get the selection and the findings that it touches.
    actions: Sequence[Callable[["Project", Document, Span, list[Finding]], Iterable[Action]]] = ()
    lenses: Sequence[Callable[["Project", Document], Iterable[Lens]]] = ()
    symbols: Sequence[Callable[["Project", Document], Iterable[Symbol]]] = ()
    # Given the old and new path of each file and folder about to move, the edits that keep the project whole.
    moves: Sequence[Callable[["Project", dict[str, str]], Change]] = ()
