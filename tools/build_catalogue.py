"""Rebuild the catalogue of released fingerprints from a clone of AsiaOstrich/universal-dev-standards.

It reads the clone's git objects and nothing else: no file is checked out and none is run.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from uds_lsp.base.versions import parse_version
from uds_lsp.subjects.adopter.catalogue import PATH
from uds_lsp.subjects.adopter.hashes import fingerprint
from uds_lsp.subjects.adopter.skill_text import uds_texts
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.writes import replace_bytes

# Before 5.0 the skills lay one folder deeper.
_SKILL_FILE = r"(?m)^100\d+ blob (\w+)\t(locales/[^/\n]+/)?skills/{}([^/\n]+)/([^/\n]+)$"
_OLD_LAYOUT = "claude-code/"


def git(clone: str, *arguments: str) -> str:
    done = subprocess.run(
        ["git", "-C", clone, "-c", "core.quotePath=false", *arguments],
        capture_output=True,
        env=os.environ | {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"},
        check=False,
    )
    if done.returncode:
        sys.exit(f"git cannot read {clone}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode("utf-8-sig", errors="replace")


def skill_files(clone: str, revision: str) -> dict[str, dict[str, str]]:
    """Return the blob in each locale, by `<folder>/<file>`. The canonical file's locale is ""."""
    listing = git(clone, "ls-tree", "-r", revision, "skills", "locales")
    old = re.search(rf"(?m)\tskills/{_OLD_LAYOUT}[^/\n]+/SKILL\.md$", listing)
    files: dict[str, dict[str, str]] = defaultdict(dict)
    for blob, locale, folder, name in re.findall(_SKILL_FILE.format(_OLD_LAYOUT if old else ""), listing):
        files[f"{folder}/{name}"][locale] = blob
    return files


@cache
def fingerprints(clone: str, name: str, blob: str, canonical: str | None) -> frozenset[str]:
    """Return the fingerprint of each text installed from a blob. A translated SKILL.md has a `canonical`."""
    path = os.path.join(os.sep, "skills", *name.split("/"))
    docs = [Document(path, git(clone, "cat-file", "blob", one), "") for one in (canonical, blob) if one]
    texts = uds_texts(*docs) if canonical else [docs[0].text]
    return frozenset(fingerprint(Document(path, text, "")) for text in texts)


def build(clone: str) -> str:
    tags = {tag.removeprefix("v"): tag for tag in git(clone, "tag", "--list").split()}
    versions = {tag: version for tag in tags if (version := parse_version(tag, whole=True))}
    releases = sorted(versions, key=lambda tag: versions[tag].precedence)
    support: set[str] = set()
    skills: dict[str, tuple[str, set[str]]] = {}
    # An install from a checkout between two releases calls itself the earlier one, and is no edit either.
    between = git(clone, "rev-list", "--first-parent", "HEAD", "--", "skills", "locales/*/skills/*").split()
    revisions = [(release, f"refs/tags/{tags[release]}") for release in releases]
    for release, revision in revisions + [("", commit) for commit in between]:
        files = skill_files(clone, revision)
        for name, blobs in files.items():
            folder, file = name.split("/")
            if not release and name not in skills:
                continue
            if "" not in files.get(f"{folder}/SKILL.md", {}):
                support |= {folder} if "" in blobs else set()
                continue
            known = skills.setdefault(name, (release, set()))[1]
            for locale, blob in blobs.items():
                known |= fingerprints(clone, name, blob, blobs[""] if locale and file == "SKILL.md" else None)
    if not skills:
        sys.exit(f"{clone} has no release tag with skills. Fetch its tags, and try again.")
    # One line for a file, so that a rebuild's diff shows which skills changed.
    rows = ",\n".join(
        f"{json.dumps(name)}:{json.dumps([since, ' '.join(sorted(known))])}"
        for name, (since, known) in sorted(skills.items())
    )
    head = f'"releases":{json.dumps(releases)},\n"support_folders":{json.dumps(sorted(support))}'
    return f'{{{head},\n"skills":{{\n{rows}\n}}}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", help="a clone of upstream, with its tags")
    parser.add_argument("--output", type=Path, default=Path(PATH), help="default: the package's catalogue")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if the catalogue is stale")
    arguments = parser.parse_args()
    text, output = build(arguments.clone), arguments.output
    if not arguments.check:
        replace_bytes(os.path.abspath(output), text.encode())
        print(f"Wrote {output}: {len(text):,} bytes.")
    elif not output.exists() or output.read_text("utf-8") != text:
        sys.exit(f"{output} is stale. Run this again without --check.")


if __name__ == "__main__":
    main()
