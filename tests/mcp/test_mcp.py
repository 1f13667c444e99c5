"""`uds-lsp mcp`, through the SDK's own client."""

import json
import subprocess

import pytest
from mcp import MCPError

from tests.harness.raw import patched
from tests.harness.services import CHAIN, assistant, eventually
from tests.subjects.memory.store import FILE, entry, fill, load, mem, numbers


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_record_find_give_feedback_and_follow_the_chain(tree, mode):
    async with assistant(tree.add(CHAIN), mode=mode) as call:
        recorded = await call(
            "memory_record", insight="分叉前先關閉連線池", category="pitfall", tags=["db"], context=None
        )
        assert recorded["id"] == mem(1)
        assert numbers((await call("memory_query", text="連線池"))["entries"]) == [1]
        assert (await call("memory_feedback", id=mem(1), result="valid", note="Helped"))["after"] == 0.55
        chain = await call("impact_analysis", nodeId="login")
    assert [(one["id"], one["edge"]) for one in chain["nodes"]] == [
        ("SPEC-001", "IMPLEMENTS"),
        ("DEC-001", "IMPACTS"),
    ]
    assert chain == tree.json("impact", "login") | {"mode": "service"}
    assert (load(tree)[0]["feedback"][0]["note"], tree.findings()) == ("Helped", [])


async def test_tools_say_whether_they_write_and_prompts_ask_for_judgement(tree):
    async with assistant(tree) as call:
        tools = (await call.client.list_tools()).tools
        assert all(tool.description for tool in tools)
        listed = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]
        assert len(json.dumps(listed)) < 15_000
        assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == {
            "graph_feedback",
            *(f"memory_{name}" for name in ("record", "edit", "surface", "feedback", "merge", "retire")),
            *(f"translation_{name}" for name in ("write", "done", "create")),
        }
        assert {tool.name for tool in tools if tool.annotations.destructive_hint} == {
            "graph_feedback",
            "memory_edit",
            "memory_feedback",
            "memory_merge",
            "memory_retire",
            "translation_write",
            "translation_done",
        }
        prompts = [
            await call.client.get_prompt(one.name) for one in (await call.client.list_prompts()).prompts
        ]
        assert len(prompts) == 2
        guidance = call.client.instructions + "".join(one.messages[0].content.text for one in prompts)
        named = {
            word.strip(".,") for word in guidance.split() if word.startswith(("memory_", "check_", "impact_"))
        }
        assert {"memory_record", "memory_surface"} <= named <= {tool.name for tool in tools}
        with pytest.raises(MCPError, match="Did you mean memory_query"):
            await call.client.call_tool("memory_qery", {})


async def test_groups_of_tools_and_one_name_for_one_argument(tree):
    assert "The groups are check, graph" in tree.run("mcp", "--tools", "graph,memo", status=2).stderr
    async with assistant(tree.add(CHAIN), arguments=["--tools", "check,graph"]) as call:
        tools = {one.name: one.input_schema["properties"] for one in (await call.client.list_tools()).tools}
        taking_a_target = {name for name in tools if "nodeId" in tools[name]}
        assert taking_a_target == {"lookup_artifact", "impact_analysis", "graph_feedback"}
        assert tools.keys() - taking_a_target == {"check_files", "search_artifacts", "trace_specs"}
        assert "memory_" not in call.client.instructions
        assert (await call("impact_analysis", nodeId="login", maxHops=1))["affected"][0] == "SPEC-001"
        assert "`maxHops` must be" in await call.refused("impact_analysis", nodeId="login", maxHops=0)
        assert "They are: nodeId, signal." in await call.refused("graph_feedback", id="SPEC-001")


