"""Ties that `trace` leaves out where the evidence is for another spec, and their like that it keeps."""

SPECS = """
== specs/001-admin/spec.md
# Administration
- **FR-001**: Admins MUST list and search the users.
- **FR-002**: Admins MUST disable an account.
- **FR-003**: Recorders MUST have a maker.
- **FR-011**: Projects MUST have a description.
- **FR-012**: Projects MUST have a picture.
== specs/006-permissions/spec.md
# Permissions
- **FR-001**: Restricted projects MUST answer guests with 404.
- **FR-002**: Responses MUST hide the owner's email.
- **FR-003**: Tokens MUST expire.
- **FR-111**: Superusers MUST use a hardware key.
== specs/011-no-mail/spec.md
# No mail
- **FR-011-005**: The routes that verify an address MUST go.
"""


def tied(tree):
    """Return the ids of the specs and requirements that each file is tied to."""
    found = {}
    for spec in tree.json("trace")["specs"]:
        for one in (spec, *spec["requirements"]):
            for tie in one["ties"]:
                found.setdefault(tie["path"], []).append(one["id"])
    return found


def test_a_bare_id_goes_to_the_spec_that_names_the_file_unless_its_surroundings_speak_for_another(tree):
    files = {
        "fitting": ("# Search the users (FR-001).", ["001-admin:FR-001"]),
        "silent": ("# FR-003", ["001-admin:FR-003"]),
        "other_words": ("# Guests get 404 on a restricted project (FR-001).", []),
        "other_words_elsewhere": ("# Guests get 404 if restricted (FR-001).\n\n# See FR-003.", []),
        "other_company": ("# FR-003 / FR-111", []),
        "same_paragraph": ("# spec/006, the gate:\r\n# see FR-003.", ["006-permissions:FR-003"]),
        "cited_before": (
            "# spec 006 FR-111\n\n# Hide the email of the owner (FR-002).",
            ["006-permissions:FR-002", "006-permissions:FR-111"],
        ),
        "in_passing": (
            "x = 1\n" * 200 + "# Unlike spec 006.\n\n# Disable the account (FR-002).",
            ["001-admin:FR-002"],
        ),
        "other_series": ("# FR-011-005", []),
        "own_series": ("# spec/011\n\n# FR-011-005", ["011-no-mail:FR-011-005"]),
        "short_range": ("# FR-011-012", ["001-admin:FR-011"]),
    }
    tree.add(SPECS).write("specs/001-admin/plan.md", "".join(f"- `src/{name}.py`\n" for name in files))
    for name, (text, _) in files.items():
        tree.write(f"src/{name}.py", f"{text}\n")
    found = tied(tree)
    assert {name: [id for id in found[f"src/{name}.py"] if ":" in id] for name in files} == {
        name: ids for name, (_, ids) in files.items()
    }


def test_long_notes_logs_and_wide_tests_tie_only_what_belongs_together(tree):
    more = "Then much else was done. " * 25
    tree.add(SPECS).write(
        "specs/001-admin/tasks.md",
        f"- Done: `src/search.py` lists them (FR-001). {more}FR-002 is in `src/ban.py`; we tidied `src/tidy.py`.\n"
        f"- **Makers (FR-003)**: {more}They are in `src/maker.py`. FR-011 waits.\n\n"
        f"- [ ] T1 Describe projects\n  - {more}\n  - Write `src/about.py`\n  - FR-012 waits\n"
        "  - _Requirements: FR-011_\n"
        "- [ ] T2 Call `save_all` (FR-012)\n\n"
        "It builds on `src/engine/`.\n\n`setup.sh` is not run.\n\n"
        "```\nFAILED tests/test_old.py::test_it - assert 0\nsrc/typed.py:3: error: Bad\n```\n",
    )
    for name in ("search", "ban", "tidy", "maker", "about", "typed", "stage", "gate"):
        tree.write(f"src/{name}.py", "def save_all(): ...\n")
    for name in ("setup.sh", *(f"src/engine/part{number}.py" for number in range(6))):
        tree.write(name, "x=1\n")
    tree.write("tests/test_old.py", "def test_it(): ...\n")
    imports = "".join(f"import src.{name}\n" for name in ("search", "ban", "tidy", "maker", "stage", "gate"))
    tree.write("tests/test_gate.py", f"# 006-permissions:FR-111\n{imports}")
    assert tied(tree) == {
        "src/search.py": ["001-admin", "001-admin:FR-001"],
        "src/ban.py": ["001-admin", "001-admin:FR-002"],
        "src/tidy.py": ["001-admin"],
        "src/maker.py": ["001-admin", "001-admin:FR-003"],
        "src/about.py": ["001-admin", "001-admin:FR-011"],
        "src/gate.py": ["006-permissions", "006-permissions:FR-111"],
        "tests/test_gate.py": ["006-permissions", "006-permissions:FR-111"],
    }
