"""Write the table of token formats from a release of gitleaks, with its licence beside it.

python tools/generate_secret_rules.py PATH_OF_A_GITLEAKS_CLONE v8.30.1
"""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parents[1] / "uds_lsp/subjects/memory/entries/credentials"
# These are made for source files. In prose they take words for secrets, and `forms.py` covers the same.
_GENERIC = {"generic-api-key", "curl-auth-header", "curl-auth-user", "private-key"}
_PUBLIC = ("-client-id", "-access-id", "-api-id", "-pub-key", "-pub-api-key", "-public-key")
_ISSUERS = {"aws": "AWS", "new": "New Relic", "defined": "Defined Networking"}  # The descriptions mislead.
_REWRITTEN = {
    # In a sentence, a token also ends at a full stop, a bracket or a Chinese character.
    r"""(?:[\x60'"\s;]|\\[nr]|$)""": "(?![A-Za-z0-9])",
    # This only widens the match to the left, and makes a backtracking engine slow.
    r"[\w.-]{0,50}?": "",
    r"\z": r"\Z",
}


def name_of(rule: dict[str, Any]) -> str:
    """Return a phrase such as "a GitHub token", with the issuer spelled as the description has it."""
    word = rule["id"].partition("-")[0]
    if word == "jwt":
        return "a JSON Web Token"
    spelled = re.search(rf"(?i)\b{' ?'.join(word)}", rule["description"])
    issuer = spelled[0] if spelled else word.title()
    issuer = _ISSUERS.get(word, issuer)
    return f"{'an' if issuer[0] in 'AEIOUaeiou' else 'a'} {issuer} token"


def converted(rule: dict[str, Any]) -> dict[str, Any]:
    pattern = rule["regex"]
    for old, new in _REWRITTEN.items():
        pattern = pattern.replace(old, new)
    allowed = [one for group in rule.get("allowlists", ()) for one in group.get("regexes", ())]
    return {
        "id": rule["id"],
        "name": name_of(rule),
        "keywords": rule["keywords"],
        "pattern": pattern,
        "entropy": rule.get("entropy", 0),
        # The others are whole keys that someone published, which scanners would find in this table.
        "allowed": [one for one in allowed if set(one) & set("[+*")],
    }


def main(clone: str, tag: str) -> None:
    def show(name: str) -> str:
        return subprocess.check_output(["git", "-C", clone, "show", f"{tag}:{name}"], encoding="utf-8")

    rules = [
        json.dumps(converted(rule))
        for rule in tomllib.loads(show("config/gitleaks.toml"))["rules"]
        if "path" not in rule and rule["id"] not in _GENERIC and not rule["id"].endswith(_PUBLIC)
    ]
    head = f'"source": "https://github.com/gitleaks/gitleaks", "version": {json.dumps(tag)}, "licence": "MIT"'
    table = "{" + head + ', "rules": [\n' + ",\n".join(rules) + "\n]}\n"
    (FOLDER / "gitleaks.json").write_text(table, "utf-8", newline="\n")
    (FOLDER / "gitleaks.LICENSE").write_text(show("LICENSE"), "utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
