"""What must hold for any text. The property tests and the fuzzer share it.

It calls the engine directly, since they need thousands of texts a minute.
"""

import contextlib
import io
import shutil

import yaml

from tests.harness.tree import EXAMPLES
from uds_lsp.base.errors import UserError
from uds_lsp.engine import fixing
from uds_lsp.engine.checking import findings
from uds_lsp.engine.engine import Engine
from uds_lsp.index.rules import Safety
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.roots import Root

NAMES = [
    "skills/plan-trip/SKILL.md",
    "locales/zh-TW/skills/plan-trip/SKILL.md",
    "locales/zh-CN/ai/standards/fares.ai.yaml",
    "ai/standards/fares.ai.yaml",
    "docs/decisions/DEC-009-x.md",
    "docs/decisions/0003-x.md",
    "CLAUDE.md",
    "src/x.py",
    "src/x.ts",
    ".memory/pitfall.yaml",
    ".memory/pitfall.jsonl",
    ".uds/lsp.yaml",
]
PIECES = [
    *"\n\n\n\r\t :,-#|>&*!?%@`'\"[]{}()\\",
    *("\r\n", "  ", "\n  ", "\n- ", "\n  - ", ": ", " #", "---", "\n---\n", "...", "[[", "]]", "](", " | "),
    *("—", "“", "…", "：", "😀", "測試", "测试", "\u2028", "\x85", "\x0c", "\ufeff", "é", "Use when"),
    *(f"\n{key}: " for key in ("id", "name", "description", "argument-hint", "meta:\n  version", "source")),
    *(f"\n{key}: " for key in ("source_version", "source_hash", "status", "confidence", "impacts", "rules")),
    *("\nsupersedes: ", "\nrelated_standards: ", "Keywords: ", "1.10", "7", "stale", "x.md"),
    *("SPEC-001", "DEC-001", "DEC-009", "spec-9", "MEM-2026-0001", "\n```markdown\n", "\n```\n", "\n# "),
    *("\n## Status\n", "Superseded by ", "\n**Related**: ", "\n**Version**: ", "\n## English\n"),
    *("# implements ", "\ndef f(): ", "// @spec ", "function f() {", "\n<<<<<<< "),
    "<!-- uds-lsp: ignore yaml:invalid -->",
]
# The keys that a fix may set. Every other key must read the same afterwards.
FIXED_KEYS = {"description", "argument-hint", "name", "confidence", "meta", "standard"}
FIXED_KEYS |= {"source", "source_version", "translation_version"}


class Bench:
    """A copy of examples/, in which one file at a time is given a text."""

    def __init__(self, folder):
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        self.root = folder.resolve()
        self.project = Engine().open(Root(str(self.root))).load()
        self.features = Engine().features(self.project)

    def faults(self, name, text):
        """What is wrong with how the engine treats this text."""
        path, log = str(self.root / name), io.StringIO()
        with contextlib.redirect_stderr(log), self.project.draft() as set_text:
            set_text(path, text.removeprefix("\ufeff"))
            doc = self.project.workspace.read(path)
            found = [*self._ranges(doc), *self._fixes(doc, set_text)]
        return [*found, *filter(None, [log.getvalue()])]

    def _ranges(self, doc):
        size, project = len(doc.text), self.project
        spans = [finding.span for finding in findings(project, doc.path, hints=True)]
        for offset in {size * step // 6 for step in range(7)} | {span.start for span in spans[:3]}:
            if 0 <= offset <= size:
                hover, completions = self.features.hover(doc, offset), self.features.complete(doc, offset)
                spans += [hover.span] if hover else []
                if completions and not completions.replace.holds(offset):
                    yield f"a completion at {offset} replaces {completions.replace}"
                self.features.references(doc, offset, True)
                for action in self.features.actions(doc, Span(offset, offset)):
                    with contextlib.suppress(UserError):
                        for file in action.plan() if action.plan else ():
                            file.after.encode()
        spans += [symbol.span for symbol in self.features.symbols(doc)]
        yield from (f"{span} is not in the text" for span in spans if not 0 <= span.start <= span.end <= size)

    def _fixes(self, doc, set_text):
        project, allowed = self.project, {Safety.SAFE, Safety.UNSAFE}
        before = _data(doc)
        mistyped = findings(project, doc.path, {"skill:mistyped-key"})
        respelled = {doc.text[one.span.start : one.span.end].strip("\"'") for one in mistyped}
        for file in fixing.fix_all(project, [doc.path], allowed)[0]:
            set_text(file.path, file.after)
        fixed = project.workspace.read(doc.path)
        for finding in findings(project, doc.path):
            if (
                any(fix.safety in allowed for fix in finding.fixes)
                and not doc.yaml.problems
                and before is not None
            ):
                yield f"{finding.rule} is left after its fix: {fixed.text!r}"
        if fixing.fix_all(project, [doc.path], allowed)[0]:
            yield f"the fixes do not converge: {fixed.text!r}"
        # Past 20 faults the rest of a text is not read, so mending some brings others to light.
        if len(doc.yaml.problems) < min(20, len(fixed.yaml.problems)):
            yield f"a fix broke the YAML: {fixed.text!r}"
        if before and not doc.place.locale.startswith("zh") and ".memory" not in doc.path:
            after = _data(fixed) or {}
            yield from (
                f"a fix changed `{key}`: {fixed.text!r}"
                for key in before.keys() - FIXED_KEYS - respelled
                if after.get(key) != before[key]
            )


def _data(doc):
    """The keys as PyYAML's own parser reads them, or None where they are no mapping."""
    span = doc.yaml_span
    if any(char in doc.text for char in "\x85\u2028\u2029"):  # It follows YAML 1.1, where these end a line.
        return None
    try:
        data = yaml.load(doc.text[span.start : span.end], yaml.BaseLoader) if span else {}
    except (yaml.YAMLError, RecursionError):
        return None
    return data if isinstance(data, dict) else None
