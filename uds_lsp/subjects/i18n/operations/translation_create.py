"""`uds-lsp translation create`: new variants, also in a locale that has none yet."""

from typing import Annotated

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import count, printable_line, shorten
from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.coverage import is_translated
from uds_lsp.subjects.i18n.operations.common import named
from uds_lsp.subjects.i18n.translate import new_variants
from uds_lsp.subjects.i18n.variants import variant_path
from uds_lsp.workspace import disk
from uds_lsp.workspace.locale_names import locale_named
from uds_lsp.workspace.roles import Form, Genre, Role, is_locale

_ORIGINALS = (Role.CANONICAL, Role.ROOT_INSTRUCTIONS, Role.OTHER)


class NewVariants(Arguments, frozen=True):
    paths: Annotated[
        tuple[str, ...],
        argument("Canonical files, or folders of them.", positional=True, metavar="CANONICAL"),
    ]
    locale: Annotated[str, argument("Such as ja or pt-BR.", metavar="TAG", required=list(Caller))] = ""


class Created(Struct, frozen=True):
    created: list[str]
    existing: list[str]  # Those that were there already, and are left alone.


@operation("Start translations in a locale", "adds", command="translation create", tool="translation_create")
def translation_create(call: Call, asked: NewVariants) -> Outcome[Created]:
    """Copy canonical files to where their translations belong, with each section marked as to do."""
    locale = locale_named(asked.locale) or asked.locale
    if not is_locale(locale):
        raise UserError(f"`{shorten(asked.locale)}` is not a locale's tag, such as ja or pt-BR.")
    found = [named(call, name) for name in asked.paths]
    if len({project for project, _ in found}) != 1:
        raise UserError("Name one or more canonical files or folders, all of one project.")
    project = found[0][0]
    if locale.lower() == project.workspace.settings.language.lower():
        raise UserError(f"The canonical files are in {locale} already. See the `language` setting.")
    originals = dict.fromkeys(path for _, top in found for path in _originals(project, top))
    places = {path: variant_path(project, path, locale) for path in originals}
    new = {path: place for path, place in places.items() if not disk.lexists(place)}
    relative = project.workspace.relative
    result = Created(
        [*map(relative, new.values())], [relative(places[one]) for one in places if one not in new]
    )
    lines = [f"Created {printable_line(name)}" for name in result.created]
    if result.existing:
        lines.append(f"{count(len(result.existing), 'variant was', 'variants were')} there already.")
    if new:
        lines.append("`uds-lsp translation diff VARIANT` shows what to translate.")
    return Outcome(result, lambda: "\n".join(lines), new_variants(project, new, locale), project)


def _originals(project: Project, top: str) -> list[str]:
    """Return the file itself, or a folder's canonical files, or its pages if it has none of those."""
    name = project.workspace.relative(top)
    files = map(project.file, project.paths_under(top) if disk.isdir(top) else [top])
    pages = [
        file
        for file in files
        if file
        and file.place.role in _ORIGINALS
        and (file.place.form is Form.MARKDOWN or file.place.genre is Genre.STANDARD)
    ]
    if not pages:
        raise UserError(f"{name} is no original to translate, which is Markdown or .ai.yaml, and holds none.")
    return [file.path for file in [file for file in pages if is_translated(project, file)] or pages]
