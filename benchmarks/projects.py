"""Generated projects of linked documents, named `<ID>.md` so that marksman resolves the same links."""

import random
from dataclasses import dataclass, field
from pathlib import Path

HUB = "SPEC-00001"  # A quarter of all documents link to it.
_WORDS = [
    "the",
    "a",
    "of",
    "to",
    "and",
    "is",
    "in",
    "for",
    "with",
    "on",
    "queue",
    "cache",
    "token",
    "retry",
    "index",
    "client",
    "server",
    "request",
    "order",
    "limit",
    "schema",
    "event",
    "batch",
    "worker",
    "budget",
    "owner",
    "route",
    "session",
    "window",
    "record",
    "store",
    "policy",
    "signal",
]
_CATEGORIES = ("pitfall", "pattern", "workaround", "performance", "tool-usage")


@dataclass
class Generated:
    root: Path
    ids: list[str]
    linked_from: dict[str, set[str]] = field(default_factory=dict)  # By wiki-link.

    def path(self, id: str) -> Path:
        return self.root / ("decisions" if id.startswith("DEC") else "specs") / f"{id}.md"


def generate(root: Path, size: int) -> Generated:
    chance = random.Random(size)
    ids = [f"{'DEC' if number % 5 == 0 else 'SPEC'}-{number:05}" for number in range(1, size + 1)]
    project = Generated(root, ids, {id: set() for id in ids})
    specs = [id for id in ids if id.startswith("SPEC")]
    for folder in ("specs", "decisions", "src", ".git"):
        (root / folder).mkdir(parents=True)
    (root / ".marksman.toml").write_text("")
    for number, id in enumerate(ids):
        links = [other for other in chance.sample(ids[1:], 6) if other != id][:5] + [HUB] * (number % 4 == 3)
        for other in links:
            project.linked_from[other].add(id)
        relation = "impacts" if id.startswith("DEC") else "depends_on"
        keys = f"id: {id}\ntitle: {sentence(chance, 4)}\nstatus: accepted\n"
        keys += f"{relation}: [{', '.join(chance.sample(specs, 2))}]\nrelated: [{chance.choice(ids)}]\n"
        project.path(id).write_text(f"---\n{keys}---\n\n# {id}\n\n{_body(chance, links)}", "utf-8")
    for number in range(size // 20):
        functions = (
            f"# implements {chance.choice(specs)}\ndef f{number}_{n}():\n    pass\n" for n in range(5)
        )
        (root / f"src/m{number}.py").write_text("\n\n".join(functions))
    return project


def add_memories(project: Generated, size: int, in_a_file: int | None = None) -> None:
    """Write a store with one file for each category, or with topics of so many entries."""
    chance = random.Random(size)
    (project.root / ".memory").mkdir()
    for offset, category in enumerate(_CATEGORIES):
        entries = [
            f"- id: MEM-2026-{number:04}\n  category: {category}\n"
            f"  insight: {sentence(chance, 12)} {number}\n"
            f"  confidence: 0.7\n  created_at: 2026-06-01\n  tags: [{chance.choice(_WORDS[10:])}]\n"
            f"  triggers: [call_{number}_twice]\n"
            for number in range(1 + offset, size + 1, len(_CATEGORIES))
        ]
        step = in_a_file or size
        for start in range(0, len(entries), step):
            name = f"{category}-{start}" if in_a_file else category
            (project.root / f".memory/{name}.yaml").write_text("".join(entries[start : start + step]))


def sentence(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_WORDS, k=words)).capitalize()


def _body(chance: random.Random, links: list[str]) -> str:
    """About 4 KB of sections, lists, code and some Chinese, as real documents have."""
    parts = []
    for link in links:
        prose = "\n".join(f"{sentence(chance, 14)}." for _ in range(6))
        points = "\n".join(f"- {sentence(chance, 6)} `{chance.choice(_WORDS)}`" for _ in range(3))
        lead = "參見" if chance.random() < 0.2 else "See"
        parts.append(f"## {sentence(chance, 3)}\n\n{prose}\n{lead} [[{link}]].\n\n{points}\n")
    parts.insert(2, "```python\nfor attempt in range(3):\n    send(request)\n```\n")
    return "\n".join(parts)
