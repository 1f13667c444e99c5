"""Write docs/rules.md and the settings' JSON Schema from the code. With --check, fail if they are stale."""

import json
import sys
from pathlib import Path

import msgspec

from uds_lsp.engine.engine import Engine
from uds_lsp.workspace.settings import Settings

SUBJECTS = Engine().subjects
DOCS = Path(__file__).parents[1] / "docs"
INTRO = """# Rules

<!-- Written by tools/generate_docs.py from the rules' docstrings. -->

`uds-lsp explain RULE` prints the same text. [Checking](checking.md) says how to choose, silence and
fix rules, and which files have which role."""


def rules_page() -> str:
    parts = [INTRO]
    for title, rules in SUBJECTS.rules_by_title.items():
        rows = [
            f"| [`{rule.id}`](#{rule.id.replace(':', '')}) | {rule.severity} | {rule.summary} |"
            for rule in rules
        ]
        parts += (f"## {title}", "\n".join(["| Rule | Severity | Reports |", "|---|---|---|", *rows]))
        parts += (f"### {rule.id}\n\n{rule.doc}" for rule in rules)
    return "\n\n".join(parts) + "\n"


def schema() -> str:
    result = msgspec.json.schema(Settings)
    result["$defs"]["Settings"]["properties"]["rules"]["propertyNames"] = {"enum": sorted(SUBJECTS.rules)}
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **result}, indent=2) + "\n"


def main() -> int:
    stale = False
    for path, text in {DOCS / "rules.md": rules_page(), DOCS / "lsp.schema.json": schema()}.items():
        if "--check" not in sys.argv:
            path.write_text(text, "utf-8")
        elif not path.exists() or path.read_text("utf-8") != text:
            print(f"docs/{path.name} is stale. Run: python tools/generate_docs.py")
            stale = True
    return stale


if __name__ == "__main__":
    sys.exit(main())
