"""The project that every editor opens. Chinese text and emoji come before each place that matters,
so that a column counted in the wrong unit misses it."""

SKILL = "skills/tea/SKILL.md"
STANDARD = "ai/standards/water.ai.yaml"
BARE_VARIANT = "locales/zh-TW/skills/tea/SKILL.md"
DRIFTED_VARIANT = "locales/ja/skills/tea/SKILL.md"
SPEC = "docs/specs/SPEC-001-brewing.md"
DECISION = "docs/decisions/DEC-001-kettle.md"
DRAFT = "docs/decisions/DEC-002-cups.md"
CODE = "src/brew.py"

_FILES = f"""
== {SKILL}
---
name: tea
version: 1.0.0
description: Brews tea.
---

# Brew tea

Steep for three minutes.
== {BARE_VARIANT}
---
name: tea
description: 泡一壺好茶 🍵
---

# 泡茶 🍵

**版本**: 2.0.0
== {DRIFTED_VARIANT}
---
name: tea
source: ../../../../skills/tea/SKILL.md
source_version: 1.0.0
translation_version: 1.0.0
description: お茶をいれる。
---

# お茶をいれる
== skills/pour/SKILL.md
---
name: pour
description: Pours tea — slowly…
---

# Pour
== {STANDARD}
id: water
meta: {{note: "水溫水質 🍵🍵", version: "1.0.0", description: "Water 軟水"}}
== {SPEC}
---
{{title: "沖泡 🍵🍵 Brewing", id: SPEC-001, status: approved}}
---

# Brewing
== {DECISION}
---
id: DEC-001
title: Kettle
status: accepted
---

# Kettle

水壺的大小決定一切 🍵🍵🍵🍵 [[SPEC-001]] 與 [[SPEC-404]]
== {DRAFT}
---
id: DEC-002
impacts: ["茶杯茶碗 🍵🍵", ]
---

# Cups
== {CODE}
# 沖泡三分鐘 🍵🍵 implements SPEC-001
def brew():
    return 3
"""
# What relies on the decision, and the file that superseding it creates.
RELYING_SPEC = "docs/specs/SPEC-002-boiling.md"
RELYING_CODE = "src/boil.py"
SUCCESSOR = "docs/decisions/DEC-003-kettle.md"
DEPENDANTS = f"""
== {RELYING_SPEC}
---
id: SPEC-002
depends_on: ["DEC-001"]
---
== {RELYING_CODE}
# 煮水 🍵🍵 see DEC-001
"""
MEMORY = """
== .memory/pitfall.yaml
- id: MEM-2026-0001
  insight: 綠茶泡三分鐘會苦
  category: pitfall
  confidence: 0.8
  created_at: "2026-01-12"
  tags: [tea]
  triggers: ["return 3"]
  every_use: true
"""

# For the translator's desk. The sections that stay as they are make both files longer than a screen.
GUIDE, GUIDE_JA = "core/guide.md", "locales/ja/core/guide.md"
_STEPS = "".join(f"## Step {number}\n\nPour cup {number}.\n\nWait.\n\n" for number in range(1, 21))
_STEPS_JA = "".join(f"## 手順 {number}\n\n{number} 杯目を注ぐ。\n\n待つ。\n\n" for number in range(1, 21))
_GUIDE = f"# Guide\n\n## Water\n\n🍵𠮷 Heat it to ninety degrees.\n\n{_STEPS}"
_GUIDE_JA = (
    f"---\nsource_version: 1.0.0\nstatus: stale\n---\n# 手引き\n\n## 水\n\n九十度にする。\n\n{_STEPS_JA}"
)


def write_guide(tree):
    """Since it was translated, the guide has changed a word near its top and gained a section at its end."""
    tree.write(GUIDE, _GUIDE.replace("\n", "\r\n"))
    tree.write(GUIDE_JA, _GUIDE_JA.replace("\n", "\r\n"))
    tree.commit("2026-03-01")
    tree.write(GUIDE, (_GUIDE.replace("ninety", "eighty") + "## Serve\n\n- Smile.\n").replace("\n", "\r\n"))
    tree.commit("2026-04-01")


def write(tree):
    """The canonical skill moves on after its Japanese translation, and git remembers both texts."""
    tree.add(_FILES).commit("2026-01-10")
    tree.write(SKILL, tree.read(SKILL).replace("1.0.0", "2.0.0").replace("three", "four"))
    tree.commit("2026-02-20")
    return tree
