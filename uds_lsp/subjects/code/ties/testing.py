"""Tell tests from the code that they test, by each language's conventions."""

import re

from uds_lsp.base.patterns import compiled

_TEST_FOLDER = compiled(
    r"(?i:(?:^|/)(?:tests?|__tests__|__mocks__|e2e|testdata|(?:unit|integration)[-_]?tests?)/)"
)
_TEST_NAME = compiled(
    r"(?:test_(?P<after>.+)|(?P<before>.+?)(?:[._-]test|(?:\.|e2e-)spec|\.e2e|\.cy|_tests))\.\w+"
    r"|(?P<described>.+)_spec\.(?:rb|lua|exs)|tests\.(?:py|rs)"
    r"|(?:(?P<cased>\w+?)(?:Tests?|(?<=[a-z])IT)|Test(?P<cased_after>[A-Z]\w*))\.(?:java|kt|cs|swift|php|scala|groovy)"
    r"|.+\.feature"
)
_SUPPORT = compiled(r"(?:^|/)(?:fixtures?|__fixtures__|__mocks__|testdata|helpers?|support)/")


def is_test_code(name: str) -> bool:
    """Say whether a source file, named from the project's root, holds tests or only serves them."""
    return is_test(name) or name.endswith("conftest.py") or _TEST_FOLDER.search(name) is not None


def is_test(name: str) -> bool:
    """Say whether a source file, named from the project's root, is one that a test runner runs."""
    folder, _, last = name.rpartition("/")
    if _TEST_NAME.fullmatch(last):
        return True
    # Cargo, Jest and Mocha run whatever is in their folder.
    runs_all = folder.endswith("tests") if last.endswith(".rs") else "__tests__" in folder
    is_script = folder.rpartition("/")[2] == "test" and last.endswith((".js", ".mjs", ".cjs", ".ts"))
    is_script |= bool(re.search(r"^tests?[.-]|-spec\.", last) and _TEST_FOLDER.search(name))
    return (runs_all or is_script) and not _SUPPORT.search(name) and not re.match("setup|helper|util", last)


def is_inline_test(path: str, definition: str) -> bool:
    """Say whether a definition is a test inside a file of other code, as Rust keeps them."""
    return path.endswith(".rs") and definition.startswith(("tests.", "test.", "test_"))


def is_named_after(test: str, code: str) -> bool:
    """Say whether a test file has the name of a source file, as `hasher.test.js` has of `hasher.js`."""
    return tested_name(test) == bare_name(code)


def tested_name(test: str) -> str:
    """Return the `bare_name` of the files that a test is named after."""
    found = _TEST_NAME.fullmatch(last := test.rpartition("/")[2])
    return bare_name(found[found.lastgroup] if found and found.lastgroup else last)


def bare_name(path: str) -> str:
    """Return a file's name without its endings, its letter case and the marks between its words."""
    return path.rpartition("/")[2].partition(".")[0].lower().replace("-", "").replace("_", "")
