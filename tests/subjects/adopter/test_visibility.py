"""Saving an edit, or copying a file, shows it to nobody who could not see it before."""

import os
import stat

import pytest

from tests.harness.tree import Tree, needs_posix
from tests.subjects.adopter.interrupting import kill, restarts, run
from tests.subjects.adopter.scenarios import BREW, ENGLISH, LOG, PRIVATE_LOG, SOURCES, append, write_all

SECRET = "token: not-for-anyone-else"
POTS = ".standards/pots.md"


def ignored(tree):
    tree.write(".gitignore", ".claude/\n")
    tree.commit()


def ignored_before_git_init(tree):
    tree.write(".gitignore", "SKILL.md\n")


def excluded(tree):
    tree.git("init", "-q")
    tree.write(".git/info/exclude", "brew\n")


def untracked_beside_a_tracked_log(tree):
    tree.write(LOG, "# Ours\n")
    tree.commit()
    tree.git("rm", "-q", "--cached", BREW)


def skipped_in_the_work_tree(tree):
    tree.commit()
    tree.git("update-index", "--skip-worktree", BREW)


def in_a_repository_of_its_own(tree):
    tree.git("init", "-q")
    Tree(tree.root / ".claude").commit()


def encrypted_by_a_filter(tree):
    tree.write(".gitattributes", ".claude/** filter=git-crypt\n")
    tree.commit()


def for_its_owner(tree):
    (tree.root / BREW).chmod(0o600)


def for_its_group(tree):
    (tree.root / BREW).chmod(0o640)


def in_a_closed_folder(tree):
    (tree.root / ".claude").chmod(0o700)


def holders(folder):
    """Return each file that holds the secret, with the permissions of those who are not its owner."""
    files = (path for path in folder.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes())
    others = 0 if os.name == "nt" else 0o077  # Windows has no such bits.
    return {path.relative_to(folder).as_posix(): path.stat().st_mode & others for path in files}


def seen_by_git(tree):
    tree.git("init", "-q")
    return set(tree.git("ls-files", "--cached", "--others", "--exclude-standard").splitlines())


@pytest.mark.parametrize(
    "hide",
    [
        ignored,
        ignored_before_git_init,
        excluded,
        untracked_beside_a_tracked_log,
        skipped_in_the_work_tree,
        in_a_repository_of_its_own,
        encrypted_by_a_filter,
        *(pytest.param(one, marks=needs_posix) for one in (for_its_owner, for_its_group, in_a_closed_folder)),
    ],
)
def test_a_hidden_edit_goes_to_the_private_log_and_another_to_the_shared_one(tree, source, hide):
    command = ["install", "--from", source.root]
    run(tree.root, command)
    hide(tree)
    append(tree, BREW, f"{SECRET}\n")
    append(tree, POTS, "For all.\n")
    mode = (tree.root / BREW).stat().st_mode
    status, output, _ = run(tree.root, command)
    assert (status, PRIVATE_LOG in output) == (0, True)
    assert (tree.read(BREW), (tree.root / BREW).stat().st_mode) == (ENGLISH, mode)
    assert holders(tree.root.parent) == {f"{tree.root.name}/{PRIVATE_LOG}": 0}
    assert PRIVATE_LOG not in seen_by_git(tree)
    assert "+For all." in tree.read(LOG)


def test_a_killed_install_leaves_it_nowhere_in_sight(tree, source, install):
    install()
    tree.write(".gitignore", ".claude/\n")
    append(tree, BREW, f"{SECRET}\n")
    for number in restarts(tree):
        if not run(tree.root, ["install", "--from", source.root], number, kill)[2]:
            break
        found = holders(tree.root)
        assert found
        assert not found.keys() & seen_by_git(tree)
        assert not any(mode for name, mode in found.items() if name != BREW)


def test_nothing_is_replaced_if_the_private_log_is_tracked(tree, install):
    install()
    write_all(tree, {PRIVATE_LOG: "# Ours\n", ".gitignore": ".claude/\n"})
    tree.commit()
    append(tree, BREW, f"{SECRET}\n")
    before = tree.snapshot()
    assert "tracked by git" in install(status=2).stderr
    assert tree.snapshot() == before


