"""What an install is to put in: its locale, skills and standards, from the call or earlier installs."""

import os
from collections.abc import Collection, Iterable, Sequence

import msgspec
from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import did_you_mean, shorten
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.layout import STANDARDS, below
from uds_lsp.subjects.adopter.manifests import Upstream, upstream
from uds_lsp.subjects.adopter.originals import ENGLISH, Originals
from uds_lsp.workspace import disk
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Genre, is_locale

SETTINGS = ".uds/install.yaml"
# Upstream's names for the forms of its standards: `*.ai.yaml`, and `core/*.md`.
FORMATS = {
    "both": {Genre.STANDARD, Genre.CORE},
    "ai": {Genre.STANDARD},
    "human": {Genre.CORE},
    "none": set(),
}
# Where a clone of UDS, or a tree made from one, lists the files of each standard.
_REGISTRIES = ("cli/standards-registry.json", "standards-registry.json")


def wanted_locale(known: Evidence, option: str | None = None) -> str:
    """Return the option, or the locale of the settings, the environment or the last install, or English."""
    if option is not None:
        return _tag(option, "--locale")
    if disk.lexists(path := below(known.slot.tree, SETTINGS)):
        doc = known.workspace.read(path)
        if doc.yaml.problems:
            raise UserError(f"{SETTINGS}: {doc.yaml.problems[0].message}")
        if (node := doc.header.get("locale")) and (node.text or node.items):
            return _tag(node.text or doc.text[node.start : node.end], SETTINGS)
    if variable := os.environ.get("UDS_LOCALE", "").strip():
        return _tag(variable, "UDS_LOCALE")
    return _tag(earlier_locale(known) or ENGLISH, "The last install")


def earlier_locale(known: Evidence) -> str:
    """Return the locale of the last install in a folder, or else in its project, or "" if there was none."""
    theirs = upstream(known.workspace, known.slot.tree, STANDARDS)
    stated = (
        known.unfinished.locale,
        known.locale,
        known.record.locale,
        theirs.skills_locale if theirs else "",
    )
    return next(filter(is_locale, stated), "")


def wanted_format(known: Evidence, option: str | None) -> str:
    """Return the form of the standards. Unless it is asked for, it is none that `uds` would delete."""
    theirs = upstream(known.workspace, known.slot.tree, STANDARDS)
    allowed = theirs.standards_format if theirs and theirs.standards_format in FORMATS else "both"
    last = known.record.standards
    last = last if last in FORMATS and FORMATS[last] <= FORMATS[allowed] else allowed
    return next(one for one in (option, known.unfinished.standards, last) if one in FORMATS)


def wanted_skills(known: Evidence, option: Sequence[str] | None, offered: Collection[str]) -> list[str]:
    """Return the skills that were chosen now or for the last install. None at all stands for every skill."""
    if option is None:
        return (known.unfinished if known.unfinished.locale else known.record).skills
    names = sorted({name.rstrip("/") for name in option})
    if names == ["all"] and "all" not in offered:
        return []
    for name in names or [""]:
        if name not in offered:
            raise UserError(f"The tree has no skill `{shorten(name)}`.{did_you_mean(name, offered)}")
    return names


def chosen_standards(theirs: Upstream | None, tree: Originals, names: Iterable[str]) -> list[str]:
    """Return those of a tree's standards, by file name, that upstream's manifest leaves to the project."""
    if theirs is None or theirs.standards is None:
        return list(names)
    # The manifest has paths or ids, and an id need not be the name of its files.
    chosen = {_file_name(entry) for entry in theirs.standards if "options/" not in entry}
    found = (tree.workspace.derived(tree.path(name), _registry) for name in _REGISTRIES)
    if registry := next(filter(None, found), None):
        # Two standards may share one file, so a file chooses only the first that has it, as in `uds`.
        owners = {name: one for one in reversed(registry) for name in (*one.files, one.id)}
        chosen = {name for entry in chosen for name in (owners[entry].files if entry in owners else [entry])}
        stems = chosen - {name.partition(".")[0] for name in owners}
    else:
        chosen |= {_file_name(key) for key in theirs.hashed_files if key.count("/") == 1}
        stems = {name.partition(".")[0] for name in chosen}
    return [name for name in names if name in chosen or name.partition(".")[0] in stems]


class _Registered(Struct, frozen=True):
    id: str = ""
    source: str | dict[str, str | None] | None = None

    @property
    def files(self) -> list[str]:
        paths = map(self.source.get, ("ai", "human")) if isinstance(self.source, dict) else [self.source]
        return [_file_name(path) for path in paths if path]


class _Registry(Struct):
    standards: list[_Registered]


def _registry(doc: Document) -> list[_Registered]:
    try:
        return msgspec.json.decode(doc.text, type=_Registry).standards
    except (msgspec.DecodeError, RecursionError):
        return []


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _tag(written: str, source: str) -> str:
    """Return a language tag in BCP 47's own letter case. A POSIX name such as `zh_TW.UTF-8` serves too."""
    tag = written.strip().partition(".")[0].replace("_", "-")
    if not is_locale(tag):
        raise UserError(f"{source}: {shorten(written)!r} is not a language tag, such as en, ja or zh-TW.")
    language, *rest = tag.lower().split("-")
    cased = ({2: part.upper(), 4: part.capitalize()}.get(len(part), part) for part in rest)
    return "-".join([language, *cased])
