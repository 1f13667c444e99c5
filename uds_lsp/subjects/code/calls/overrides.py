"""Which methods of bases and interfaces a method stands in for."""

from collections.abc import Iterator

from uds_lsp.subjects.code.calls.evaluation import Evaluator
from uds_lsp.subjects.code.calls.files import Files
from uds_lsp.subjects.code.calls.names import last_part
from uds_lsp.subjects.code.calls.values import Function, Object, Value, leaves
from uds_lsp.syntax.source import language_of
from uds_lsp.syntax.source.program import CONSTRUCTOR, NOBODY, STATIC, Defined


class Overrides:
    def __init__(self, files: Files, evaluator: Evaluator) -> None:
        self._files, self._evaluator = files, evaluator
        self._heirs: dict[Object, list[Object]] = {}

    def overridden_by(self, path: str, method: Defined) -> Iterator[Value | None]:
        name, evaluator = method.member, self._evaluator
        if method.shape == NOBODY or name.startswith((CONSTRUCTOR, STATIC)):
            return
        owner = Object(path, method.shape, instance=True)
        receiver = evaluator.value(path, evaluator.shape(owner).extends) if path.endswith(".go") else None
        owner = receiver if isinstance(receiver, Object) else owner
        # A class may implement an interface with a method that it inherits.
        own = _place(evaluator.member(owner, name))
        heirs = [one for one in self._heirs_of(owner) if _place(evaluator.member(one, name)) == own]
        for holder in (owner, *heirs):
            declared = (
                [] if path.endswith(".go") else self._supertypes(holder)
            )  # Embedding overrides nothing.
            for one in (*declared, *self._satisfied(holder, name)):
                yield evaluator.value(one.path, evaluator.shape(one).members.get(name, 0))

    def _supertypes(self, owner: Object) -> list[Object]:
        found, seen = [owner], {_place(owner)}
        for one in found:
            shape = self._evaluator.shape(one)
            for term in (*shape.bases, *shape.interfaces):
                for base in leaves(self._evaluator.value(one.path, term)):
                    if isinstance(base, Object) and _place(base) not in seen:
                        seen.add(_place(base))
                        found.append(base)
        return found[1:]

    def _heirs_of(self, owner: Object) -> list[Object]:
        """Return the classes that take members from one."""
        number = self._evaluator.shape(owner).definition
        if owner not in self._heirs and number != NOBODY:
            name = last_part(self._files.program(owner.path).definitions[number].name)
            candidates = self._shapes_in(self._files.other_names(name) - {name}, owner.path)
            self._heirs[owner] = [
                one for one in candidates if _place(owner) in map(_place, self._evaluator.lineage(one)[1:])
            ]
        return self._heirs.get(owner, [])

    def _satisfied(self, holder: Object, name: str) -> Iterator[Object]:
        """Yield the Go interfaces and Python protocols with this method, all of whose methods a type has."""
        evaluator = self._evaluator
        for one in self._shapes_in({name}, holder.path) if holder.path.endswith((".go", ".py")) else ():
            if evaluator.shape(one).structural and name in evaluator.shape(one).members:
                parts = [part for part in evaluator.lineage(one) if isinstance(part, Object)]
                keys = {key for part in parts for key in evaluator.shape(part).members}
                methods = (key for key in keys if isinstance(evaluator.member(one, key), Function))
                if all(evaluator.member(holder, key) for key in methods):
                    yield one

    def _shapes_in(self, names: set[str], like: str) -> Iterator[Object]:
        """Yield the named types of the files that define one of some names, in the language of a file."""
        for path in sorted({path for name in names for path in self._files.defining.get(name, ())}):
            if language_of(path) == language_of(like) or "script" in language_of(path):
                shapes = enumerate(self._files.program(path).shapes)
                yield from (Object(path, at, instance=True) for at, one in shapes if one.definition != NOBODY)


def _place(value: Value | None) -> tuple[str, int] | None:
    """Return what tells a class or a function from others, whatever its type arguments."""
    if isinstance(value, Object | Function):
        return value.path, value.shape if isinstance(value, Object) else value.signature
    return None
