"""Where a lesson's harm can happen, as far as its own words tell. A test or a script has no visitors."""

import re

from uds_lsp.base.lazy import cached_property
from uds_lsp.index.search.words import folded
from uds_lsp.subjects.code.ties.testing import is_test_code
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.workspace.document import Document

_TESTING = re.compile(r"\b(?:(?<!to )(?:py|vi|unit)?test|mock|stub|fixture|flak[yi]|jest|e2e|ci\b)|测试")
_ONLY_OF_TESTS = re.compile(r"\b(?:makes?|in) (?:\w+ )?tests\b|^tests\b|\bflaky tests?\b|测试[中里]")
_SCRIPTING = re.compile(r"\b(?:script|cli\b|command|cron|ci\b|shell)|脚本|指令|命令")
_SERVING = re.compile(
    r"\b(?:production|prod|servers?|services?|handlers?|endpoints?|event loop|library code|libraries|50[0-4]"
    r"|logger|logging|latency)\b|生产环境|正式环境|线上|服务|伺服器|事件[循回]|日志"
)
# Attackers, load and rival writers reach a script's data too.
_REAL_DATA = re.compile(
    r"\b(?:secur|vulnerab|attack|inject|xss|csrf|ssrf|untrusted|predictable|concurren|performance|slow|scale"
    r"|n\+1|whole table|validat|malformed|(?:user|bad|invalid)[ -](?:input|text|data|supplied))"
    r"|安全|资安|攻击|注入|并发|性能|效能|校验|验证"
)
_SCRIPT_FOLDER = re.compile(r"(?:^|/)(?:scripts?|bin|cmd|commands|examples?|benchmarks?)/|^tools/")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?[_-]\w+|\w+[_-]tests?|e2e|cypress)/")
_MAIN = re.compile(r"""\nif (?:__name__ == ["']__main__|\(require\.main === module)""")
_OF_COMPONENTS = re.compile(
    r"\b(?:in|inside) (?:an? )?(?:\w+ )?components?\b|\bunmount"
    r"|\bhydrat|\b(?:during|every|each) render|\breact state|[组元]件[中里内]|卸载"
)
_VIEWS = re.compile(
    r"""["']@?(?:p?react|vue|svelte|angular|lit)\b|Component\b|HTMLElement|use(?:Effect|State)"""
)
_LISTENS = re.compile(r"\.(?:listen|serve\w*|route|ListenAndServe\w*)\(|\b(?:uvicorn|app)\.run\(")


class Audience:
    """What one file is: a test, a script or a part of the product."""

    def __init__(self, doc: Document) -> None:
        self._doc = doc
        self.is_test = is_test_code(doc.name) or bool(_TEST_FOLDER.search(doc.name))

    @cached_property
    def _is_script(self) -> bool:
        doc = self._doc
        is_run = _SCRIPT_FOLDER.search(doc.name) or doc.text.startswith("#!") or _MAIN.search(f"\n{doc.text}")
        return bool(is_run or "process.argv" in doc.text) and not _LISTENS.search(doc.text)

    @cached_property
    def _has_components(self) -> bool:
        name = self._doc.name
        return not name.endswith((".js", ".ts", ".mjs", ".cjs")) or bool(_VIEWS.search(self._doc.text))

    def is_spared(self, entry: Entry) -> bool:
        """Say whether a lesson names a harm that cannot happen in a file of this kind."""
        words, insight = (
            folded("\n".join([entry.insight, entry.context, entry.anti_pattern, *entry.tags])),
            folded(entry.insight),
        )
        if _OF_COMPONENTS.search(insight) and not self._has_components:
            return True
        if self.is_test:
            return not _TESTING.search(words)
        if _ONLY_OF_TESTS.search(insight):
            return True
        only_serving = _SERVING.search(words) and not (_SCRIPTING.search(words) or _REAL_DATA.search(words))
        return bool(only_serving) and self._is_script
