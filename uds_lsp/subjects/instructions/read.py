"""Find the commands and paths in a root instruction file's universal sections."""

import re
from collections.abc import Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.instructions.facts import Detail, UniversalFacts
from uds_lsp.subjects.instructions.sections import universal_sections
from uds_lsp.syntax.markdown import Markdown
from uds_lsp.syntax.text import Span, covers, line_at
from uds_lsp.workspace.document import Document

# Programs that belong to one stack. Git and the shell's own commands are the same in every project.
_RUNNERS = (
    "npm|npx|yarn|pnpm|bun|bunx|deno|node|pip3?|pipenv|poetry|uvx?|pdm|hatch|conda|python3?|cargo|go|make|just"
    "|cmake|bazel|mvn|gradle|sbt|dotnet|bundle|rake|rails|composer|php|mix|swift|flutter|dart|docker"
    "|docker-compose|kubectl|helm|terraform|turbo|nx"
)
_TOOLS = (
    "pytest|tox|nox|ruff|mypy|flake8|jest|vitest|mocha|eslint|prettier|tsc"
    "|rspec|rubocop|phpunit|golangci-lint"
)
_COMMAND = compiled(
    rf"(?:\$ +)?((?:sudo +)?(?:[A-Z_]+=\S+ +)*(?:(?:{_RUNNERS}) +[-\w.]"
    rf"|(?:{_TOOLS}|make)(?![^ ])|\./[\w./-]+ +[-\w]"
    r"|\./(?:gradlew|mvnw|[\w./-]+\.sh)\b|(?:ba|z)?sh +[\w./-]+\.sh\b).*)"
)
# Outside code, only what cannot be English: "make sure" and "go on" are none.
_COMMAND_IN_PROSE = compiled(
    r"\b(?:(?:npm|pnpm|yarn|bun) (?:run [\w:-]+|test|ci|install|start|build|lint)"
    r"|cargo (?:test|build|clippy|fmt|run)"
    r"|pip install|go (?:test|build|vet) \./\S*|mvn (?:test|verify|package|clean|install)"
    r"|dotnet (?:test|build)"
    r"|(?<=[Rr]un )(?:pytest|make (?:test|build|lint|check)))\b"
)
_PATH = compiled(r"""(?<![^\s`"'(*])(?:\.{0,2}/|~/)?[\w.@-]++/(?:[\w.*@-]++/?)*+(?![<{\[$])""")
_ON_A_MACHINE = compiled(r"/(?:var|opt|srv|home|Users|etc|usr|mnt|app|data)/")
# Where UDS and the AI tools keep their files, which is the same in every project.
_SHARED = compiled(
    r"(?:[.~]/)?(?:\.(?:standards|uds|memory|project-context|claude|cursor|codex|agents|gemini|opencode|github|git)/"
    r"|core/[\w-]+\.md|.*\.ai\.yaml|(?:.*/)?path/to/)"
)
_EXAMPLE = compiled(r"(?i)\be\.g\b|\bfor (?:example|instance)\b|\bsuch as\b|\bexample\W{0,4}:|例如|例えば")


def read_universal(doc: Document) -> UniversalFacts | None:
    markdown = doc.markdown
    sections = universal_sections(markdown)
    if not sections:
        return None
    commands = sorted(_commands(markdown), key=lambda one: one.span)
    taken = [one.span for one in commands]
    targets = markdown.link_targets()
    paths = (
        one
        for one in _paths(markdown)
        if not covers(taken, one.span.start) and not covers(targets, one.span.start)
    )
    details = [
        one for one in (*commands, *paths) if covers(sections, one.span.start) and _is_stated(markdown, one)
    ]
    return UniversalFacts(tuple(details)) if details else None


def _is_stated(markdown: Markdown, detail: Detail) -> bool:
    """Say whether the text gives a detail as this project's, and not as an example or in a comment."""
    start = detail.span.start
    before = markdown.text[max(line_at(markdown.text, start).start, start - 300) : start]
    return not markdown.hidden_at(start) and not _EXAMPLE.search(before)


def _commands(markdown: Markdown) -> Iterator[Detail]:
    text = markdown.text
    for code in (
        *markdown.code_spans,
        *(fence.content for fence in markdown.fences if _is_shell(fence.language)),
    ):
        for line in re.compile(r"[^\s`](?:[^\r\n`]*[^\s`])?").finditer(text, code.start, code.end):
            found = _COMMAND.match(text, *line.span())
            if found and not re.match(r"(?:npx +)?(?:uds|universal-dev-standards)\b", found[1]):
                command = found[1].partition(" #")[0].rstrip()
                yield Detail("command", command, Span(found.start(1), found.start(1) + len(command)))
    for found in _COMMAND_IN_PROSE.finditer(text, markdown.body_start):
        if not markdown.in_code(found.start()):
            yield Detail("command", found[0], Span(*found.span()))


def _is_shell(language: str) -> bool:
    return language in (
        "",
        "sh",
        "bash",
        "zsh",
        "fish",
        "shell",
        "console",
        "powershell",
        "pwsh",
        "bat",
        "cmd",
    )


def _paths(markdown: Markdown) -> Iterator[Detail]:
    for found in _PATH.finditer(markdown.text, markdown.body_start):
        path = found[0].rstrip(".*") if not markdown.in_code(found.start()) else found[0]
        fence = markdown.fence_at(found.start())
        if _SHARED.match(path) or (fence and not _is_shell(fence.language)):
            continue
        span = Span(found.start(), found.start() + len(path))
        # Prose has "docs/tests" for "docs or tests", and branches have names like `release/v1.2`.
        has_shape = re.search(r"\w\.[a-z]{1,5}$|/.*/$|^\./", path) is not None
        if _ON_A_MACHINE.match(path) or (has_shape and markdown.in_code(span.start) and not fence):
            yield Detail("path", path, span)
        elif not path.startswith(("/", "~", "../")) and (
            has_shape or path.endswith("/") or markdown.in_code(span.start)
        ):
            yield Detail("maybe path", path, span)
