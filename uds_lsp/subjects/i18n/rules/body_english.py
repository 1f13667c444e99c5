from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import OF_THE_FILE, Finding, Severity, rule
from uds_lsp.subjects.i18n.facts import ForeignBody
from uds_lsp.subjects.i18n.prevailing import advice_on_language, is_english
from uds_lsp.workspace.roles import Role


@rule("canonical:body-must-be-english", Severity.INFO, Role.CANONICAL)
def body_must_be_english(project: Project, file: File, body: ForeignBody) -> Iterator[Finding]:
    """Most of a canonical file's prose is not in English.

    It is reported once, when the text outside code has more non-Latin letters than ASCII ones. Move
    the file to `locales/<tag>/` and write the English one in its place, or, if the project's originals are
    not meant to be English, say so with the `language` setting, which ends this rule.
    """
    if is_english(project):
        yield Finding(
            body.first_line,
            "Most of this canonical file is not in English. Make it a locale variant of an English file."
            + advice_on_language(project, file),
            fault=OF_THE_FILE,
        )
