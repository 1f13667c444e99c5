"""Whether an installed file is the user's own or a copy of one that UDS ships."""

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.catalogue import catalogue
from uds_lsp.subjects.adopter.evidence import Evidence, is_exempt
from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.subjects.adopter.layout import Slot, slot_of
from uds_lsp.subjects.adopter.originals import Originals, at_hand
from uds_lsp.subjects.i18n.signs import follows_uds
from uds_lsp.workspace import disk


def is_own(project: Project, file: File) -> bool:
    """Say whether a file whose role is installed is the user's own."""
    place = file.place
    return (
        place.under_skills and not is_exempt(place.tree) and in_own_skill(project, slot_of(file.path, place))
    )


def in_own_skill(project: Project, slot: Slot) -> bool:
    """Say whether a slot's skill is the user's own: nothing shows that an installer put it there."""
    main = slot.main
    known = Evidence(project, main)
    folder = f"{slot.folder}/{slot.skill}"
    if folder in known.record.folders or folder in known.unfinished.folders:
        return False
    if _has_released_text(project, known):
        return False
    if known.upstream is None:
        # Our record lists all that we put into a folder. With none, the name is all there is to go by,
        # and people also copy their own skills into a tool's folder by hand.
        return slot.folder in known.record.folders or not (
            _has_original(project, main) and _may_have_install(project, main)
        )
    released, version = catalogue(), known.upstream.version
    if slot.skill in released.support_folders and not disk.lexists(main.path):
        return False
    # A manifest lists the names that were installed, but its hashes cover the user's skills too.
    names = known.upstream.skill_names
    if released.had(main.name, version) or slot.skill in names:
        return False
    if released.spans(version) or names:
        return True
    return not (known.digests or _has_original(project, main))


def _has_released_text(project: Project, known: Evidence) -> bool:
    """Say whether UDS released this text. It may have been copied by hand, or by a later release."""
    file = project.file(known.slot.path) if known.slot.name in catalogue().skills else None
    installed = project.facts(InstalledFacts, file)
    return installed is not None and known.is_released(installed.fingerprint)


def _may_have_install(project: Project, main: Slot) -> bool:
    """Say whether the project follows UDS, or names a further root that has this skill to install."""
    further = (Originals(project, root) for root in project.workspace.further_roots)
    follows = any(follows_uds(project.workspace, tree) for tree in {main.tree, project.root})
    return follows or any(tree.source_of(main) for tree in further)


def _has_original(project: Project, main: Slot) -> bool:
    return any(tree.source_of(main) for tree in at_hand(project, main))