async def test_the_reading_tools_write_nothing(examples):
    before = examples.snapshot()
    async with assistant(examples) as call:
        checked, expected = await call("check_files", limit=200), examples.json("check")
        assert checked["summary"] == expected["summary"]
        assert [{key: one[key] for key in one if key != "fixes"} for one in checked["findings"]] == expected[
            "findings"
        ]
        assert (await call("check_files", offset=1, limit=1))["findings"] == checked["findings"][1:2]
        spec = await call("lookup_artifact", nodeId="spec-1")
        assert (spec["path"], "src/search.py" in spec["mentioned_in"]) == (
            "docs/specs/SPEC-001-route-search.md",
            True,
        )
        near = examples.json("impact", "SPEC-001", "--max-hops", "1")["nodes"]
        near = [node for node in near if node["evidence"][0]["kind"] != "test-call"]  # A tie, and no edge.
        assert [node.pop("evidence")[0]["line"] > 0 for node in near] == [True] * len(near)
        assert sorted(spec["edges"], key=str) == sorted(near, key=str)
        assert (await call("search_artifacts", text=spec["title"]))["artifacts"][0]["id"] == "SPEC-001"
        everything = await call("translation_coverage", states=["current", "drifted", "missing"])
        assert everything == examples.json("coverage")
        gaps = await call("translation_coverage", locale="JA")
        assert {
            (tag, one["state"] == "current") for row in gaps["files"] for tag, one in row["variants"].items()
        } == {("ja", False)}
        assert (await call("memory_review"))["entries"] == 3
        assert examples.snapshot() == before

        accepted = examples.json("check", "--write-baseline")["summary"]
        assert await call("check_files") == {"summary": accepted, "total": 0, "findings": []}
        examples.commit()
        examples.write("skills/new/SKILL.md", "---\nname: new\ndescription: Use when: asked\n---\n")
        before = examples.snapshot()
        (new,) = (await call("check_files", since="HEAD", no_baseline=True))["findings"]
        assert (new["file"], new["new"]) == ("skills/new/SKILL.md", True)
    assert examples.snapshot() == before


async def test_a_file_just_written_is_checked_and_its_diff_applies(tree):
    tree.write(".gitignore", "drafts/\n")
    tree.commit()
    async with assistant(tree) as call:
        assert (await call("check_files"))["total"] == 0
        for name in ("skills/a/SKILL.md", "drafts/skills/a/SKILL.md"):
            tree.write(name, "---\nname: a\ndescription: Plans trips. Use when: asked\n---\n")
            (finding,) = (await call("check_files", paths=[name]))["findings"]
            assert (await call("check_files", paths=[name.partition("/")[0]]))["findings"] == [finding]
            (fix,) = finding["fixes"]
            assert (finding["rule"], fix["safety"]) == ("yaml:invalid", "safe")
            subprocess.run(["git", "apply"], input=fix["diff"].encode(), cwd=tree.root, check=True)
            assert (await call("check_files", paths=[name]))["total"] == 0


async def test_drift_comes_with_the_canonical_files_change(tree):
    canonical, variant = "skills/a/SKILL.md", "locales/ja/skills/a/SKILL.md"
    tree.write(canonical, "---\nname: a\nversion: 1.0.0\n---\nOld\n")
    tree.write(
        variant,
        f"---\nsource: ../../../../{canonical}\nsource_version: 1.0.0\ntranslation_version: 1.0.0\n---\n",
    )
    async with assistant(tree) as call:
        without_git = await call("translation_drift", path=variant)
        assert (without_git["drifted"], without_git["diff"]) == (False, [])
        tree.commit()
        tree.write(canonical, "---\nname: a\nversion: 2.0.0\n---\nNew\n")
        drift = await call("translation_drift", path=variant)
        assert (drift["drifted"], drift["canonical"], drift["diff"][-2:]) == (
            True,
            canonical,
            ["-Old", "+New"],
        )
        assert "not a translation" in await call.refused("translation_drift", path=canonical)


async def test_graph_feedback_and_changes_on_disk(tree):
    async with assistant(tree.add(CHAIN)) as call:
        assert (await call("graph_feedback", nodeId="SPEC-001", signal="test_fail"))["after"] == 0.75
        tree.write("specs/SPEC-001.md", tree.read("specs/SPEC-001.md").replace("0.75", "0.5"))
        assert (await call("graph_feedback", nodeId="SPEC-001", signal="test_pass"))["after"] == 0.6

        async def found():
            return len((await call("search_artifacts", text="SPEC"))["artifacts"])

        tree.write("more/SPEC-002.md", "# Two\n")
        await eventually(found, 2)


async def test_surfacing_counts_rests_groups_and_quietens(tree):
    fill(tree.add(CHAIN), *(entry(number, triggers=["os.fork"], tags=["fork"]) for number in range(1, 11)))

    def shown(result):
        return numbers(lesson["entry"] for lesson in result["lessons"])

    async with assistant(tree) as call:
        first = await call("memory_surface", paths=["app.py"])
        assert (first["level"], first["total"], shown(first)) == (2, 10, [10, 9, 8])
        assert [(one["category"], one["count"], one["tags"]) for one in first["overflow"]] == [
            ("pitfall", 7, ["fork"])
        ]
        assert not any("stats" in one for one in load(tree))
        assert shown(await call("memory_surface", task="Explain alpha1, beta1 and gamma1 to me")) == [1]
        await call("memory_quiet")
        assert (await call("memory_surface", paths=["app.py"]))["total"] == 0
        await call("memory_quiet", quiet=False)
        for id in (8, 9, 10):
            await call("memory_feedback", id=mem(id), result="invalid")
        summary = await call("memory_surface", task="os.fork hangs")
        assert (summary["level"], summary["total"], shown(summary)) == (1, 6, [])
        assert numbers(one for one in load(tree) if "stats" in one) == [1, 8, 9, 10]
        assert sorted(numbers(summary["resting"])) == [1]
        assert shown(await call("memory_surface", task="os.fork hangs", level=3)) == [7, 6, 5, 4, 3]


