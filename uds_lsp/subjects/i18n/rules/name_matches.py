from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import LanguageFacts
from uds_lsp.subjects.i18n.stamping import with_keys
from uds_lsp.workspace.roles import Genre, Role


@rule("locale:name-must-match-canonical", Severity.INFO, Role.VARIANT)
def name_must_match_canonical(project: Project, file: File, language: LanguageFacts) -> Iterator[Finding]:
    """A translated skill's `name` is absent or differs from the canonical one.

    The name is the command that users type, so it is the same in every language.

    **Fix.** Sets the canonical name (unsafe).
    """
    if file.place.genre is not Genre.SKILL:
        return
    canonical = project.facts(LanguageFacts, drift.canonical_of(project, file))
    wanted = drift.filled(canonical.name) if canonical else None
    name = drift.filled(language.name)
    # A file with no frontmatter at all gets its name along with the source keys.
    if wanted is None or (name and name.text == wanted.text) or not language.has_keys:
        return
    fault = f"is named `{shorten(name.text)}`" if name else "has no `name`"
    fix = Fix(
        f"Set name to {shorten(wanted.text)}",
        Safety.UNSAFE,
        lambda: with_keys(project.workspace.read(file.path), {"name": wanted.text}),
    )
    message = f"This variant {fault}, but its canonical skill is named `{shorten(wanted.text)}`."
    yield Finding(name.span if name else language.top, message, (fix,))
