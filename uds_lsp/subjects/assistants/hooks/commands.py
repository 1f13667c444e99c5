"""What a shell command did: whether it took work back, and whether it failed."""

import os
import re
import shlex
from itertools import groupby, takewhile

from uds_lsp.base.patterns import compiled

_LONGEST_COMMAND = 4_000
_READ_OF_AN_END, _KEPT_OF_AN_END = 20_000, 2_000
# These only look or move about. Their status is an answer, and an error in their output is not theirs.
_LOOKING = compiled(
    r"cd|pushd|export|source|\.|echo|printf|cat|head|tail|less|tee|wc|sort|uniq|cut|sed|awk|ls|find|pwd|true"
    r"|[ef]?grep|rg|diff|cmp|test|\[\[?|which|type|sleep|git (?:log|show|diff|grep|status|blame)"
)
_ERROR = compiled(
    r"\w(?:Error|Exception)\b|(?i:\b(?:error|fatal|panic(?:ked)?|failed|cannot|denied|refused|not found)\b)"
    r"|\bERR|\bE[A-Z]{5,}\b|^E  |[錯错][誤误]|失[敗败]"
)
# Enough to call a command failed whose status a pipe has swallowed.
_CERTAIN_ERROR = compiled(
    r"(?m)^(?:Traceback \(most|FAILED |FAIL\b|--- FAIL|npm (?:ERR!|error)|panic:|fatal:|"
    r"(?i:error)(?:\[\w+\])?:|[\w.]+(?:Error|Exception):)|: error\b|\b[1-9]\d* (?:failed|failing)\b"
)


class Command:
    def __init__(self, line: str) -> None:
        # What follows `<<` is a document, and no command.
        line = re.sub(r"<<-?\s*['\"]?(\w+)['\"]?(?s:.*?)(?:\n\s*\1\b|\Z)", "", line[:_LONGEST_COMMAND])
        lexer = shlex.shlex(re.sub(r"\d?>&\d|\\\n", " ", line), posix=True, punctuation_chars="();|&\n")
        lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
        try:
            words = list(lexer)
        except ValueError:
            words = line.split()
        self._hides_status = any(word in ("|", "||", ";") for word in words)
        parts = groupby(words, lambda word: bool(word) and not word.strip("();|&\n"))
        simple = (_plain(list(part)) for is_operator, part in parts if not is_operator)
        self._working = [
            one
            for one in simple
            if one and not (_LOOKING.fullmatch(one[0]) or _LOOKING.fullmatch(" ".join(one[:2])))
        ]

    @property
    def gist(self) -> str:
        """The words that stay the same when it is tried again with other options. Empty if it only looks."""
        return " ".join(word for one in self._working for word in one if not word.startswith("-"))

    @property
    def reverts(self) -> bool:
        return any(one[0] == "git" and _reverts(one[1], set(one[2:])) for one in self._working if one[1:])

    def has_failed(self, reported: bool | None, output: str) -> bool:
        """Say whether it failed, by the client's word or, where that cannot tell, by its output."""
        if reported:
            return bool(self._working or _ERROR.search(output))
        unknown = reported is None or self._hides_status
        return unknown and bool(self._working) and _CERTAIN_ERROR.search(output) is not None


def plain_output(output: str) -> str:
    """Return an output without colours. A long one is cut to its ends and its errors."""
    if len(output) > 2 * _READ_OF_AN_END:
        output = f"{output[:_READ_OF_AN_END]}\n{output[-_READ_OF_AN_END:]}"
    output = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", output).replace("\r\n", "\n").strip()
    if len(output) <= 3 * _KEPT_OF_AN_END:
        return output
    start = output.rfind("\n", _KEPT_OF_AN_END // 2, _KEPT_OF_AN_END) + 1 or _KEPT_OF_AN_END
    end = output.find("\n", -_KEPT_OF_AN_END, -_KEPT_OF_AN_END // 2) + 1 or -_KEPT_OF_AN_END
    errors = "\n".join(filter(_ERROR.search, dict.fromkeys(output[start:end].splitlines())))
    return "\n".join([output[:start], errors[:_KEPT_OF_AN_END], output[end:]])


def _plain(words: list[str]) -> list[str]:
    """Return a simple command without its variables, its redirections and the options that place git."""
    while words and re.match(r"\w+=|(?:sudo|time|env)$", words[0]):
        del words[0]
    words = list(takewhile(lambda word: not re.match(r"\d?[<>]|#", word), words))
    if words:
        words[0] = os.path.basename(words[0]).removesuffix(".exe")
    while words[:1] == ["git"] and words[1:] and words[1].startswith("-"):
        del words[1 : 3 if words[1] in ("-C", "-c") else 2]
    return words


def _reverts(verb: str, rest: set[str]) -> bool:
    if rest & {"--abort", "--quit", "--skip", "--help", "-h"}:
        return False
    if verb == "restore":  # With only `--staged`, the work stays in its files.
        return bool(rest & {"--worktree", "-W"} or not rest & {"--staged", "-S"})
    return verb == "revert" or bool(rest & {"reset": {"--hard"}, "checkout": {"--", "."}}.get(verb, set()))
