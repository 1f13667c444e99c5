"""Commands and numbers in code blocks, which a translation must leave as they are.

Comments, strings, placeholders and templates may be translated, so they are taken out before comparing.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from msgspec import Struct
from rapidfuzz.distance import Indel, Levenshtein

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.comparison import Difference
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.subjects.i18n.outline import NUMBER, Section
from uds_lsp.subjects.i18n.scripts import own_script
from uds_lsp.subjects.i18n.templates import PROSE
from uds_lsp.syntax.text import Span

_SHELL_NAMES = "bash sh shell zsh fish console terminal shell-session powershell pwsh ps1 bat cmd"
_SHELLS = frozenset(_SHELL_NAMES.split())
_NOT_CODE = PROSE | {"mermaid", "gherkin", "feature", "cucumber", "plantuml", "diff"}
# A line that starts with one of these is a command even in a block with no language.
_PROGRAM_NAMES = (
    "npm npx pnpm yarn bun bunx deno node git gh pip pip3 pipx uv uvx python python3 pytest cargo rustup "
    "docker kubectl helm terraform curl wget brew apt apt-get sudo mvn gradle dotnet mkdir chmod uds"
)
_PROGRAMS = frozenset(_PROGRAM_NAMES.split())
_WITH_VERBS = _PROGRAMS - {"mkdir", "node", "python", "python3", "pytest", "curl", "wget"}
_OPENER = compiled(r"[ \t>]*(?:`{3,}|~{3,})[ \t]*([\w+#-]*)")
_STRING = r'"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|(?<!\w)\'(?:\\.|[^\'\\\n])*\'|`[^`\n]*`'
_COMMENT = r"(?<![^\s;])(?:#|//).*|(?<!\S)/\*(?s:.*?)\*/|<!--(?s:.*?)-->|(?<!\S)--[ \t]+(?!-).*"
_IN_CODE = compiled(f"({_STRING})|{_COMMENT}")
_IN_SHELL = compiled(
    r"""("(?:\\.|[^"\\])*"|(?<!\w)'[^']*')|(?<!\S)(?:#|//(?=\s)|REM\s).*"""
    r"""|<<-?[ \t]*["']?(\w+)["']?(?s:.*?)\n[ \t]*\2\b"""
)
_PLACEHOLDER = compiled(r"<[^<>\n]*>|\[[^\[\]\n]*\]|(?<!\$)\{[^{}\n]*\}")
_PROMPT = compiled(r"(?:\$|PS>|>)[ \t]+")
_PROGRAM = compiled(r"(?:\.{0,2}/)?[a-z][\w./:-]*|[A-Z][a-z]+-[A-Z]\w+|[A-Z_]+=\S*", re.ASCII)
_NUMBER = compiled(r"(?<![\w.])\d+(?:[.,_]\d+)*|(?<=\bv)\d+(?:\.\d+)*", re.ASCII)
_PLAIN_COMMENT = compiled(rb"(?:#(?<=\s#)|//(?<=\s//))[^\n]*")
_MAYBE_COMMAND = compiled(rf"(?m)^[ \t>]*(?:\$|{'|'.join(sorted(_PROGRAMS))})[ \t]")
_ALL_BUT_DIGITS = bytes(byte for byte in range(128) if not chr(byte).isdigit())
_ITEM_NUMBER = compiled(r"\d+[.)]\s")
_OPTION = compiled(r"--?[A-Za-z][\w-]*", re.ASCII)
_ANY = "\0"  # Stands for what may be translated.
# The date in an example is as good as any other.
_TEXT = compiled(r"\0+|\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?")
_LONGEST_BLOCK = 20_000
_MOST_LINES = 400


class _Line(Struct, frozen=True):
    span: Span
    code: str  # With no comment, `_ANY` for each text, and single spaces.


class _Block(Struct, frozen=True):
    language: str
    start: int  # Of the content.
    content: str


