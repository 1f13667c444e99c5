import os
from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.instructions.facts import UniversalFacts
from uds_lsp.workspace import disk
from uds_lsp.workspace.roles import Role


@rule("instructions:project-detail-in-universal", Severity.WARN, Role.ROOT_INSTRUCTIONS)
def project_detail(project: Project, file: File, universal: UniversalFacts) -> Iterator[Finding]:
    """A universal section of a root instruction file holds one project's command or path.

    Such a section is meant to be copied to other projects. The rule applies only to a file that marks both
    its universal and its project-specific sections, by headings, quoted notes or comments. Git's commands,
    links, the folders of UDS and of the AI tools, and examples after "e.g." or "such as" are left alone.

    ```markdown
    ## Universal Standards
    Run `npm test` before committing.

    ## Project-Specific Configuration
    ```
    """
    for detail in universal.details:
        top = detail.text.removeprefix("./").partition("/")[0]
        folders = (os.path.join(base, top) for base in (project.root, os.path.dirname(file.path)))
        if detail.kind != "maybe path" or any(map(disk.isdir, folders)):
            message = (
                f"The {detail.kind.removeprefix('maybe ')} `{shorten(detail.text)}` belongs to this project, "
                "but this section is marked as universal. Move it to a project-specific section."
            )
            yield Finding(detail.span, message)
