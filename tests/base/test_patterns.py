"""Patterns that compile on first use, whose faults neither an import nor a type check would show."""

import ast
import copy
import importlib
import pickle
import re
from pathlib import Path

import uds_lsp
from uds_lsp.base.patterns import compiled


def test_it_can_be_copied_and_sent_to_a_worker():
    pattern = compiled("a+", re.IGNORECASE)
    for other in (copy.copy(pattern), copy.deepcopy(pattern), pickle.loads(pickle.dumps(pattern))):
        assert other.fullmatch("aA")


def test_each_one_compiles_and_none_is_taken_for_a_real_pattern():
    top, kind, seen = Path(uds_lsp.__file__).parent, type(compiled("")), 0
    for path in top.rglob("*.py"):
        text = path.read_text("utf-8")
        if "compiled" not in text and "import re\n" not in text:
            continue
        module = importlib.import_module(".".join(path.relative_to(top.parent).with_suffix("").parts))
        waiting = {name: value for name, value in vars(module).items() if isinstance(value, kind)}
        seen += sum(one.groups >= 0 for one in waiting.values())
        for node in ast.walk(ast.parse(text)) if waiting else ():
            parts = []
            if isinstance(node, ast.Call) and re.match(r"re(gex)?\.", ast.unparse(node.func)):
                parts = node.args[:1]
            elif isinstance(node, ast.Compare) and getattr(node.left, "attr", "") == "re":
                parts = node.comparators
            elif isinstance(node, ast.FormattedValue):
                parts = [node.value]
            assert not any(getattr(one, "id", "") in waiting for one in parts), (path, node.lineno)
    assert seen > 100
