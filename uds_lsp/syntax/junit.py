"""The test cases of a JUnit XML report. There is no one schema, so every attribute is optional."""

from collections.abc import Iterator
from typing import Literal
from xml.etree import ElementTree

from msgspec import Struct

from uds_lsp.base.errors import UserError

Result = Literal["passed", "failed", "skipped"]


class Case(Struct, frozen=True):
    name: str
    class_name: str
    suites: tuple[str, ...]  # The names of the suites around it, the outermost first.
    file: str
    result: Result


def read_cases(data: bytes) -> list[Case] | None:
    """Return the cases of a report, or None for other XML. Raise a UserError for what is no XML."""
    try:
        top = ElementTree.fromstring(data.lstrip() if data[:1].isspace() else data)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UserError(f"It is not XML: {error}.") from error
    return list(_cases(top)) if _tag(top) in ("testsuites", "testsuite") else None


def _cases(top: ElementTree.Element) -> Iterator[Case]:
    pending: list[tuple[ElementTree.Element, tuple[str, ...], str]] = [(top, (), "")]
    while pending:
        element, suites, file = pending.pop()
        name, file = element.get("name", ""), element.get("file") or element.get("filepath") or file
        if _tag(element) == "testcase":
            yield Case(name, element.get("classname", ""), suites, file, _result(element))
        elif _tag(element) in ("testsuites", "testsuite"):
            inner = (*suites[-20:], name) if _tag(element) == "testsuite" else suites
            pending += ((child, inner, file) for child in reversed(element))


def _result(case: ElementTree.Element) -> Result:
    """Return how a case ended. One that passed when it was run again has only `flakyFailure`, and passes."""
    tags = set(map(_tag, case))
    if "failure" in tags or "error" in tags:
        return "failed"
    return "skipped" if "skipped" in tags or case.get("status") in ("notrun", "disabled") else "passed"


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]
