from collections.abc import Iterator

from uds_lsp.base.wording import did_you_mean, shorten
from uds_lsp.index.facts import File, TextFacts
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.workspace.roles import Role
from uds_lsp.workspace.settings import read_settings


@rule("settings:invalid", Severity.ERROR, Role.SETTINGS)
def settings(project: Project, file: File, text: TextFacts) -> Iterator[Finding]:
    """`.uds/lsp.yaml` has an unknown key or a value that cannot be used.

    That one setting keeps its default, and the others hold.
    """
    doc = project.workspace.document(file.path)
    if doc is None:
        return
    yield from (Finding(problem.span, problem.message) for problem in read_settings(doc)[1])
    levels, roots = doc.header.get("rules"), doc.header.get("roots")
    for key, _ in levels.pairs() if levels else ():
        if key.value.lower() not in project.subjects.rules:
            yield Finding(
                key.span,
                f"There is no rule `{shorten(key.value)}`.{did_you_mean(key.value, project.subjects.rules)}",
            )
    for folder in roots.scalars() if roots else ():
        if folder.text and project.workspace.further_root(folder.text) is None:
            yield Finding(folder.span, "This root is not a folder, or holds this project or the home folder.")
