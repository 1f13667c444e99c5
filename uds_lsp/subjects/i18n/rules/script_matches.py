from collections.abc import Iterator

from uds_lsp.base.wording import count
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import OF_THE_FILE, Finding, Fix, Related, Safety, Severity, rule
from uds_lsp.subjects.i18n.facts import WrongScript
from uds_lsp.subjects.i18n.locales import SIMPLIFIED, TRADITIONAL, chinese_script
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role


@rule("locale:script-must-match", Severity.WARN, Role.VARIANT)
def script_must_match(project: Project, file: File, wrong: WrongScript) -> Iterator[Finding]:
    """A Simplified Chinese variant holds Traditional characters, or the other way round.

    This is what a half-finished conversion leaves behind. Code, link targets, language switchers, table
    rows that give both forms, and characters that both scripts use are not counted. It is reported once
    per file.

    **Fix.** Converts the text outside code with OpenCC, words as well as characters, so that 程式碼
    becomes 代码 (unsafe: some have several meanings).
    """
    locale = file.place.locale
    own = chinese_script(locale)
    other = TRADITIONAL if own == SIMPLIFIED else SIMPLIFIED

    def plan() -> Change:
        from uds_lsp.subjects.i18n.script_conversion import converted

        return converted(project, project.workspace.read(file.path))

    samples = " ".join(dict.fromkeys(value.text for value in wrong.first))
    yield Finding(
        wrong.first[0].span,
        f"This {locale} file has {count(wrong.total, f'{other} character')} ({samples}). Use {own} ones.",
        (Fix(f"Convert to {own} Chinese", Safety.UNSAFE, plan, slow=True),),
        tuple(
            Related(Location(file.path, value.span), f"{value.text} is {other}") for value in wrong.first[1:]
        ),
        fault=OF_THE_FILE,
    )
