"""Read an entry's values by the schema. A breach is noted, and still read where its meaning is plain."""

import json
import re
from datetime import date
from typing import Any

from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import nearest, shorten
from uds_lsp.subjects.memory.entries.facts import Flaw, Verdict
from uds_lsp.subjects.memory.entries.schema import ENTRY, ID, Field, plain_word
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.yaml.tree import BROKEN, Node, same_key

_DATE = compiled(r"(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?|(\d\d)(\d\d))([Tt ]\d\d?:\d\d.*)?", re.ASCII)
_NUMBER = compiled(r"([-+]?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?) ?(%?)", re.ASCII)
_LOOSE_ID = compiled(r"MEM[-_ ]?(\d{4})[-_ ](\d{1,9})", re.IGNORECASE | re.ASCII)
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SYNONYMS = {"permanent": "evergreen", "temporary": "temporal", "antipattern": "anti-pattern"}
_SHAPES = {"list": "a list", "log": "a list", "map": "a set of keys", "text": "text"}
_NEEDS = {"versioned": "version_bound", "temporal": "expires_at"}


class Reader:
    """Reads the entries of one file. Each method returns a value, or None if it cannot be read."""

    def __init__(self, text: str, *, whole: bool) -> None:
        self.flaws: list[Flaw] = []
        self._text = text
        self._whole = whole  # After a syntax error, a field that seems absent may only be unread.

    def entry(self, node: Node) -> tuple[dict[str, Any], tuple[str, ...]]:
        """Return an entry's values, laid flat, and the fields that could not be read."""
        faulty: list[str] = []
        values = self._fields(node, ENTRY, faulty)
        needed = _NEEDS.get(values.get("type", ""))
        if (
            needed
            and needed not in (*values, *faulty)
            and self._whole
            and (kind := node.get("validity", "type"))
        ):
            self._flaw(kind, f"A {values['type']} entry needs `{needed}`, or it can never be found stale.")
        return values, tuple(faulty)

    def _fields(self, node: Node, fields: dict[str, Field], faulty: list[str]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        present = set()
        merged = node.with_merged_keys()
        for key, value in merged.pairs():
            name = key.value if key.value in fields else same_key(key.value)
            present.add(name)
            if (field := fields.get(name)) is None or (name == "id" and key not in node.items):
                continue
            if value.kind == "alias" and value.target and field.kind == "map":
                value = value.target
            if value.is_empty and (value.kind == "scalar" or not field.required):
                if field.required:
                    self._flaw(key, f"`{name}` is empty. {field.meaning}")
            elif field.kind == "map" and value.kind == "map":
                values |= self._fields(value, field.fields, faulty)
            elif (read := self._value(name, field, value)) is None:
                faulty.append(name)
            else:
                values[name] = read
        if self._whole:
            entry = fields is ENTRY
            for name, field in fields.items():
                if field.required and name not in present:
                    message = f"This {'entry' if entry else 'feedback'} has no `{name}`. {field.meaning}"
                    self.flaws.append(Flaw(head_of(node), message, missing=name if entry else ""))
        return values

    def _value(self, name: str, field: Field, node: Node) -> object:
        if node.kind == "alias" or (node.style == BROKEN and field.kind != "text"):
            return None
        if field.kind == "list" and node.kind != "map":
            return self._list(name, node)
        if field.kind == "log" and node.kind == "list":
            return self._log(field, node)
        if node.kind != "scalar" or field.kind in ("map", "log"):
            keys = f", with {', '.join(field.fields)}" if field.fields else ""
            hint = " Put it in quotes." if field.kind == "text" and node.style else ""
            self._flaw(node, f"`{name}` must be {_SHAPES.get(field.kind, 'one value')}{keys}.{hint}")
            return None
        if field.kind == "choice":
            return self._choice(name, node, field.choices)
        if field.kind in ("fraction", "count"):
            return self._number(name, node, whole=field.kind == "count")
        if field.kind == "text":  # The first of several lines may be indented deeper than the others.
            return node.value.lstrip("\n").rstrip() if "\n" in node.text else node.text
        return {"id": self._id, "date": self._date, "flag": self._flag}[field.kind](name, node)

    def _id(self, name: str, node: Node) -> str:
        if not ID.fullmatch(node.text):
            loose = _LOOSE_ID.fullmatch(node.text)
            better = _like(node, f"MEM-{loose[1]}-{int(loose[2]):04}") if loose else ""
            self._flaw(node, f"`{name}` must have the form MEM-YYYY-NNNN, such as MEM-2026-0001.", better)
        return node.text

    def _choice(self, name: str, node: Node, choices: dict[str, str]) -> str | None:
        if node.text in choices:
            return node.text
        word = plain_word(node.text)
        word = _SYNONYMS.get(word, word)
        near = [word] if word in choices else nearest(word, choices, 1, 70)
        advice = f"Write `{near[0]}`." if near else f"Use one of {', '.join(choices)}."
        better = _like(node, near[0]) if near else ""
        self._flaw(node, f"`{shorten(node.text)}` is not a {name}. {advice}", better, certain=word in choices)
        return word if word in choices else None

    def _number(self, name: str, node: Node, *, whole: bool) -> float | int | None:
        found = _NUMBER.fullmatch(node.text)
        number = float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else -1.0
        wanted = f"`{name}` must be {'a whole number from 0 up' if whole else 'a number from 0.0 to 1.0'}"
        if whole and not (node.text.isdigit() and found):
            self._flaw(node, f"{wanted}.")
            return None
        if not whole and not (found and 0 <= number <= 1):
            meant = number / 100 if 10 < number <= 100 else min(1.0, max(0.0, number))
            self._flaw(node, f"{wanted}.", str(round(meant, 4)) if found else "")
            return None
        value = int(number) if whole else round(number, 6)
        if node.style or "," in node.text or "%" in node.text:
            self._flaw(node, f"{wanted}, written plainly: {value}.", str(value), certain=True)
        return value

    def _flag(self, name: str, node: Node) -> bool | None:
        flag = _FLAGS.get(node.text.lower())
        if flag is None or node.style:
            better = "" if flag is None else str(flag).lower()
            self._flaw(node, f"`{name}` must be true or false, without quotes.", better, certain=True)
        return flag

    def _date(self, name: str, node: Node) -> str | None:
        day = read_date(node.text)
        if day is None or not node.text.startswith(day):
            message = f"`{name}` must be a day of the calendar, written YYYY-MM-DD."
            self._flaw(node, message, _like(node, day) if day else "", certain=":" not in node.text)
        return day

    def _list(self, name: str, node: Node) -> tuple[str, ...]:
        if node.kind == "scalar":
            parts = [node.text] if name == "triggers" else re.split(r"[,，、]", node.text)
            items = tuple(filter(None, map(str.strip, parts)))
            better = json.dumps(items, ensure_ascii=False) if node.text.isprintable() else ""
            self._flaw(node, f"`{name}` must be a list.", better if node.style in ("", '"', "'") else "")
            return items
        for item in node.items:
            if item.kind in ("map", "list"):
                self._flaw(item, f"Each item of `{name}` must be text. Put this one in quotes.")
        return tuple(text for item in node.items if (text := item.text))

    def _log(self, field: Field, node: Node) -> tuple[Verdict, ...]:
        for item in node.items:
            if item.kind not in ("map", "alias") and item.style != BROKEN:
                self._flaw(item, "Each feedback must have a `date` and a `result`.")
        return tuple(
            Verdict(**self._fields(one, field.fields, [])) for one in node.items if one.kind == "map"
        )

    def _flaw(self, node: Node, message: str, better: str = "", *, certain: bool = False) -> None:
        written = self._text[node.start : node.end].rstrip()
        # Replacing a value would drop its anchor or tag, or the comment in a block's header.
        better = "" if written[:1] in "&!|>" else better
        self.flaws.append(Flaw(Span(node.start, node.start + len(written)), message, better, certain))


def head_of(node: Node) -> Span:
    """Return where to report on a map as a whole: its first key."""
    return node.items[0].span if node.items else node.span


def read_date(text: str) -> str | None:
    """Return a date as YYYY-MM-DD if its year comes first. Otherwise day and month cannot be told apart."""
    found = _DATE.fullmatch(text)
    try:
        return found and date(*(int(part) for part in found.groups()[:5] if part)).isoformat()
    except ValueError:
        return None


def _like(node: Node, word: str) -> str:
    return f"{node.style}{word}{node.style}"
