from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Fault, Finding, Related, Severity, rule
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import LanguageFacts
from uds_lsp.subjects.i18n.skill_keys import COPIED_BY_UPSTREAM, is_acted_on
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Genre, Role


@rule("locale:keys-must-match-canonical", Severity.WARN, Role.VARIANT)
def keys_must_match_canonical(project: Project, file: File, language: LanguageFacts) -> Iterator[Finding]:
    """A translated skill adds, changes or leaves out a key that is not text for people.

    Keys such as `hooks`, `model` and `disallowed-tools` decide what a skill may do, which must not depend
    on its language. `uds-lsp install` takes them all from the canonical file, but other installers do not.

    A variant has its own `description`, `argument-hint`, `when_to_use`, `title` and `summary`, and the
    keys that trace the translation. It may leave out `allowed-tools`, `scope` and
    `disable-model-invocation`, which `uds` also takes from the canonical file. Outside `locales/`, only
    the keys that tools are known to act on count, and not those such as `license` and `author`.
    """
    canonical = drift.canonical_of(project, file) if file.place.genre is Genre.SKILL else None
    original = project.facts(LanguageFacts, canonical)
    if canonical is None or original is None:
        return
    own, theirs = (
        [setting for setting in facts.settings if file.place.carries_source or is_acted_on(setting.key)]
        for facts in (language, original)
    )
    wanted = {setting.key: setting for setting in theirs}
    for setting in own:
        name, model = shorten(setting.key), wanted.get(setting.key)
        if model is None:
            yield Finding(
                setting.span, f"The canonical skill has no `{name}`. Remove it here, or add it there."
            )
        elif model.value != setting.value:
            related = (Related(Location(canonical.path, model.span), "The canonical value"),)
            message = f"`{name}` differs from the canonical skill's. Copy its value."
            yield Finding(setting.span, message, related=related)
    present = {*COPIED_BY_UPSTREAM, *(setting.key for setting in language.settings)}
    if missing := tuple(shorten(key) for key in wanted if key not in present):
        quoted = shorten(", ".join(f"`{key}`" for key in missing), 200)
        yield Finding(
            language.top, f"This variant lacks the canonical skill's {quoted}.", fault=Fault("", missing)
        )
