"""`check` itself: its options, formats, settings, cache and writes."""

import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from tests.harness.raw import patched
from tests.harness.tree import EXECUTABLE

SKILL, ASCII = "skills/a/SKILL.md", "canonical:description-must-be-ascii"
DASH = "---\ndescription: a — b\n---\n"
MIXED = f"== .uds-source-repo\n== {SKILL}\n{DASH}== n.md\n中文 [[SPEC-001]]\n== DEC-001.md\n---\nconfidence: 2\n---\n"


def test_text_shows_the_line_and_sums_up_the_infos(tree):
    output = tree.add(MIXED).run("check", status=1).stdout
    assert f"{SKILL}:2:16: error {ASCII} [safe fix]\n" in output
    assert "     2 | description: a — b\n       |                ^\n" in output
    assert "1 info (1 graph:unresolved-reference)" in output
    assert "n.md" not in output
    assert (
        "     1 | 中文 [[SPEC-001]]\n       |        ^^^^^^^^\n" in tree.run("check", "--show-infos").stdout
    )


def test_json_has_the_documented_shape_with_paths_from_the_current_folder(tree):
    result = tree.add(MIXED + "== .git/HEAD\n").json("check", "--i18n", cwd="skills", status=1)
    assert result["findings"][0].pop("message")
    assert result == {
        "summary": {"errors": 1, "warnings": 0, "infos": 0},
        "findings": [
            {
                "rule": ASCII,
                "severity": "error",
                "file": "a/SKILL.md",
                "line": 2,
                "column": 16,
                "endLine": 2,
                "endColumn": 17,
                "fix": "safe",
            }
        ],
    }


def test_choosing_rules(tree):
    tree.add(MIXED).run("check", "--ignore", ASCII, status=0)
    assert tree.rules("--select", "graph", "--ignore", "graph:confidence-range") == [
        "graph:unresolved-reference"
    ]
    assert tree.rules("--select", f"{ASCII},graph:confidence-range") == ["graph:confidence-range", ASCII]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "--select", "yaml:invalud"], "Did you mean yaml:invalid"),
        (["check", "gone.md"], "does not exist"),
        (["check", "--unsafe-fixes"], "goes with --fix"),
        (["check", "--format", "xml"], "invalid choice"),
        (["chek"], "invalid choice"),
        (["explain", "nothing"], "no rule"),
    ],
)
def test_a_wrong_call_exits_with_2(tree, arguments, message):
    assert message in tree.run(*arguments, status=2).stderr


def test_one_file_gets_the_findings_of_a_whole_run(examples):
    whole = examples.findings()
    for name in {finding["file"] for finding in whole}:
        assert examples.findings(name) == [finding for finding in whole if finding["file"] == name]


def test_a_nested_project_keeps_its_own_ids_and_settings(tree):
    tree.add(
        "== SPEC-001.md\n== inner/.uds/lsp.yaml\n== inner/SPEC-001.md\n== inner/n.md\n[[«SPEC-002»]]\n== SPEC-002.md\n"
    )
    assert tree.expect("graph:unresolved-reference") == tree.findings("inner")


def test_diff_writes_nothing_and_git_can_apply_it(examples):
    examples.write(SKILL, "\ufeff" + DASH)
    examples.commit()
    before = examples.snapshot()
    diff = examples.run("check", "--diff", "--unsafe-fixes", status=1).stdout
    assert examples.snapshot() == before
    subprocess.run(["git", "apply"], input=diff.encode(), cwd=examples.root, check=True)
    assert examples.run("check", "--diff", "--unsafe-fixes", status=0).stdout == ""


def test_users_text_stays_text_in_an_annotation_and_a_terminal(tree):
    tree.write("a,b:%/SKILL.md", "---\ndescription: x\n---\n\x1b[2J [[SPEC-001]]\n")
    [line] = tree.run("check", "--format", "github").stdout.splitlines()
    assert line.startswith(
        "::notice file=a%2Cb%3A%25/SKILL.md,line=4,endLine=4,col=8,endColumn=16,title=graph%3Aunresolved-reference::No"
    )
    assert "\x1b" not in tree.run("check", "--show-infos").stdout