def differences(
    source: Section, source_text: str, target: Section, target_text: str, locale: str
) -> list[Difference]:
    """Return the first command or number that differs in each code block of two paired sections."""
    if source.shape == target.shape == NUMBER:
        lines = (
            _lines(_Block("yaml", one.own.start, text[one.own.start : one.own.end]))
            for one, text in ((source, source_text), (target, target_text))
        )
        return list(_numbers(*lines)) if source.digest != target.digest else []
    ours = [source_text[span.start : span.end] for span in source.blocks]
    theirs = [target_text[span.start : span.end] for span in target.blocks]
    if ours == theirs:
        return []
    sources, targets = (
        [
            block
            for text, span in zip(texts, spans, strict=True)
            if text not in others and (block := _block(text, span)).language not in _NOT_CODE
        ]
        for texts, spans, others in ((ours, source.blocks, set(theirs)), (theirs, target.blocks, set(ours)))
    )
    if list(map(_essence, sources)) == list(map(_essence, targets)):
        return []
    found: list[Difference] = []
    pairs = list(_paired(sources, targets, in_step=len(ours) == len(theirs)))
    if len(theirs) < len(ours):
        # A root instruction file holds the source too, so only the section can tell.
        within = target_text[target.own.start : target.own.end] if source_text == target_text else target_text
        alone = (block for block in sources if all(block is not old for old, _ in pairs))
        left_out = filter(None, (_left_out(block, within, target.heading) for block in alone))
        found += islice(left_out, len(ours) - len(theirs))
    for old, new in pairs:
        if _essence(old) != _essence(new):
            old_lines, new_lines = _lines(old), _lines(new)
            everywhere = target_text[target.own.start : target.own.end]
            first = next(_commands(old, old_lines, new_lines, locale, everywhere), None)
            found += filter(None, [first or next(_numbers(old_lines, new_lines), None)])
    return found


def _block(text: str, span: Span) -> _Block:
    opener, _, rest = text.partition("\n")
    language = _OPENER.match(opener)
    content, _, last = rest.rstrip().rpartition("\n")
    content = content if last.endswith(("```", "~~~")) else rest
    if len(content) > _LONGEST_BLOCK:
        content = content[:_LONGEST_BLOCK].rpartition("\n")[0]
    return _Block(language[1].lower() if language else "", span.start + len(opener) + 1, content)


def _ascii(block: _Block) -> list[bytes]:
    """Return the block's words in ASCII, less the plainest comments."""
    return _PLAIN_COMMENT.sub(b"", b"\n" + block.content.encode("ascii", "ignore")).split()


def _essence(block: _Block) -> bytes:
    """Return something that is quick to find, and differs wherever a command or a number does."""
    if block.language in _SHELLS or (not block.language and _MAYBE_COMMAND.search(block.content)):
        return b" ".join(_ascii(block))
    return block.content.encode("ascii", "ignore").translate(None, _ALL_BUT_DIGITS)


def _paired(
    sources: list[_Block], targets: list[_Block], *, in_step: bool
) -> Iterator[tuple[_Block, _Block]]:
    """Yield the blocks that are two versions of one. Those with little in common are different examples."""
    ours, theirs = ([_ascii(one) for one in blocks[:30]] for blocks in (sources, targets))
    scores = [
        (-Indel.normalized_similarity(a, b), i, j) for i, a in enumerate(ours) for j, b in enumerate(theirs)
    ]
    used_sources, used_targets = set[int](), set[int]()
    for score, source, target in sorted(scores):
        kindred = {sources[source].language, targets[target].language} <= _SHELLS or ours[source][
            :1
        ] == theirs[target][:1]
        enough = -score >= 0.5 or (in_step and source == target and kindred)
        if enough and source not in used_sources and target not in used_targets:
            used_sources.add(source)
            used_targets.add(target)
            yield sources[source], targets[target]


def _lines(block: _Block) -> list[_Line]:
    def masked(found: re.Match[str]) -> str:
        # One word in quotes is a name or a value, and stays. The length stays too, for the positions.
        if found[1] and not re.search(r"\s", found[1]) and found[1].isascii():
            return found[0]
        return _ANY * len(found[0]) if found[1] else re.sub(r"[^\n]", " ", found[0])

    text = (_IN_SHELL if block.language in _SHELLS else _IN_CODE).sub(masked, block.content)
    lines = list(re.finditer(r"[^\s>](?:\\\r?\n|[^\n])*(?<=\S)", text))[:_MOST_LINES]
    return [
        _Line(
            Span(block.start + line.start(), block.start + line.end()),
            _TEXT.sub(_ANY, " ".join(word for word in line[0].split() if word != "\\")),
        )
        for line in lines
    ]


def _numbers(ours: Sequence[_Line], theirs: Sequence[_Line]) -> Iterator[Difference]:
    """Yield the lines that are the same but for a number."""
    shapes = [[_NUMBER.sub("0", line.code) for line in lines] for lines in (ours, theirs)]
    here, there = ({line.code for line in lines} for lines in (ours, theirs))
    for run in Levenshtein.opcodes(*shapes):
        for old, new in zip(ours[run.src_start : run.src_end], theirs[run.dest_start :], strict=False):
            if run.tag != "equal" or old.code in there or new.code in here or _ITEM_NUMBER.match(old.code):
                continue
            if not re.search(r"[A-Za-z]", old.code):
                continue
            for wanted, found in zip(_NUMBER.findall(old.code), _NUMBER.findall(new.code), strict=True):
                if re.sub(r"[,_]", ".", wanted) != re.sub(r"[,_]", ".", found) and re.sub(
                    r"[,_]", "", wanted
                ) != re.sub(r"[,_]", "", found):
                    yield Difference("number", old.span, new.span, wanted, found)
                    break