async def test_merge_retire_and_a_store_that_others_write(tree):
    fill(tree, entry(1), entry(2)).commit()
    fill(tree, entry(7), name=f"web/{FILE}")
    async with assistant(tree) as call:
        assert (await call("memory_merge", keep=mem(1), merge=mem(2)))["merged_into"]["id"] == mem(1)
        fill(tree, *load(tree), entry(3))
        assert (await call("memory_record", insight="New", category="pitfall"))["id"] == mem(4)
        assert (await call("memory_record", insight="New", category="pitfall", near="web"))["id"] == mem(8)
        assert (await call("memory_retire", id=mem(3)))["path"] == ".memory/archive/pitfall.yaml"
    assert numbers(load(tree)) == [1, 4]


async def test_bad_arguments_and_paths_outside_are_refused(tree):
    outside = tree.root.parent / "SPEC-777.md"
    outside.write_text("# Outside\n")
    (tree.add(CHAIN).root / "link.md").symlink_to(outside)
    async with assistant(tree) as call:
        for path in ("../SPEC-777.md", str(outside), "link.md"):
            assert "outside the project" in await call.refused("check_files", paths=[path])
            assert "outside the project" in await call.refused("memory_surface", paths=[path])
            assert "outside the project" in await call.refused("translation_drift", path=path)
            assert "outside the project" in await call.refused(
                "memory_record", insight="x", category="pitfall", near=path
            )
            assert "No document" in await call.refused("graph_feedback", nodeId=path, signal="test_fail")
        assert "maxHops" in await call.refused("impact_analysis", nodeId="SPEC-001", maxHops=99)
        assert "unknown field `tag`" in await call.refused("memory_query", tag="x")
        assert "must be one of" in await call.refused("memory_record", insight="x", category="misc")
        assert "GitHub token" in await call.refused(
            "memory_record", insight="ghp_" + "aB3" * 12, category="pitfall"
        )
    assert (outside.read_text(), (tree.root / ".memory").exists()) == ("# Outside\n", False)


async def test_a_large_result_is_cut_and_can_be_paged(tree):
    tree.write(
        "DEC-001.md", f"---\nid: DEC-001\nimpacts: [{', '.join(f'SPEC-{n}' for n in range(900))}]\n---\n"
    )
    fill(tree, *(entry(number, context="long " * 2000, tags=["all"]) for number in range(30)))
    async with assistant(tree) as call:
        nodes = []
        while True:
            page = await call("impact_analysis", nodeId="DEC-001", offset=len(nodes))
            assert len(json.dumps(page, separators=(",", ":"))) <= 60_000
            nodes += page["nodes"]
            if "omitted" not in page:
                break
            assert page["omitted"] == {"nodes": 900 - len(nodes)}
        assert (len(page["nodes"]) < 900, nodes) == (True, tree.json("impact", "DEC-001")["nodes"])
        found = await call("memory_query", limit=30)
        assert len(found["entries"]) + found["omitted"]["entries"] == found["total"] == 30
        assert found["entries"][0]["context"].endswith("… (cut)")


def test_it_ends_with_its_client(tree):
    assert tree.run("mcp", input=b"", status=0).stdout == ""


WATCH_OF_OTHER_SYSTEMS = """
import uds_lsp.workspace.events as e
e.events_in = lambda roots, _, recursive: e.TreeEvents(roots, recursive=recursive)
"""


@pytest.mark.parametrize("watch", ["", WATCH_OF_OTHER_SYSTEMS], ids=["native", "portable"])
async def test_a_tool_sees_a_write_made_just_before_it(tree, watch):
    async with assistant(tree.add(CHAIN), patched(watch)) as call:
        for number in range(2, 30):
            name = f"specs/{number % 5}/SPEC-{number:03}.md"
            tree.write(name, f"---\nid: SPEC-{number:03}\n---\n")
            assert (await call("lookup_artifact", nodeId=f"SPEC-{number:03}"))["path"] == name