def test_sarif(tree):
    log = json.loads(tree.add(MIXED.replace("n.md", "a b.md")).run("check", "--format", "sarif").stdout)
    [run] = log["runs"]
    assert [result["level"] for result in run["results"]] == ["warning", "note", "error"]
    assert all(
        run["tool"]["driver"]["rules"][one["ruleIndex"]]["id"] == one["ruleId"] for one in run["results"]
    )
    assert run["results"][1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.md"},
        "region": {"startLine": 1, "startColumn": 6, "endLine": 1, "endColumn": 14},
    }


def test_explain(tree):
    assert "**Fix.**" in tree.run("explain", ASCII, status=0).stdout
    assert ASCII in tree.run("explain", status=0).stdout


def test_comments_silence_a_rule_on_their_line_and_the_next_or_in_the_file(tree):
    tree.add(f"""
        == a.md
        <!-- uds-lsp: ignore graph:unresolved-reference -->
        [[SPEC-001]]
        [[«SPEC-001»]] `<!-- uds-lsp: ignore-file graph:unresolved-reference -->`
        <!-- uds-lsp: ignore yaml:invalid --> [[«SPEC-001»]]
        == core/c.md
        ---
        # uds-lsp: ignore {ASCII}
        description: |
          Plans trips.

          Keywords: 旅行
        related: «SPEC-001»
        ---
        <!-- uds-lsp: ignore canonical:l3-language-consistency -->
        ```text
        你好
        ```
        == b.md
        [[SPEC-001]]

        <!-- uds-lsp: ignore-file yaml:invalid, graph:unresolved-reference -->
        == {SKILL}
        ---
        description: a — b # uds-lsp: ignore {ASCII}
        ---
    """).expect("graph:unresolved-reference")


SETTINGS = f"rules:\n  {ASCII}: warn\n  graph:confidence-range: off\nexclude: [n.md]\n"


@pytest.mark.parametrize(
    "settings",
    [
        SETTINGS,
        "\ufeff" + SETTINGS.replace("\n", "\r\n"),
        SETTINGS.replace("rules", "# Ours\n\nRules").replace("warn", "'Warning'").replace("[n.md]", "n.md"),
    ],
)
def test_settings_as_people_write_them(tree, settings):
    tree.add(MIXED).write(".uds/lsp.yaml", settings)
    assert [(one["rule"], one["severity"]) for one in tree.findings()] == [(ASCII, "warn")]


def test_a_bad_setting_is_named_and_the_others_hold(tree):
    tree.add("""
        == .uds/lsp.yaml
        «colour»: red
        rules:
          «yaml:invalud»: warn
          skill:name: «loud»
          graph:unresolved-reference: off
        prefixes:
          RFC: «idea»
        roots: [«nowhere», «/»]
        memory:
          push_level: «9»
          «speed»: 1
        == n.md
        [[SPEC-001]]
    """).expect("settings:invalid")


def test_the_schema_accepts_good_settings_only():
    schema = json.loads((Path(__file__).parents[2] / "docs/lsp.schema.json").read_text("utf-8"))
    validator = jsonschema.Draft202012Validator(schema)
    assert validator.is_valid(
        {"rules": {ASCII: "off"}, "prefixes": {"RFC": "decision"}, "memory": {"push_level": 1}}
    )
    assert not any(
        map(validator.is_valid, [{"rules": {"nothing": "off"}}, {"colour": 1}, {"memory": {"push_level": 9}}])
    )