def _commands_in(block: _Block, lines: Sequence[_Line]) -> list[tuple[_Line, list[str]]]:
    """Return the lines of a block that are commands, each with its words."""
    is_shell = block.language in _SHELLS
    if block.language and not is_shell:
        return []
    prompted = any(line.code.startswith("$ ") for line in lines)
    typed = [(line, _words(line)) for line in lines if line.code.startswith("$ ") or not prompted]
    return [
        (line, words)
        for line, words in typed
        if words and (_PROGRAM.fullmatch(words[0]) if is_shell or prompted else words[0] in _PROGRAMS)
    ]


def _left_out(block: _Block, variant: str, heading: Span) -> Difference | None:
    """Return the first command of a block with no counterpart that the variant has nowhere else either."""
    for line, words in _commands_in(block, _lines(block)):
        literal = list(takewhile(lambda word: word != _ANY, words))
        if literal and not re.search(r"[\s\\]+".join(map(re.escape, literal)), variant):
            return Difference("block", line.span, heading, _written(block, line))
    return None


def _written(block: _Block, line: _Line) -> str:
    return block.content[line.span.start - block.start : line.span.end - block.start]


def _commands(
    block: _Block, ours: Sequence[_Line], theirs: Sequence[_Line], locale: str, section: str
) -> Iterator[Difference]:
    """Yield the canonical's commands that the variant has in another form, or lacks."""
    wanted = _commands_in(block, ours)
    if not (wanted and theirs):
        return
    present = [(line, _words(line)) for line in theirs]
    language = subtags(locale)[0]
    strict = own_script(locale) is not None

    def agree(old: list[str], new: list[str]) -> bool:
        return (old[:1] == new[:1] and sorted(old) == sorted(new)) or _agree(
            old, new, language, strict=strict
        )

    here, there = ({tuple(words) for _, words in side} for side in (wanted, present))
    unlike = [one for one in present if tuple(one[1]) not in here]
    lacking = [one for one in wanted if tuple(one[1]) not in there]
    lacking = [one for one in lacking if not any(agree(one[1], words) for _, words in unlike)]
    spare = [one for one in unlike if lacking and not any(agree(words, one[1]) for _, words in wanted)]
    for line, words in lacking:
        if re.search(rf"(?m)(?:^|`|\$ )[ \t]*{re.escape(' '.join(words))}[ \t\r]*(?:$|`|#)", section):
            continue  # The translation has it in another block, or in its text.
        written = _written(block, line)
        near = [
            (Indel.normalized_similarity(words, other), new)
            for new, other in spare
            if other[:1] == words[:1] or (len(words) > 1 and other[1:] == words[1:])
        ]
        if max((score for score, _ in near), default=0) > (0.3 if len(lacking) == len(spare) else 0.5):
            yield Difference("command", line.span, max(near, key=lambda one: one[0])[1].span, written)
        elif words[0] in _PROGRAMS or any(map(_OPTION.fullmatch, words)):
            yield Difference("absent", line.span, theirs[0].span, written)


def _words(line: _Line) -> list[str]:
    prompt = _PROMPT.match(line.code)
    code = _PLACEHOLDER.sub(_ANY, line.code[prompt.end() if prompt else 0 :])
    words = [
        _ANY if _ANY in word or not word.isascii() or word[0] in "\"'" else word for word in code.split()
    ]
    return [word for at, word in enumerate(words) if word != _ANY or words[at - 1 : at] != [_ANY]]


def _agree(old: list[str], new: list[str], language: str, *, strict: bool) -> bool:
    """Say whether two commands are one, allowing for arguments that are words and so were translated.

    With `strict`, the variant has a script of its own, so a word in ASCII is not a translation.
    """
    if not new or old[0] != new[0]:
        return False
    if re.search(rf"(?i)(?<![a-z]){re.escape(language)}(?![a-z])", " ".join(new)) and strict:
        return True  # It is adapted to the locale, as in `--locale ja`.
    for run in Levenshtein.opcodes(old, new):
        before, after = old[run.src_start : run.src_end], new[run.dest_start : run.dest_end]
        if run.tag == "equal":
            continue
        if any(map(_OPTION.match, set(before) ^ set(after))):
            return False
        around = (
            old[max(0, run.src_start - 1) : run.src_end + 1]
            + new[max(0, run.dest_start - 1) : run.dest_end + 1]
        )
        if _ANY in (before + after if before and after else around):
            continue
        if strict or _NUMBER.findall(" ".join(before)) != _NUMBER.findall(" ".join(after)):
            return False
        is_verb = run.src_start == 1 or (run.src_start == 2 and old[1] == "run")
        if (is_verb and old[0] in _WITH_VERBS) or (old[0] in _PROGRAMS and len(old) != len(new)):
            return False
    return True
