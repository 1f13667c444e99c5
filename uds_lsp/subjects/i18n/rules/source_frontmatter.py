from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import LanguageFacts, Stamp, Tracing
from uds_lsp.subjects.i18n.stamping import FIRST_VERSION, source_for, with_keys
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.roles import Genre, Role

_KEYS = ("source", "source_version", "translation_version")
_TRACED = (Genre.SKILL, Genre.GUIDE, Genre.CORE, Genre.STANDARD)


@rule("locale:must-have-source-frontmatter", Severity.ERROR, Role.VARIANT)
def must_have_source_frontmatter(project: Project, file: File, tracing: Tracing) -> Iterator[Finding]:
    """A variant under `locales/` lacks `source`, `source_version` or `translation_version`.

    Without them nobody can tell when a translation has drifted. Skills, guides, `core/*.md` and
    `.ai.yaml` files need all three, and so does any other variant that has one of them. Translations in
    other layouts, such as `docs/ja/` and `README.ja.md`, need none.

    ```yaml
    source: ../../../../skills/plan-trip/SKILL.md
    source_version: 1.2.0
    translation_version: 1.2.0
    ```

    **Fix.** Adds what is missing. It is safe where the variant states its own version. Otherwise it
    takes the canonical's version, or 1.0.0, which claims that the translation is current (unsafe).
    """
    values = dict(
        zip(_KEYS, (tracing.source, tracing.source_version, tracing.translation_version), strict=True)
    )
    missing = [key for key, value in values.items() if not drift.filled(value)]
    if not missing or not file.place.carries_source:
        return
    if not (file.place.genre in _TRACED or any(values.values())):
        return
    names = ", ".join(f"`{key}`" for key in missing)
    message = f"This variant lacks {' and '.join(names.rsplit(', ', 1))}, so its drift cannot be tracked."
    canonical = drift.canonical_of(project, file)
    if canonical is None:
        where = project.workspace.relative(file.place.mirror)
        yield Finding(tracing.top, f"{message} There is no canonical file at {where}.")
        return
    stated = (
        drift.filled(tracing.source_version)
        or drift.filled(tracing.translation_version)
        or tracing.stated_version
    )
    current = project.facts(Stamp, canonical)
    version = stated.text if stated else (current and current.version) or FIRST_VERSION

    def plan() -> Change:
        doc = project.workspace.read(file.path)
        keys = {key: source_for(doc.path, canonical.path) if key == "source" else version for key in missing}
        original = project.facts(LanguageFacts, canonical)
        name = drift.filled(original.name) if original else None
        if name and doc.yaml_span is None and file.place.genre is Genre.SKILL:
            keys = {"name": name.text, **keys}
        return with_keys(doc, keys)

    fix = Fix("Add source frontmatter", Safety.SAFE if stated else Safety.UNSAFE, plan)
    yield Finding(tracing.top, message, (fix,))