@pytest.mark.parametrize("others", [0, 40])
def test_the_cache_is_never_stale_and_damage_to_it_changes_nothing(tree, others):
    tree.add(
        "== a.md\n# SPEC-001: A\n== n.md\n[[SPEC-001]]\n" + "".join(f"== {n}.md\n" for n in range(others))
    )
    assert tree.findings() == tree.findings() == []
    before = (tree.root / "a.md").stat()
    tree.write("a.md", "# SPEC-002: A\n")  # The same size and, below, the same time.
    os.utime(tree.root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    expected = tree.findings()
    assert len(expected) == 1
    tree.findings()  # A file is cached only once it is some milliseconds old.
    [cache] = (
        one
        for one in Path(os.environ["XDG_CACHE_HOME"]).rglob("*.msgpack")
        if b"SPEC-002" in one.read_bytes()
    )
    for damage in (cache.read_bytes().replace(b"SPEC-002", b"SPEC-001"), cache.read_bytes()[:40], b""):
        cache.write_bytes(damage)
        assert tree.findings() == expected
    assert tree.json("check", env=os.environ | {"UDS_LSP_CACHE": str(cache)})["findings"] == expected


def test_a_fix_keeps_permissions_and_links(tree):
    tree.write("real/SKILL.md", DASH)
    (tree.root / "real/SKILL.md").chmod(0o640)
    (tree.root / "SKILL.md").symlink_to("real/SKILL.md")
    assert tree.run("check", "--fix", "SKILL.md", status=0).stdout.startswith("Fixed real/SKILL.md:2\n")
    assert ((tree.root / "SKILL.md").is_symlink(), stat.S_IMODE((tree.root / "SKILL.md").stat().st_mode)) == (
        True,
        0o640,
    )
    assert sorted(tree.snapshot().items()) == [
        (name, b"---\ndescription: a - b\n---\n") for name in ("SKILL.md", "real/SKILL.md")
    ]


def test_nothing_outside_the_project_is_read_or_written(tree):
    tree.add(f"""
        == ../outside/SKILL.md
        {DASH.replace(chr(10), chr(10) + " " * 8)}**Version**: 9.0.0
        == locales/ja/a.md
        ---
        source: ../../../outside/SKILL.md
        source_version: 1.0.0
        translation_version: 1.0.0
        ---
    """)
    (tree.root / "skills").symlink_to("../outside")
    (tree.root / "a.md").symlink_to("../outside/SKILL.md")
    assert tree.fix("--unsafe-fixes") == []
    assert "—" in tree.read("../outside/SKILL.md")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (
            "fixing.fix_all = lambda *given, plan=fixing.fix_all: (plan(*given), open('b/SKILL.md', 'a').write('New'))[0]",
            "changed since",
        ),
        ("os.fsync = lambda _: os.write(os.open('/dev/full', os.O_WRONLY), b'x')", "cannot be written"),
    ],
)
def test_a_refused_write_changes_no_file(tree, fault, message):
    tree.add(f"== a/SKILL.md\n{DASH}== b/SKILL.md\n{DASH}")
    command = [*patched(f"import os\nfrom uds_lsp.engine import fixing\n{fault}"), "check", "--fix"]
    done = subprocess.run(command, cwd=tree.root, capture_output=True, text=True)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert [data.decode().replace("New", "") for data in tree.snapshot().values()] == [DASH, DASH]


def test_a_long_run_in_a_terminal_shows_progress(tree):
    for number in range(100):
        tree.write(f"n{number}.md", "")
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [*patched("from uds_lsp.cli import commands\ncommands._QUIET_SECONDS = 0"), "check"]
    subprocess.run(command, cwd=tree.root, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"/100 files" in os.read(ours, 4096)


def test_the_command_line_never_loads_the_protocol_libraries(examples):
    for command in (
        ["check"],
        ["check", "--diff"],
        ["impact", "SPEC-001"],
        ["coverage"],
        ["memory", "query"],
    ):
        done = subprocess.run(
            [EXECUTABLE, *command],
            cwd=examples.root,
            capture_output=True,
            text=True,
            env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        )
        loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "uds_lsp.index.project" in loaded
        assert not loaded & {"pygls", "lsprotocol", "mcp"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8_costs_no_other_file(tree):
    tree.write(os.fsdecode(b"caf\xe9/SKILL.md"), DASH)
    tree.write(SKILL, DASH)
    assert tree.rules() == [ASCII]
    tree.write(".uds/lsp.yaml", "")
    assert tree.rules() == [ASCII]


def test_a_named_folder_is_checked_even_if_git_ignores_it(tree):
    chimera = "---\nname: a\ndescription: 規劃行程\n---\n"
    tree.write(".gitignore", "drafts/\nnode_modules/\n")
    tree.commit()
    for top in ("drafts", "node_modules"):
        tree.write(f"{top}/skills/a/SKILL.md", chimera)
    assert tree.findings() == tree.findings("node_modules") == []
    assert tree.rules("drafts") == tree.rules("drafts/skills/a/SKILL.md") != []


def test_only_a_path_is_taken_for_a_file_named_like_an_option(tree):
    tree.add("== -a.md\n[[SPEC-009]]\n== SPEC-001.md\n")
    assert tree.run("check", "--", "-a.md").stdout == tree.run("check", "-a.md").stdout
    tree.run("memory", "add", "--insight", "-v breaks run.sh", "--category", "pitfall", status=0)
    assert "./-v" not in tree.run("memory", "query", "--json", "--", "-v breaks run.sh").stdout
