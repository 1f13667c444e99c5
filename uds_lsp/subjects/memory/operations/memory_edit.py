"""`uds-lsp memory edit`"""

from functools import partial
from typing import Annotated

from msgspec.structs import asdict

from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.operations.common import Near
from uds_lsp.subjects.memory.operations.routing import in_store
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.subjects.memory.writing.edit import Edited, edit

# The fields are those of `memory add`, which describes them, so an assistant's list of tools need not.
_Texts = tuple[str, ...]


def _listed(name: str, *, commas: bool = True) -> object:
    flags = list(dict.fromkeys([f"--{name}", f"--{name.removesuffix('s')}"]))
    return argument(flags=flags, commas=commas, metavar="A,B" if commas else "")


class Revision(Arguments, frozen=True):
    id: Annotated[str, argument(positional=True)]
    insight: str | None = None
    category: Annotated[str, argument(metavar="NAME")] | None = None
    tags: Annotated[_Texts, _listed("tags")] | None = None
    context: str | None = None
    anti_pattern: str | None = None
    resolution: str | None = None
    bad: str | None = None
    good: str | None = None
    triggers: Annotated[_Texts, _listed("triggers", commas=False)] | None = None
    every_use: bool = False
    languages: Annotated[_Texts, _listed("languages")] | None = None
    frameworks: Annotated[_Texts, _listed("frameworks")] | None = None
    exclusions: Annotated[_Texts, _listed("exclusions")] | None = None
    universal: bool = False
    related: Annotated[_Texts, _listed("related")] | None = None
    version_bound: str | None = None
    expires_at: str | None = None
    confidence: Annotated[float, argument(at_least=0, at_most=1, only=[Caller.COMMAND])] | None = None
    clear: Annotated[_Texts, argument("Fields to take out.", commas=True, metavar="A,B")] = ()
    near: Near = ""


@operation("Change the fields of a lesson that you name", "writes", command="memory edit", tool="memory_edit")
def edit_lesson(call: Call, asked: Revision) -> Outcome[Edited]:
    """With the user's consent, replace fields of a lesson, as in memory_record. Its log and counts stay."""
    return in_store(call, asked, partial(_revised, call.caller))


def _revised(caller: Caller, project: Project, store: Store, asked: Revision) -> Outcome[Edited]:
    given = {name: value for name, value in asdict(asked).items() if name not in ("id", "clear", "near")}
    # Assistants send an empty value for an argument that they leave out, so for them only `clear` clears.
    typed = caller is Caller.COMMAND
    given = {
        name: one for name, one in given.items() if one or (typed and one is not None and one is not False)
    }
    return edit(project, store, asked.id, given, asked.clear)
