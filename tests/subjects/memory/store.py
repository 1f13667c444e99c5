"""Stores for the tests, written and read with PyYAML and json, which the product's editor does not use."""

import json
from datetime import date, timedelta

import yaml

TODAY = date(2026, 6, 15)
FILE = ".memory/pitfall.yaml"
INDEX = ".memory/_index.yaml"
ADD = ("memory", "add", "--category", "pitfall", "--insight")


def ago(days):
    return (TODAY - timedelta(days)).isoformat()


def mem(number):
    return f"MEM-2026-{number:04}"


def entry(number, **fields):
    """Its insight shares no word with another's."""
    insight = f"alpha{number} beta{number} gamma{number}"
    return {
        "id": mem(number),
        "insight": insight,
        "category": "pitfall",
        "confidence": 0.5,
        "created_at": ago(40),
    } | fields


def log(*results, days=30):
    return [{"date": ago(days), "result": result} for result in results]


def dumped(entries):
    return yaml.safe_dump(list(entries), sort_keys=False, allow_unicode=True)


def fill(tree, *entries, name=FILE):
    jsonl = name.endswith(".jsonl")
    tree.write(name, "".join(json.dumps(one) + "\n" for one in entries) if jsonl else dumped(entries))
    return tree


def load(tree, name=FILE):
    """A file's entries, in any shape."""
    text = tree.read(name).removeprefix("\ufeff")
    if name.endswith(".jsonl"):
        return [json.loads(line) for line in text.split("\n") if line.strip()]
    found = []
    for top in filter(None, yaml.safe_load_all(text)):
        if isinstance(top, list):
            found += top
        else:
            found += [top] if "insight" in top else top["entries"] or []
    return found


def files(tree):
    """The project without the store's lock."""
    return {name: data for name, data in tree.snapshot().items() if "/.lock/" not in name}


def found(tree, *options):
    return numbers(tree.json("memory", "query", *options)["entries"])


def surfaced(tree, *options):
    return numbers(lesson["entry"] for lesson in tree.json("memory", "surface", *options)["lessons"])


def numbers(items):
    return [int((item if isinstance(item, str) else item["id"])[-4:]) for item in items]
