"""Where a lesson's harm can happen, as far as its own words tell. A test or a script has no visitors."""

import re

from uds_lsp.index.search.words import folded
from uds_lsp.subjects.code.ties.testing import is_test_code
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.workspace.document import Document

_TESTING = re.compile(r"\b(?:(?<!to )(?:py|vi|unit)?test|mock|stub|fixture|flak[yi]|jest|e2e|ci\b)|测试")
_SCRIPTING = re.compile(r"\b(?:script|cli\b|command|cron|ci\b|shell)|脚本|指令|命令")
_SERVING = re.compile(
    r"\b(?:production|prod|servers?|services?|handlers?|endpoints?|event loop|library code|libraries|50[0-4]"
    r"|logger|logging|latency)\b|生产环境|正式环境|线上|服务|伺服器|事件[循回]|日志"
)
# Attackers, load and rival writers reach a script's data too, but never a test's.
_REAL_DATA = re.compile(
    r"\b(?:secur|vulnerab|attack|inject|xss|csrf|ssrf|untrusted|predictable|concurren|performance|slow|scale"
    r"|n\+1|whole table|validat|malformed|(?:user|bad|invalid)[ -](?:input|text|data|supplied))"
    r"|安全|资安|攻击|注入|并发|性能|效能|校验|验证"
)
_SCRIPT_FOLDER = re.compile(r"(?:^|/)(?:scripts?|bin|cmd|commands|examples?|benchmarks?)/|^tools/")
_SHEBANG_OR_MAIN = re.compile(
    r"""\A#!|^if __name__ == ["']__main__|^if \(require\.main === module|\bprocess\.argv\b""", re.MULTILINE
)
_LISTENS = re.compile(r"\.(?:listen|serve\w*|route|ListenAndServe\w*)\(|\b(?:uvicorn|app)\.run\(")


class Audience:
    """What one file is: a test, a script or a part of the product."""

    def __init__(self, doc: Document) -> None:
        self.is_test = is_test_code(doc.name)
        is_run = _SCRIPT_FOLDER.search(doc.name) or _SHEBANG_OR_MAIN.search(doc.text)
        self._is_script = bool(is_run) and not _LISTENS.search(doc.text)

    def is_spared(self, entry: Entry) -> bool:
        """Say whether a lesson names a harm that cannot happen in a file of this kind."""
        if not self.is_test and not self._is_script:
            return False
        words = folded("\n".join([entry.insight, entry.context, entry.anti_pattern, *entry.tags]))
        if self.is_test:
            harms = entry.category == "performance" or _SERVING.search(words) or _REAL_DATA.search(words)
            return bool(harms) and not _TESTING.search(words)
        return bool(_SERVING.search(words)) and not (_SCRIPTING.search(words) or _REAL_DATA.search(words))
