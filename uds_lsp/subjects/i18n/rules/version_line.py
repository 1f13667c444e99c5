from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Related, Safety, Severity, rule
from uds_lsp.subjects.i18n.facts import VersionClash
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role


@rule("locale:version-line-must-match", Severity.WARN, Role.VARIANT)
def variant_version_line(project: Project, file: File, clash: VersionClash) -> Iterator[Finding]:
    """The version line under a variant's title disagrees with its frontmatter.

    A line such as `**版本**: 1.1.0` must give the `source_version`, the `translation_version` or the
    `version`. A lower one often means that the frontmatter was raised and the text was not translated.

    **Fix.** Once the text is of that version, sets the line to it (manual).
    """
    yield _finding(project, file, clash)


@rule("canonical:version-line-must-match", Severity.WARN, Role.CANONICAL)
def canonical_version_line(project: Project, file: File, clash: VersionClash) -> Iterator[Finding]:
    """The version line under a canonical file's title disagrees with the `version` of its frontmatter.

    Readers see the line, and drift is measured from the frontmatter.

    **Fix.** Sets the line to the frontmatter's version (manual).
    """
    yield _finding(project, file, clash)


def _finding(project: Project, file: File, clash: VersionClash) -> Finding:
    line, wanted = clash.line, clash.declared.text
    written = "v" * line.text.lower().startswith("v") + wanted.lstrip("vV")
    return Finding(
        line.span,
        f"This line says version {shorten(line.text)}, but `{clash.key}` is {shorten(wanted)}. "
        "Correct the one that is wrong.",
        (
            Fix(
                f"Set the line to {shorten(written)}",
                Safety.MANUAL,
                project.replacing(file.path, line.span, written),
            ),
        ),
        (Related(Location(file.path, clash.declared.span), f"`{clash.key}`"),),
    )
