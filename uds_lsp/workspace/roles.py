"""A file's role, which comes from its path inside the project and never from the editor's language id.

`layouts.py` adds the variants that only other files give away. `Workspace.place_of` knows both.
"""

import os
import re
from enum import StrEnum

from msgspec import Struct

from uds_lsp.base.patterns import compiled


class Role(StrEnum):
    CANONICAL = "canonical"
    VARIANT = "variant"
    INSTALLED = "installed"
    ROOT_INSTRUCTIONS = "root instructions"
    MEMORY = "memory"
    SETTINGS = "settings"
    OTHER = "other"


class Form(StrEnum):
    MARKDOWN = "markdown"
    YAML = "yaml"
    JSONL = "jsonl"
    CODE = "code"
    OTHER = "other"


class Genre(StrEnum):
    """Which of the standard's files this is, whether canonical, translated or installed."""

    SKILL = "skill"  # SKILL.md
    GUIDE = "guide"  # skills/*/guide.md
    CORE = "core"  # core/*.md
    STANDARD = "standard"  # *.ai.yaml
    PLUGIN = "plugin"  # .opencode/plugins/*/instructions.md
    OTHER = "other"


class Layout(Struct, frozen=True, array_like=True, gc=False):
    """How a variant's path follows from its canonical file's: two patterns that count from `Place.tree`."""

    canonical: str
    variant: str
    tag: str  # The locale as the path spells it.


class Place(Struct, frozen=True, array_like=True, gc=False):
    role: Role
    form: Form
    genre: Genre = Genre.OTHER
    # The folder that holds the `locales/`, `skills/`, `.standards/`, `.claude/` or `.memory/`, or in
    # another layout the one that holds both a variant and its canonical file.
    tree: str = ""
    # A variant's locale, and the path where its canonical file belongs.
    locale: str = ""
    mirror: str = ""
    under_skills: bool = False
    layout: Layout | None = None  # Of a variant that is not under `locales/<tag>/`.

    @property
    def carries_source(self) -> bool:
        """Whether this is a variant that must have source frontmatter. No other is ever given any."""
        return self.role is Role.VARIANT and self.layout is None


ADR_DIR_FILE = ".adr-dir"
IGNORE_FILE = ".gitignore"
MEMORY_FOLDER = ".memory"
SETTINGS_FILE = os.path.join(".uds", "lsp.yaml")
# Every folder into which a release of upstream's `uds` has put skills, with its name for the tool.
SKILLS_FOLDERS = {
    ".claude/skills": "claude-code",
    ".cursor/skills": "cursor",
    ".cline/skills": "cline",
    ".clinerules/skills": "cline",
    ".roo/skills": "roo-code",
    ".windsurf/skills": "windsurf",
    ".gemini/skills": "gemini-cli",
    ".agents/skills": "codex",
    ".codex/skills": "codex",
    ".github/skills": "copilot",
    ".opencode/skill": "opencode",
    ".opencode/skills": "opencode",
    ".agent/skills": "antigravity",
    ".antigravity/skills": "antigravity",
    # These lie in a home folder, or in a repository of one's dotfiles.
    ".copilot/skills": "copilot",
    ".codeium/windsurf/skills": "windsurf",
    ".config/opencode/skill": "opencode",
    ".config/opencode/skills": "opencode",
    ".gemini/antigravity/skills": "antigravity",
}
STANDARDS_FOLDER = ".standards"
_TOOL_FOLDERS = frozenset(folder.partition("/")[0] for folder in SKILLS_FOLDERS)
_ROOT_INSTRUCTIONS = frozenset(
    {"claude.md", "claude.local.md", "agents.md", "gemini.md", "copilot-instructions.md"}
    | {".cursorrules", ".windsurfrules", ".clinerules", ".roorules"}
)
_CODE_ENDINGS = (
    "py pyi js jsx mjs cjs ts tsx mts cts go rs java kt kts scala c h cc cpp cxx hpp cs fs swift m mm "
    "rb php lua dart ex exs erl hs ml clj r jl pl zig sh bash zsh ps1 sql tf proto vue svelte feature "
    "sol nix cu groovy gradle elm nim v graphql bat cmake mk toml html css scss rst adoc"
)
_BUILD_FILES = ("makefile", "dockerfile", "justfile", "jenkinsfile", "cmakelists.txt")
_FORMS = {
    **dict.fromkeys(_CODE_ENDINGS.split(), Form.CODE),
    **dict.fromkeys(("md", "markdown", "mdx"), Form.MARKDOWN),
    **dict.fromkeys(("yaml", "yml"), Form.YAML),
}
# Three letters alone would also match `src` and `lib`, so those need a subtag or a known name.
_LOCALE = compiled(
    r"(?:[a-z]{2}|[a-z]{3}(?=[-_])|fil|yue|haw|ast|ckb|ceb|kok|kab|hmn)"
    r"(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?(?:[-_](?:\d[a-z\d]{3}|valencia|posix))?",
    re.IGNORECASE,
)
# What people keep in a folder named `core` that is not a standard: a README, a numbered document.
_NOT_A_STANDARD = compiled(r"(?i:readme|index|changelog)\.|[A-Z][A-Z0-9-]*-\d")


