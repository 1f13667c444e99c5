"""Send an operation to the store that it is about: the project's, or on request the personal one."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Outcome, argument
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.operations.common import store_of
from uds_lsp.subjects.memory.sharing import personal
from uds_lsp.subjects.memory.store.stores import Store, Stores

R = TypeVar("R")
A = TypeVar("A", bound=Arguments)
Personal = Annotated[bool, argument("The user's own ~/.memory, only if they ask.")]
_NAMING = ("id", "keep", "merge", "related")  # The arguments that hold ids.


def in_store(call: Call, asked: A, work: Callable[[Project, Store, A], Outcome[R]]) -> Outcome[R]:
    """Run `work` on the project's store, or on the personal one if `personal` or the id asks for it."""
    given = asdict(asked)
    ids = [id for name in _NAMING for id in _texts(given.get(name))]
    is_personal = given.get("personal") or any(map(personal.is_personal, _texts(given.get("id"))))
    is_personal = is_personal or personal.is_personal(given.get("keep", ""))
    if strangers := [id for id in ids if personal.is_personal(id) != is_personal]:
        kind = "no personal lesson" if is_personal else "a personal lesson"
        raise UserError(f"{strangers[0]} is {kind}. The personal store and a project's are kept apart.")
    if not is_personal:
        return work(call.project, store_of(call, given.get("near", "")), asked)
    project = Project(personal.personal_root(), call.subjects, None)
    stored = {name: _with_texts(given[name], personal.as_stored) for name in _NAMING if name in given}
    try:
        outcome = work(project, Stores.of(project).at(project.root), replace(asked, **stored))
    except UserError as error:
        raise UserError(f"In the personal store: {personal.as_shown(str(error))}") from error
    names = {
        project.workspace.relative(path): path
        for path in (*project.files, *(one.path for one in outcome.change))
    }
    files = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, names))})(?!\w)")

    def shown(text: str) -> str:
        return personal.as_shown(files.sub(lambda found: names[found[0]], text) if names else text)

    return replace(
        outcome,
        result=_with_texts(outcome.result, shown),
        text=lambda: shown(outcome.text()),
        warnings=list(map(shown, outcome.warnings)),
        project=project,
    )


def _texts(value: str | Iterable[str] | None) -> Iterable[str]:
    return [value] if isinstance(value, str) else value or ()


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """Return a result or an argument with each text in it changed."""
    if isinstance(value, Struct):
        return replace(value, **_with_texts(asdict(value), change))
    if isinstance(value, dict):
        return {key: _with_texts(one, change) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_with_texts(one, change) for one in value)
    return change(value) if type(value) is str else value
