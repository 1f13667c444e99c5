"""Which methods of its bases and interfaces a method stands in for."""

from collections.abc import Iterator

from uds_lsp.subjects.code.calls.evaluation import Evaluator
from uds_lsp.subjects.code.calls.files import Files
from uds_lsp.subjects.code.calls.values import Object, Value, leaves
from uds_lsp.syntax.source.program import CONSTRUCTOR, NOBODY, STATIC, Defined


def overridden_by(files: Files, evaluator: Evaluator, path: str, method: Defined) -> Iterator[Value | None]:
    name = method.member
    if method.shape == NOBODY or name.startswith((CONSTRUCTOR, STATIC)):
        return
    owner = Object(path, method.shape, instance=True)
    if path.endswith(".go"):
        receiver = evaluator.value(path, evaluator.shape(owner).extends) or owner
        supertypes = list(_satisfied(files, evaluator, receiver, name))
    else:
        supertypes = _supertypes(evaluator, owner)
    for one in supertypes:
        yield evaluator.value(one.path, evaluator.shape(one).members.get(name, 0))


def _supertypes(evaluator: Evaluator, owner: Object) -> list[Object]:
    found, seen = [owner], {(owner.path, owner.shape)}
    for one in found:
        shape = evaluator.shape(one)
        for term in (*shape.bases, *shape.interfaces):
            for base in leaves(evaluator.value(one.path, term)):
                if isinstance(base, Object) and (base.path, base.shape) not in seen:
                    seen.add((base.path, base.shape))
                    found.append(base)
    return found[1:]


def _satisfied(files: Files, evaluator: Evaluator, receiver: Value, name: str) -> Iterator[Object]:
    """Yield the Go interfaces with this method, all of whose methods a type has."""
    for path, facts in files.facts.items():
        if name in facts.defined and path.endswith(".go"):
            for number, shape in enumerate(files.program(path).shapes):
                if shape.structural and name in shape.members:
                    interface = Object(path, number, instance=True)
                    parts = (one for one in evaluator.lineage(interface) if isinstance(one, Object))
                    if all(
                        evaluator.member(receiver, key)
                        for one in parts
                        for key in evaluator.shape(one).members
                    ):
                        yield interface
