"""`uds-lsp install`"""

import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from uds_lsp.base.wording import count
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.adopter.choices import FORMATS, SETTINGS, earlier_locale, wanted_format, wanted_locale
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
    planned = Install(project, target, package, wanted_format(known, asked.standards))
    if not asked.dry_run:
        planned.keep_originals()
    return Outcome(
        None,
        lambda: _summary(planned, target.root, package.locale, dry=asked.dry_run),
        [] if asked.dry_run else planned.change,
        project,
        warnings=[f"warning: {warning}" for warning in _warnings(planned, package, known)],
    )


def _warnings(install: Install, package: Package, known: Evidence) -> Iterator[str]:
    locale, earlier = package.locale, earlier_locale(known)
    if earlier and subtags(earlier) != subtags(locale):
        yield f"The locale changes from {earlier} to {locale}."
    for number, names in _by_kind([slot for slot, item in install.items.items() if item.fell_back]):
        yield f"No {locale} variant of {number}, falling back to English:{names}"
    remedy = "`--drifted canonical` takes the English" if package.takes_drifted else "The English is taken"
    for number, names in _by_kind([slot for slot, item in install.items.items() if item.drifted]):
        yield f"The {locale} variant of {number} has drifted. {remedy}:{names}"
    theirs = upstream(known.workspace, known.slot.tree, STANDARDS)
    if theirs and not FORMATS[install.format] <= FORMATS.get(theirs.standards_format, FORMATS["both"]):
        yield f"The manifest's format is {theirs.standards_format}, so `uds update` deletes the other form."
    yield from sorted(package.problems)
    yield from (f"{name} is your own, so the skill of that name was skipped." for name in install.own)
    yield from (f"{name} was left as it is: {reason}" for name, reason in install.skipped.items())
    if left := install.left_behind:
        yield f"No longer part of this install, and yours to delete:{_listed(left)}"


def _by_kind(slots: list[Slot]) -> Iterator[tuple[str, str]]:
    """Yield the number and names of the skills, the companion files and the standards among some files."""
    skills = {slot.skill for slot in slots if slot == slot.main}
    groups = {
        "skill": skills,
        "companion file": {slot.name for slot in slots if slot.skill and slot.skill not in skills},
        "standard": {slot.name for slot in slots if not slot.skill},
    }
    yield from ((count(len(names), noun), _listed(sorted(names))) for noun, names in groups.items() if names)


def _summary(install: Install, root: str, locale: str, *, dry: bool) -> str:
    skills = Counter(slot.folder for slot in install.items if slot == slot.main)
    parts = [f"{count(number, 'skill')} in {folder}" for folder, number in skills.items()]
    if standards := sum(slot.folder == STANDARDS for slot in install.items):
        parts.append(f"{count(standards, 'standard')} in {STANDARDS}")
    written, done = len(install.written), "would be " if dry else ""
    lines = [
        f"{'Would install' if dry else 'Installed'} {locale} into {root}: {', '.join(parts) or 'nothing'}.",
        f"{count(written, 'file')} {done}written, {len(install.items) - written:,} up to date.",
    ]
    for log, note in ((LOG, ""), (PRIVATE_LOG, ", hidden from git and other users")):
        if edited := sorted(key for key, its in install.saved.items() if its == log):
            lines.append(
                f"Edits to {count(len(edited), 'file')} {done}saved in {log}{note}:{_listed(edited)}"
            )
    return "\n".join(lines)


def _listed(names: Iterable[str]) -> str:
    lines = textwrap.wrap(", ".join(names), 100, break_long_words=False, break_on_hyphens=False)
    return "".join(f"\n  {line}" for line in lines)
