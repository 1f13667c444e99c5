"""Type each example one character at a time, and ask for everything at every step."""

import pytest

from tests.harness.raw import Raw, at
from tests.harness.tree import EXAMPLES

FILES = sorted(path.relative_to(EXAMPLES).as_posix() for path in EXAMPLES.rglob("*") if path.is_file())
# These are long, and have no syntax that the others lack. The last is there once someone has made the report.
LEFT_OUT = ("README", "core/", "locales/zh-TW/core/", "tests/", "uds-lsp-report.html")
FILES = [name for name in FILES if not name.startswith(LEFT_OUT)]


@pytest.mark.parametrize("part", [0, *(pytest.param(part, marks=pytest.mark.slow) for part in range(1, 5))])
def test_every_request_is_answered_without_an_error(examples, part):
    with Raw() as server:
        server.start(examples.root)
        for name in FILES[part::5]:
            uri, text = (examples.root / name).as_uri(), examples.read(name)
            server.open(uri, "")
            for length in range(1, len(text) + 1):
                lines = text[:length].split("\n")
                where = at(uri, len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
                where |= {"range": {"start": where["position"], "end": where["position"]}}
                server.change(uri, text[:length])
                for method in ("completion", "hover", "diagnostic", "codeAction"):
                    context = {"context": {"diagnostics": []}} if method == "codeAction" else {}
                    assert "result" in server.ask(f"textDocument/{method}", where | context), text[:length]
        assert server.log() == ""
