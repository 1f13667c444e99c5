from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.files.facts import SyntaxFacts
from uds_lsp.subjects.files.scope import is_ours


@rule("yaml:unportable", Severity.WARN)
def unportable_yaml(project: Project, file: File, syntax: SyntaxFacts) -> Iterator[Finding]:
    """A YAML file or a frontmatter is valid YAML 1.2, but some loaders reject it.

    libyaml, on which PyYAML and Ruby's loader are built, follows YAML 1.1. It stops at an anchor with
    a dot in its name, at a tab that starts a `|` block, at a line with only a tab, and at a few rarer
    forms. The finding marks the first such place in a file. The whole file is still read and checked.

    ```yaml
    current: &v1.2 one
    default: *v1.2
    ```
    """
    if syntax.unportable and is_ours(project, file):
        yield from (Finding(problem.span, problem.message) for problem in syntax.unportable)
