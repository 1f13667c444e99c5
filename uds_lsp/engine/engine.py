"""The one object that front ends ask."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins
from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.engine.subjects import SUBJECTS
from uds_lsp.index.index import Progress
from uds_lsp.index.operations import Arguments, Call, Caller, Operation, Outcome
from uds_lsp.index.project import Project
from uds_lsp.index.subject import Subject, Subjects
from uds_lsp.workspace.roots import Root

if TYPE_CHECKING:
    from uds_lsp.engine.applying import Editor
    from uds_lsp.engine.features import EditorFeatures
    from uds_lsp.index.rules import Finding

# What works across all subjects is declared as one more, so that front ends treat it like the others.
_OWN = Subject(
    "", operations=[f"uds_lsp.engine.operations.{name}" for name in ("check", "explain", "report")]
)


class Engine:
    """Its parts are imported when first used, since a command needs few of them."""

    def __init__(self) -> None:
        self.subjects = Subjects([_OWN, *SUBJECTS])

    def open(self, root: Root, progress: Progress | None = None) -> Project:
        return Project(root, self.subjects, progress)

    def operations(self, module: str = "") -> Sequence[Operation]:
        """Return every operation, or only those in the modules with this last name."""
        return self.subjects.operations(module)

    def findings(self, project: Project, path: str) -> "list[Finding]":
        """Return what an editor shows in a file."""
        from uds_lsp.engine.checking import shown_in_editor

        return shown_in_editor(project, path)

    def features(self, project: Project) -> "EditorFeatures":
        from uds_lsp.engine.features import EditorFeatures

        return EditorFeatures(project)

    def run(
        self,
        operation: Operation,
        call: Call,
        arguments: Arguments,
        editor: "Editor | None" = None,
        *,
        resuming: bool = False,
    ) -> Outcome[Any]:
        """Run an operation and apply its change. Raise a UserError that says why, if it is refused."""
        outcome, gaps = self._run(operation, call, arguments, editor, resuming=resuming)
        return replace(outcome, warnings=[*outcome.warnings, *(f"uds-lsp: {one}" for one in gaps)])

    def answer(self, operation: Operation, call: Call, arguments: Arguments) -> Any:
        """Run an operation for a service, which has no standard error: the result's `warnings` stand in."""
        outcome, gaps = self._run(operation, call, arguments)
        if not gaps:
            return outcome.result
        result = to_builtins(outcome.result)
        return {"warnings": [*gaps, *result.pop("warnings", ())], **result}

    def _run(
        self,
        operation: Operation,
        call: Call,
        arguments: Arguments,
        editor: "Editor | None" = None,
        *,
        resuming: bool = False,
    ) -> tuple[Outcome[Any], list[str]]:
        """Return the outcome, and the messages about what it had to go without."""

        def plan() -> Outcome[Any]:
            unanswered = {project: project.unanswered for project in call.projects}
            try:
                outcome = operation.run(call, arguments)
            finally:  # This is the cause of whatever else went wrong. An editor goes on with its open files.
                for project in call.projects if call.caller is not Caller.EDITOR else ():
                    project.refuse_if_too_large()
            if outcome.change and any(one.unanswered > unanswered.get(one, 0) for one in call.projects):
                raise UserError("Nothing was written, since the change rests on what git did not tell.")
            return replace(outcome, project=outcome.project or call.project) if outcome.change else outcome

        try:
            if operation.effect == "reads":
                outcome = plan()
            else:
                from uds_lsp.engine.applying import apply

                outcome = apply(plan, call.projects, editor, resuming=resuming)
        except UserError as error:  # What it went without may be why something was not found.
            if caveats := _taken(call, Project.take_caveats):
                error.args = (" ".join([str(error), *caveats]),)
            if failures := _taken(call, Project.take_failures):
                raise UserError(" ".join([*failures, str(error)])) from error
            raise
        caveats = _taken(call, Project.take_caveats)
        # An answer that a rule or a reader is missing from must not pass for a whole one.
        if not (failures := _taken(call, Project.take_failures)):
            return outcome, caveats
        if call.caller is Caller.SERVICE and not outcome.change:
            raise UserError(" ".join([*failures, *caveats]))
        return replace(outcome, status=2), [*caveats, *failures]


def _taken(call: Call, take: Callable[[Project], Iterable[str]]) -> list[str]:
    """Take one kind of message from a call's projects. An editor shows those itself, once each."""
    projects = () if call.caller is Caller.EDITOR else call.projects
    return [message for project in projects for message in take(project)]
