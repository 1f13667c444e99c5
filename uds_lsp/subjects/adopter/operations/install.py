"""`uds-lsp install`"""

import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from uds_lsp.base.wording import count
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.adopter.choices import (
    FORMATS,
    SETTINGS,
    earlier_locale,
    wanted_format,
    wanted_locale,
    wanted_skills,
)
from uds_lsp.subjects.adopter.customization import LOG, PRIVATE_LOG
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.install import Install
from uds_lsp.subjects.adopter.layout import STANDARDS, Slot
from uds_lsp.subjects.adopter.manifests import upstream
from uds_lsp.subjects.adopter.package import Package
from uds_lsp.subjects.adopter.target import skills_folders, target_at
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.workspace.roots import Root


class InstallOrder(Arguments, frozen=True):
    tree: Annotated[
        str,
        argument(
            "A folder with skills/, ai/standards/ or core/, and locales/, such as a clone of UDS.",
            flags=["--from"],
            metavar="TREE",
        ),
    ]
    locale: (
        Annotated[
            str,
            argument(
                f"Without it: `locale` in {SETTINGS}, then UDS_LOCALE, then as last time, then en.",
                metavar="TAG",
            ),
        ]
        | None
    ) = None
    to: Annotated[
        str,
        argument(
            "A project, or one tool's skills folder such as .cursor/skills. Without it, the project here.",
            metavar="DIR",
        ),
    ] = ""
    standards: (
        Annotated[
            Literal["both", "ai", "human", "none"],
            argument(
                "Install *.ai.yaml (ai), core/*.md (human), both or none. Without it: as last time, or both."
            ),
        ]
        | None
    ) = None
    drifted: (
        Annotated[
            Literal["variant", "canonical"],
            argument("Which file to take where a variant has drifted. Without it: as last time, or variant."),
        ]
        | None
    ) = None
    skills: (
        Annotated[
            tuple[str, ...],
            argument(
                "Only these skills, or all. Without it: as last time, or all.",
                commas=True,
                metavar="NAME,...",
            ),
        ]
        | None
    ) = None
    keep_edits: Annotated[
        bool,
        argument(
            "Keep the edits to installed files as overlays, which this and each later install merges in."
        ),
    ] = False
    verbose: Annotated[bool, argument("Name every file that falls back to English.")] = False
    dry_run: Annotated[bool, argument("Say what would happen, and write nothing.")] = False


@operation("Install skills and standards in a locale", "writes", command="install")
def install(call: Call, asked: InstallOrder) -> Outcome[None]:
    target = target_at(os.path.abspath(asked.to) if asked.to else call.project.root)
    project = call.project_at(Root(target.root))
    known = Evidence(project, Slot(target.root, skills_folders(project.workspace, target)[0], ""))
    last = known.unfinished if known.unfinished.locale else known.record
    takes_drifted = (asked.drifted or last.drifted) != "canonical"
    package = Package(
        asked.tree, call.subjects, wanted_locale(known, asked.locale), takes_drifted=takes_drifted
    )
    format, skills = wanted_format(known, asked.standards), wanted_skills(known, asked.skills, package.skills)
    package.read_ahead(skills, format)
    planned = Install(project, target, package, format, skills, keep=asked.keep_edits)
    package.originals.project.save_cache()
    if not asked.dry_run:
        planned.keep_originals()
    return Outcome(
        None,
        lambda: _summary(planned, target.root, package, dry=asked.dry_run),
        [] if asked.dry_run else planned.change,
        project,
        warnings=[
            f"warning: {warning}" for warning in _warnings(planned, package, known, verbose=asked.verbose)
        ],
    )


