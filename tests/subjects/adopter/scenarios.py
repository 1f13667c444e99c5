"""Skills, trees and manifests that the adopter's tests share."""

import hashlib
import json

RULE = "adopter:must-match-installed-locale"
LOG = "UDS-CUSTOMIZATION.md"
PRIVATE_LOG = f".uds/private/{LOG}"
RECORD = ".uds/installed.json"
BREW = ".claude/skills/brew/SKILL.md"

ENGLISH = """\
---
name: brew
version: 1.0.0
description: Brews tea.
allowed-tools: Read, Bash(kettle:*)
argument-hint: "[leaf]"
disable-model-invocation: true
---

# Brew

Boil the water.
Steep for three minutes.
"""
JAPANESE = """\
---
name: お茶
source: ../../../../skills/brew/SKILL.md
source_version: 1.0.0
translation_version: 1.0.0
# Reviewed in spring.
description: >
  お茶を淹れます。
  茶葉を指定します。
argument-hint: "[茶葉]"
---

# お茶

お湯を沸かします。
三分待ちます。
"""
SOURCES = {
    "skills/brew/SKILL.md": ENGLISH,
    "skills/brew/guide.md": "# Guide\n\nWarm the pot.\n",
    "skills/pour/SKILL.md": "---\nname: pour\ndescription: Pours tea.\n---\n\nPour slowly.\n",
    "ai/standards/cups.ai.yaml": "id: cups\nmeta:\n  version: 1.0.0\n  description: Cups.\n",
    "core/pots.md": "# Pots\n\nUse clay.\n",
    "locales/ja/skills/brew/SKILL.md": JAPANESE,
    "locales/ja/core/pots.md": "# 急須\n\n陶器を使います。\n",
}


def write_all(tree, files, under=""):
    for name, text in files.items():
        tree.write(under + name, text)


def sha256(text):
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def folder_manifest(tree, version="6.8.0", **fields):
    data = {"version": version, "source": "universal-dev-standards", **fields}
    tree.write(".claude/skills/.manifest.json", json.dumps(data, indent=2))


def project_manifest(tree, version="6.8.0", recorded=(), **fields):
    """`recorded` has the texts whose hashes it holds, by path."""
    data = {"upstream": {"repo": "AsiaOstrich/universal-dev-standards", "version": version}, **fields}
    for name, text in dict(recorded).items():
        section = "fileHashes" if name.startswith(".standards/") else "skillHashes"
        key = name.replace(".claude/skills", "claude-code/project")
        data.setdefault(section, {})[key] = {"hash": sha256(text), "size": len(text.encode())}
    tree.write(".standards/manifest.json", json.dumps(data, indent=2))


def edited_files(tree):
    return [finding["file"] for finding in tree.findings("--select", RULE)]


def append(tree, name, text="\nServe with lemon.\n"):
    tree.write(name, tree.read(name) + text)
