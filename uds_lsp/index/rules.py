"""Rules, and the findings and fixes that they produce."""

from collections.abc import Callable, Collection, Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, Any, get_args

from msgspec import Struct

from uds_lsp.index.facts import Facts, File
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role

if TYPE_CHECKING:
    from uds_lsp.index.project import Project


TOO_MANY = "file:too-many-findings"  # The rule that stands for the findings past the limit.


class Severity(StrEnum):
    ERROR = "error"
    WARN = "warn"
    INFO = "info"
    HINT = "hint"  # Shown in editors only.


class Safety(StrEnum):
    SAFE = "safe"  # Keeps the meaning and asserts nothing new.
    UNSAFE = "unsafe"  # In bulk only with --unsafe-fixes.
    MANUAL = "manual"  # Needs a person's judgement, so never in bulk.


class Related(Struct, frozen=True):
    location: Location
    message: str


class Fix(Struct, frozen=True):
    title: str
    safety: Safety
    # Called only when the edits are wanted, since it may have to read and parse files.
    plan: Callable[[], Change]
    slow: bool = False  # Too slow to plan each time the cursor moves.


class Fault(Struct, frozen=True, array_like=True):
    """What a baseline knows a finding by, where its place or its message can change while the fault stays."""

    about: str | None = None  # In place of the text that it is on. With "", it is about its whole file.
    names: tuple[str, ...] | None = None  # In place of what its message quotes.


OF_THE_FILE = Fault("")  # For a rule that reports once on a file, wherever it can best point.


class Finding(Struct):
    span: Span
    message: str
    fixes: tuple[Fix, ...] = ()
    related: tuple[Related, ...] = ()
    deprecated: bool = False  # Editors strike it through.
    # Further manual fixes, which take a search to find and so are found only when an editor asks.
    suggest: Callable[[], Iterable[Fix]] | None = None
    # How grave this finding is, where that varies with the project or the file. A user's setting wins.
    grade: Severity | None = None
    fault: Fault = Fault()
    # Filled in from the rule and the settings.
    rule: str = ""
    severity: Severity = Severity.ERROR


Check = Callable[["Project", File, Any], Iterable[Finding]]


class Rule(Struct, frozen=True):
    id: str
    severity: Severity
    roles: Collection[Role]
    check: Check
    kind: type[Facts]  # The facts that the check takes.
    without_facts: bool  # Whether it also runs on a file that has none of them.

    @property
    def doc(self) -> str:
        """Markdown for `explain` and docs/rules.md: the check's docstring, whose first line sums it up."""
        import inspect

        return inspect.cleandoc(self.check.__doc__ or "")

    @property
    def summary(self) -> str:
        return (self.check.__doc__ or "").partition("\n")[0]


def rule(id: str, severity: Severity, *roles: Role) -> Callable[[Check], Rule]:
    """Declare a rule for files with these roles, or for all files.

    The type of the check's third parameter says which facts it takes, and so what a run reads ahead.
    It is skipped for a file without them, unless that type allows None.
    """

    def declare(check: Check) -> Rule:
        wanted = list(check.__annotations__.values())[2]
        kind, *others = get_args(wanted) or (wanted,)
        return Rule(id, severity, roles or tuple(Role), check, kind, bool(others))

    return declare