def _warnings(install: Install, package: Package, known: Evidence, *, verbose: bool) -> Iterator[str]:
    locale, earlier = package.locale, earlier_locale(known)
    if earlier and subtags(earlier) != subtags(locale):
        yield f"The locale changes from {earlier} to {locale}."
    if fallen := _by_kind([slot for slot, item in install.items.items() if item.fell_back]):
        yield _fallbacks(fallen, locale, verbose=verbose)
    remedy = "`--drifted canonical` takes the English" if package.takes_drifted else "The English is taken"
    for noun, names in _by_kind([slot for slot, item in install.items.items() if item.drifted]).items():
        yield f"The {locale} variant of {count(len(names), noun)} has drifted. {remedy}:{_listed(names)}"
    theirs = upstream(known.workspace, known.slot.tree, STANDARDS)
    if theirs and not FORMATS[install.format] <= FORMATS.get(theirs.standards_format, FORMATS["both"]):
        yield f"The manifest's format is {theirs.standards_format}, so `uds update` deletes the other form."
    yield from sorted(package.problems)
    yield from (
        f"The tree no longer has the chosen skill {name}."
        for name in install.skills
        if name not in package.skills
    )
    yield from install.carrier.warnings
    yield from (f"{name} is your own, so the skill of that name was skipped." for name in install.own)
    yield from (f"{name} was left as it is: {reason}" for name, reason in install.skipped.items())
    if left := install.left_behind:
        yield f"No longer part of this install, and yours to delete:{_listed(left)}"


def _fallbacks(fallen: dict[str, list[str]], locale: str, *, verbose: bool) -> str:
    """Return one line for all that has no variant. The standard has it name the skills."""
    *most, last = (count(len(names), noun) for noun, names in fallen.items())
    numbers = f"{', '.join(most)} and {last}" if most else last
    named = [name for noun, names in fallen.items() if verbose or noun == "skill" for name in names]
    line = f"No {locale} variant of {numbers}, falling back to English{': ' * bool(named)}{', '.join(named)}."
    return line if verbose or fallen.keys() == {"skill"} else f"{line} --verbose names every file."


def _by_kind(slots: list[Slot]) -> dict[str, list[str]]:
    """Return the names of the skills, the companion files and the standards among some files."""
    skills = {slot.skill for slot in slots if slot == slot.main}
    groups = {
        "skill": skills,
        "companion file": {slot.name for slot in slots if slot.skill and slot.skill not in skills},
        "standard": {slot.name for slot in slots if not slot.skill},
    }
    return {noun: sorted(names) for noun, names in groups.items() if names}


def _summary(install: Install, root: str, package: Package, *, dry: bool) -> str:
    skills = Counter(slot.folder for slot in install.items if slot == slot.main)
    parts = [f"{count(number, 'skill')} in {folder}" for folder, number in skills.items()]
    if standards := sum(slot.folder == STANDARDS for slot in install.items):
        parts.append(f"{count(standards, 'standard')} in {STANDARDS}")
    written, done = len(install.written), "would be " if dry else ""
    what = f"{package.locale} of version {package.version}" if package.version else package.locale
    lines = [
        f"{'Would install' if dry else 'Installed'} {what} into {root}: {', '.join(parts) or 'nothing'}.",
        f"{count(written, 'file')} {done}written, {len(install.items) - written:,} up to date.",
    ]
    if kept := sorted(install.carrier.kept.values()):
        lines.append(f"{count(len(kept), 'edit')} {done}kept in overlays:{_listed(kept)}")
    if merged := sorted(slot.key for slot in install.carrier.merged):
        lines.append(f"{count(len(merged), 'overlay')} {done}merged into:{_listed(merged)}")
    for log, note in ((LOG, ""), (PRIVATE_LOG, ", hidden from git and other users")):
        if edited := sorted(key for key, its in install.saved.items() if its == log):
            lines.append(
                f"Edits to {count(len(edited), 'file')} {done}saved in {log}{note}:{_listed(edited)}"
            )
    return "\n".join(lines)


def _listed(names: Iterable[str]) -> str:
    lines = textwrap.wrap(", ".join(names), 100, break_long_words=False, break_on_hyphens=False)
    return "".join(f"\n  {line}" for line in lines)
