from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Fault, Finding, Related, Severity, rule
from uds_lsp.subjects.i18n.comparison import Difference, differences_in
from uds_lsp.subjects.i18n.judging import CODE_DIFFERS, pair_of
from uds_lsp.subjects.i18n.language_sections import parts_of
from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role


@rule(CODE_DIFFERS, Severity.WARN, Role.VARIANT, Role.ROOT_INSTRUCTIONS)
def code_must_match(project: Project, file: File, outline: Outline) -> Iterator[Finding]:
    """A command or a number in a code block is not the canonical file's.

    A reader of the translation would run another command, or set another limit. The first difference in each
    block is reported. In `.ai.yaml`, it is a key whose value is another number. A block of commands that a
    section lacks is reported at the heading, unless the translation has those commands elsewhere.

    Comments, strings, placeholders such as `<name>` and blocks of prose or Markdown may be translated, and
    are not compared. Nor is a command that names the locale, as in `--locale ja`.
    """
    if file.place.role is Role.ROOT_INSTRUCTIONS:
        for part in parts_of(project, file, outline):
            text = project.workspace.read(file.path).text
            for found in differences_in(part.alignment, text, text, part.language):
                yield _finding(found, file, f'"{shorten(part.source.title)}"')
    elif pair := pair_of(project, file):
        for found in pair.comparison.differences:
            yield _finding(found, pair.canonical, "the canonical file")


def _finding(found: Difference, canonical: File, name: str) -> Finding:
    message = {
        "number": f"This has {shorten(found.found)} where {name} has {shorten(found.wanted)}.",
        "command": f"This command differs from the one in {name}: `{shorten(found.wanted, 120)}`.",
        "absent": f"This block lacks a command of {name}: `{shorten(found.wanted, 120)}`.",
        "block": f"This section lacks the code block of {name} with `{shorten(found.wanted, 120)}`.",
    }[found.kind]
    related = Related(Location(canonical.path, found.source), "The canonical line")
    fault = Fault(found.wanted if found.kind in ("absent", "block") else None)
    return Finding(found.target, message, related=(related,), fault=fault)