def is_locale(tag: str) -> bool:
    return _LOCALE.fullmatch(tag) is not None


def form_of(path: str) -> Form:
    name = path[path.rfind(os.sep) + 1 :].lower()
    ending = name.rpartition(".")[2] if "." in name else ""
    if ending == "jsonl" and f"{os.sep}{MEMORY_FOLDER}{os.sep}" in path:
        return Form.JSONL
    if name in _ROOT_INSTRUCTIONS or path.startswith("untitled:"):
        return Form.MARKDOWN
    return Form.CODE if name in _BUILD_FILES else _FORMS.get(ending, Form.OTHER)


def is_indexed(path: str) -> bool:
    return form_of(path) is not Form.OTHER or path.endswith(os.sep + ADR_DIR_FILE)


def skills_folder_of(folders: list[str]) -> str:
    """Return the tool's skills folder that these nested folders start with, as they spell it, if any."""
    starts = ("/".join(folders[:depth]) for depth in (2, 3))
    return next((start for start in starts if start.lower() in SKILLS_FOLDERS), "")


def place_of(path: str, base: str) -> Place:
    """Return a file's role. The folder `base` and those above it mean nothing; with "", all folders count."""
    inner = path.removeprefix(base)
    form = form_of(inner)
    parts = path.split(os.sep)
    *folders, name = (os.sep * base.count(os.sep) + inner.lower()).split(os.sep)

    def above(index: int) -> str:
        return os.sep.join(parts[:index]) or os.sep

    if inner.endswith(os.sep + SETTINGS_FILE):
        return Place(Role.SETTINGS, form, tree=above(-2))
    if MEMORY_FOLDER in folders and form in (Form.YAML, Form.JSONL):
        return Place(Role.MEMORY, form, tree=above(folders.index(MEMORY_FOLDER)))
    genre, depth = _genre(folders, name, parts[-1])
    under_skills = "skills" in folders
    for index, folder in enumerate(folders):
        if folder == STANDARDS_FOLDER or (folder in _TOOL_FOLDERS and skills_folder_of(folders[index:])):
            return Place(Role.INSTALLED, form, genre, above(index), under_skills=folder != STANDARDS_FOLDER)
    if "locales" in folders and (form is Form.MARKDOWN or genre is Genre.STANDARD):
        for index in reversed(range(len(folders) - 1)):
            if folders[index] == "locales" and is_locale(parts[index + 1]):
                mirror = os.sep.join(parts[:index] + parts[index + 2 :])
                return Place(Role.VARIANT, form, genre, above(index), parts[index + 1], mirror, under_skills)
    if genre is not Genre.OTHER:
        return Place(Role.CANONICAL, form, genre, above(-depth), under_skills=under_skills)
    if name in _ROOT_INSTRUCTIONS or (folders[-1:] == [".opencode"] and name == "instructions.md"):
        return Place(Role.ROOT_INSTRUCTIONS, form)
    return Place(Role.OTHER, form, under_skills=under_skills)


def _genre(folders: list[str], name: str, spelled: str) -> tuple[Genre, int]:
    """Return the genre, and how many parts of the path lie below the tree."""
    in_skill = folders[-2:-1] in (["skills"], ["skill"])
    if spelled == "SKILL.md" or (name == "skill.md" and in_skill):
        return Genre.SKILL, 3 if in_skill else 1
    if name.endswith((".ai.yaml", ".ai.yml")):
        return Genre.STANDARD, 3 if folders[-2:-1] == ["ai"] else 1
    if name == "guide.md" and in_skill:
        return Genre.GUIDE, 3
    if folders[-1:] == ["core"] and name.endswith(".md") and not _NOT_A_STANDARD.match(spelled):
        return Genre.CORE, 2
    if name == "instructions.md" and folders[-3:-1] == [".opencode", "plugins"]:
        return Genre.PLUGIN, 4
    return Genre.OTHER, 0


def store_folder(path: str, place: Place) -> str:
    """Return the `.memory` folder of a file that is in a store."""
    tree = place.tree
    return os.path.join(tree, path[len(tree) :].lstrip(os.sep).partition(os.sep)[0])