def test_what_is_hidden_in_the_tree_is_not_published(tree, source, install):
    write_all(
        source, {".gitignore": ".env\n*.key\n", "skills/brew/.env": SECRET, "skills/brew/a.key": "Open"}
    )
    source.commit()
    source.git("add", "-f", "skills/brew/a.key")
    (source.root / "skills/brew/guide.md").chmod(0o600)
    assert "skills/brew/.env was left out: Git ignores it" in install().stderr
    assert (holders(tree.root), tree.read(".claude/skills/brew/a.key")) == ({}, "Open")
    assert stat.S_IMODE(os.stat(tree.root / ".claude/skills/brew/guide.md").st_mode) == 0o600


def test_neither_a_link_nor_a_standard_nor_a_closed_folder_publishes_it(tree, source, install):
    hidden = (".env", "core/own.local.md", "ai/standards/own.local.ai.yaml")
    write_all(source, {".gitignore": ".env\n*.local.*\n", "shared.txt": "Open", "core/open.md": "Open"})
    write_all(source, dict.fromkeys((*hidden, "skills/brew/closed/a.txt"), SECRET))
    source.commit()
    source.git("config", "remote.origin.url", SECRET)
    for name, target in {"env": ".env", "config": ".git/config", "shared.txt": "shared.txt"}.items():
        (source.root / "skills/brew" / name).symlink_to(f"../../{target}")
    (source.root / "skills/brew/closed").chmod(0o700)
    assert install().stderr.count("was left out: Git ignores it") == 4
    assert holders(tree.root) == {".claude/skills/brew/closed/a.txt": 0}
    assert tree.read(".claude/skills/brew/shared.txt") == "Open"


def test_a_tree_that_git_ignores_as_a_whole_is_installed(tree):
    write_all(tree, SOURCES, under="vendor/uds/")
    tree.write("vendor/uds/shared.txt", "Open")
    (tree.root / "vendor/uds/skills/brew/shared.txt").symlink_to("../../shared.txt")
    for rule in ("vendor/", "vendor/**", "skills/"):
        tree.write(".gitignore", f"{rule}\n")
        tree.commit()
        done = tree.run("install", "--from", "vendor/uds", "--locale", "ja", "--dry-run", status=0)
        assert ("6 files would be written" in done.stdout, "left out" in done.stderr) == (True, False)
        tree.git("rm", "-rq", "--cached", ".")


@pytest.mark.parametrize(("title", "hide"), [("Restore", ignored), ("Replace", for_its_owner)])
@needs_posix
async def test_the_editors_actions_keep_it_hidden_too(tree, editor, title, hide):
    write_all(tree, SOURCES | {BREW: ENGLISH, ".uds/install.yaml": "locale: ja\n"})
    hide(tree)
    ed = await editor()
    ed.change(BREW, f"{ENGLISH}{SECRET}\n")
    await ed.act("Show the difference", BREW, "token")
    await ed.act(title, BREW, "token")
    await ed.settles(BREW, [])
    assert PRIVATE_LOG in ed.messages()[-1]
    assert holders(tree.root) == {PRIVATE_LOG: 0}
    assert set(holders(tree.root.parent).values()) == {0}
    assert PRIVATE_LOG not in seen_by_git(tree)

    # An open log is saved by the editor, which would not hide it again.
    (tree.root / ".uds/private/.gitignore").unlink()
    ed.change(PRIVATE_LOG, tree.read(PRIVATE_LOG))
    ed.change(BREW, f"{ENGLISH}{SECRET} again\n")
    assert [title.partition(",")[0] for title in await ed.titles(BREW, "token")] == [
        "Show the difference from the original",
        "Keep this edit as an overlay",
    ]
    await ed.act("Keep", BREW, "token")
    assert ".uds/private/" in ed.messages()[-1]
    assert not [name for name in seen_by_git(tree) if name.endswith(".overlay")]
