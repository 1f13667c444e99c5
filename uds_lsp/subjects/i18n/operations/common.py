"""What the `translation` commands share."""

import os
from typing import Annotated

from msgspec import Struct

from uds_lsp.index.operations import Arguments, Call, Caller, argument
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.desk.job import Job
from uds_lsp.workspace.roots import root_around
from uds_lsp.workspace.spelling import real_path

VariantPath = Annotated[str, argument("The translated file.", positional=True, metavar="VARIANT")]


class OneVariant(Arguments, frozen=True):
    path: VariantPath


class Written(Struct, frozen=True):
    path: str
    sections: list[str]  # Those that the call wrote.


def named(call: Call, name: str) -> tuple[Project, str]:
    """Return the path of a file that a caller names, with the project that it lies in."""
    if call.caller is not Caller.COMMAND:
        return call.project, call.project.own_path(name)
    project = call.project_at(root_around(real_path(os.path.join(call.folder, name)), call.folder))
    return project, project.workspace.own_path(name, call.folder)


def job_for(call: Call, name: str) -> Job:
    return Job(*named(call, name))
