"""How a subject declares itself, and the subjects of a program taken together."""

from collections.abc import Collection, Sequence
from functools import cache
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from uds_lsp.base.lazy import cached_property
from uds_lsp.index.facts import Facts
from uds_lsp.workspace.roles import Role

if TYPE_CHECKING:
    from uds_lsp.index.features import Features
    from uds_lsp.index.operations import Operation
    from uds_lsp.index.rules import Rule
    from uds_lsp.index.table import Table


class Reader(Struct, frozen=True):
    """A function from a document to one kind of its facts, or to None if it has none."""

    kind: type[Facts]
    function: str  # As `module:name`.
    roles: Collection[Role] = tuple(Role)
    # The roles whose facts are seldom wanted, and so are not read ahead.
    on_demand: Collection[Role] = ()
    # They are read ahead all the same in a file that a variant mirrors.
    if_translated: bool = False
    # Other facts, whose users go on to ask for these, so that the two are read ahead together.
    along_with: type[Facts] | None = None
    # The function for a file that is not UTF-8. It gets the text with the rest replaced.
    salvage: str = ""


class Subject(Struct, frozen=True):
    """Everything that one subject adds to the program.

    Its parts are named as `module:name` and imported when first used, so that a command loads only the
    subjects, and the parts of them, that it needs.
    """

    title: str  # The heading of its rules in the manual.
    readers: Sequence[Reader] = ()
    tables: Sequence[str] = ()  # The subclasses of `Table` that a server builds before it answers.
    rules: str = ""  # A sequence of `Rule`.
    judges: Collection[Role] = tuple(Role)  # The roles that its rules are for. Other files do not load them.
    features: str = ""  # A `Features`.
    # A function from the project and a change to the further edits that keep this subject true.
    follow_up: str = ""
    # Modules that hold operations. One that is named like its command is the only one which that loads.
    operations: Sequence[str] = ()


class Subjects:
    """The subjects from the lowest to the highest. Each may import those before it."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        self.all = subjects
        readers = [reader for subject in subjects for reader in subject.readers]
        self.readers = {role: {one.kind: one for one in readers if role in one.roles} for role in Role}

    @cached_property
    def tables(self) -> "list[type[Table[Any]]]":
        return [imported(name) for subject in self.all for name in subject.tables]

    @cached_property
    def rules_by_title(self) -> "dict[str, list[Rule]]":
        found: dict[str, list[Rule]] = {}
        for subject in self.all:
            if subject.rules:
                found.setdefault(subject.title, []).extend(imported(subject.rules))
        return found

    @cached_property
    def rules(self) -> "dict[str, Rule]":
        return {rule.id: rule for group in self.rules_by_title.values() for rule in group}

    def rules_for(self, role: Role, only: Collection[str] | None = None) -> "list[Rule]":
        """Return the rules for a role, of all or `only` of those with these ids."""
        groups = (imported(one.rules) for one in self.all if one.rules and role in one.judges)
        rules = chain.from_iterable(groups) if only is None else self.rules_among(only)
        return [rule for rule in rules if role in rule.roles]

    def rules_among(self, ids: Collection[str]) -> "list[Rule]":
        """Return the rules with these ids. Once it has them all, it loads no further subject."""
        found: list[Rule] = []
        for subject in self.all:
            if subject.rules and len(found) < len(set(ids)):
                found += [rule for rule in imported(subject.rules) if rule.id in ids]
        return found

    @cached_property
    def features(self) -> "list[Features]":
        """Each subject's editor features, the highest first, since it has the most to say of a place."""
        return [imported(subject.features) for subject in reversed(self.all) if subject.features]

    def operations(self, module: str = "") -> "list[Operation]":
        """Return the operations in the modules with this last name, or all if no name is given."""
        from uds_lsp.index.operations import Operation

        modules = (name for subject in self.all for name in subject.operations)
        return [
            value
            for name in modules
            if module in ("", name.rpartition(".")[2])
            for value in vars(import_module(name)).values()
            if isinstance(value, Operation) and value.run.__module__ == name
        ]


@cache
def imported(reference: str) -> Any:
    """Return what `module:name` names."""
    module, _, name = reference.partition(":")
    return getattr(import_module(module), name)
