"""A trace as text for a terminal, as Markdown, and as the few words of a lens."""

from collections.abc import Iterator

from msgspec import Struct

from uds_lsp.base.wording import count, shorten
from uds_lsp.subjects.code.tracing.trace import Trace, Traced
from uds_lsp.syntax.markdown import escape

_NAMED = 4  # The definitions of one file.


class ListedFile(Struct, frozen=True):
    path: str
    definitions: str
    evidence: str
    is_code: bool
    is_test: bool  # A file with its tests inside it is both.


def in_brief(one: Traced) -> str:
    files = len({name.partition(":")[0] for name in one.code})
    parts = [
        f"code in {count(files, 'file')}" if files else "no code",
        f"tests in {count(len(one.tests), 'file')}" if one.tests else "no tests",
    ]
    return " · ".join(parts + [f"changed after {count(len(one.stale), 'file')}"] * bool(one.stale))


def as_text(trace: Trace) -> str:
    lines = []
    for spec in trace.specs:
        lines.append(f"{spec.id}  {shorten(spec.title)}".rstrip() + _gaps(spec))
        in_requirements = {stale.path for one in spec.requirements for stale in one.stale}
        lines += _details(spec, "  ", in_requirements)
        for one in spec.requirements:
            lines.append(
                f"  {one.id.removeprefix(spec.id + ':')}  {shorten(one.title)}".rstrip() + _gaps(one)
            )
            lines += _details(one, "    ", set())
    return "\n".join([*lines, *[""] * bool(lines), *closing(trace)]) + "\n"


def _gaps(one: Traced) -> str:
    return f"  ({', '.join(f'no {gap}' for gap in one.gaps)})" if one.gaps else ""


def tied_files(one: Traced) -> Iterator[ListedFile]:
    """Yield the files of a spec or a requirement, the code before the tests."""
    for file in sorted(one.ties or (), key=lambda file: file.path in one.tests):
        names = [name.removeprefix(file.path + ":") for name in one.code if name.startswith(file.path + ":")]
        first = file.evidence[0]
        place = f"line {first.line}" if first.path == file.path else first.place
        listed = ", ".join(names[:_NAMED]) + ", …" * (len(names) > _NAMED)
        is_code = bool(names) or file.path in one.code
        yield ListedFile(file.path, listed, f"{first.wording}, {place}", is_code, file.path in one.tests)


def _details(one: Traced, lead: str, said_below: set[str]) -> Iterator[str]:
    for file in tied_files(one):
        listed = f" ({file.definitions})" if file.definitions else ""
        yield f"{lead}{'test' if file.is_test else 'code'}   {file.path}{listed}  [{file.evidence}]"
    for stale in (stale for stale in one.stale if stale.path not in said_below):
        when = f"the text changed on {stale.spec_changed} ({stale.commit}), this file on {stale.code_changed}"
        yield f"{lead}stale  {stale.path}  [{when}]"


def as_markdown(trace: Trace) -> str:
    rows = ["| Spec or requirement | Code | Tests | Text changed after |", "|---|---|---|---|"]
    for spec in trace.specs:
        rows.append(_row(spec, f"**{escape(spec.id)}**"))
        rows += (_row(one, escape(one.id)) for one in spec.requirements)
    return "\n\n".join(["### Trace", *map(escape, closing(trace)), "\n".join(rows)]) + "\n"


def _row(one: Traced, name: str) -> str:
    files = dict.fromkeys(name.partition(":")[0] for name in one.code)
    code, tests = ("<br>".join(map(escape, paths)) or "none" for paths in (files, one.tests))
    stale = "<br>".join(escape(stale.path) for stale in one.stale)
    return f"| {name} {escape(shorten(one.title))} | {code} | {tests} | {stale} |"


def closing(trace: Trace) -> list[str]:
    summary, stale = trace.summary, sum(len(spec.stale) for spec in trace.specs)
    requirements = sum(len(spec.requirements) for spec in trace.specs)
    line = (
        f"{count(len(trace.specs), 'spec')} with {count(requirements, 'requirement')}. "
        f"Of {summary.items:,} to cover, {summary.with_code:,} with code "
        f"and {summary.with_tests:,} with tests ({summary.percent:g}%)."
        + f" {count(stale, 'stale tie')}."
        * bool(stale)
    )
    return [*[line] * bool(trace.specs), *(trace.notes or ())]
