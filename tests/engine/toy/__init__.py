"""A whole subject, as small as one can be: it finds shouting, and can calm a file down."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from uds_lsp.index.facts import Facts, File
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.index.subject import Reader, Subject
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.workspace.changes import edited


class Shouts(Facts, frozen=True):
    places: tuple[int, ...]


def read_shouts(doc):
    places = tuple(at for at, char in enumerate(doc.text) if char == "!")
    return Shouts(places) if places else None


@rule("toy:shout", Severity.ERROR)
def shout(project: Project, file: File, shouts: Shouts) -> Iterator[Finding]:
    """A file shouts."""
    return (Finding(Span(at, at + 1), "Calm down.") for at in shouts.places)


class Which(Arguments, frozen=True):
    name: Annotated[str, argument("A file.", positional=True)]
    with_mark: str = "."


class Calmed(Struct):
    shouts: int


@operation("Calm a file down", "writes", command="calm", tool="calm_file", editor_command="uds.calm")
def calm(call: Call, asked: Which) -> Outcome[Calmed]:
    """Replace each exclamation mark."""
    project = call.project
    path = project.workspace.own_path(asked.name, call.folder)
    shouts = project.facts(Shouts, project.file(path)) or Shouts(())
    change = edited(project.workspace.read(path), [Edit(at, at + 1, asked.with_mark) for at in shouts.places])
    return Outcome(Calmed(len(shouts.places)), lambda: f"Calmed {asked.name}.", change)


RULES = [shout]
SUBJECT = Subject(
    "Toy", [Reader(Shouts, f"{__name__}:read_shouts")], rules=f"{__name__}:RULES", operations=[__name__]
)
