"""Rename the ids of real repositories, one after another, and let another parser look for broken links."""

import os
import random
import re
from functools import cache
from urllib.parse import unquote

import pytest
from lsprotocol import types
from markdown_it import MarkdownIt

pytestmark = pytest.mark.corpus

PARSER = MarkdownIt("commonmark")


@cache
def read(text):
    """A text's URLs, the anchors of its headings as GitHub makes them, and its wiki-links."""
    front = re.match(r"(?s)---\n.*?\n---\n", text)
    tokens = PARSER.parse(text[front.end() :] if front else text)
    urls, anchors, prose = [], [], [front[0] if front else ""]
    for before, token in zip([None, *tokens], tokens, strict=False):
        children = token.children or []
        urls += filter(None, (child.attrs.get("href") or child.attrs.get("src") for child in children))
        prose.append("".join(child.content if child.type == "text" else " " for child in children))
        if before and before.type == "heading_open":
            words = "".join(child.content for child in children).lower()
            anchors.append(re.sub(r"[^\w -]", "", words).replace(" ", "-"))
    return urls, anchors, re.findall(r"\[\[([^\[\]|#\\]+)", "\n".join(prose))


def destinations(tree, first_names):
    """Where each link leads, by the name that each file had at the start. None for one that leads nowhere."""
    texts = {name: data.decode() for name, data in tree.snapshot().items() if name.endswith(".md")}
    stems = {
        os.path.basename(name)[:-3]: name
        for name in sorted(texts, key=lambda name: first_names.get(name, name))
    }
    found = {}
    for name, text in texts.items():
        urls, _, wiki_links = read(text)
        targets = [stems.get(link) for link in wiki_links]
        leads = [first_names.get(target, target) for target in targets]
        for url in urls:
            path, _, anchor = unquote(url).partition("#")
            path = (
                os.path.normpath(os.path.join(os.path.dirname(name), path.partition("?")[0]))
                if path
                else name
            )
            anchors = read(texts[path])[1] if path in texts else []
            heading = anchors.index(anchor) if anchor in anchors else None
            local = (first_names.get(path, path), heading) if (tree.root / path).exists() else None
            leads.append(url if "://" in url else local)
        found[first_names.get(name, name)] = leads
    return found


def shape(graph, first_names):
    names = {node["id"]: first_names.get(node["path"], node["path"]) or node["id"] for node in graph["nodes"]}
    edges = ((edge["edge"], names[edge["from"]], names[edge["to"]]) for edge in graph["edges"])
    return sorted(names.values()), {
        (kind, *(sorted(ends) if kind == "RELATED" else ends)) for kind, *ends in edges
    }


@pytest.mark.parametrize(("name", "count"), [("govuk-aws", 38), ("madr", 19), ("project-os-cockpit", 100)])
async def test_no_rename_breaks_a_link_or_changes_the_graph(corpus, editor, name, count):
    tree = corpus(name)
    graph, first_names = tree.json("graph"), {}
    links, expected = destinations(tree, {}), shape(graph, {})
    documents = [node for node in graph["nodes"] if not node["stub"]]
    assert len(documents) == count or name == "project-os-cockpit"
    random.Random(1).shuffle(documents)
    # First those that are part of another document's name, and those that hold another's id.
    paths = "\n".join(node["path"] for node in documents)
    documents.sort(
        key=lambda node: f"-{node['id']}" not in paths and not re.search(r"\d-[A-Z]+-\d", node["id"])
    )
    ed, new_ids = await editor(on=tree), set()
    for node in documents[:count]:
        numbered = re.fullmatch(r"([A-Z]+)-(\d+)", node["id"])
        new = f"{numbered[1]}-{int(numbered[2]) + 7000}" if numbered else f"{node['id']}-AGAIN"
        new_ids.add(new)
        lead = 'id: "?' if name == "project-os-cockpit" else "# "
        declared = re.search(f"(?m)^{lead}", ed.text(node["path"]))
        at = {
            "text_document": ed.document(node["path"]),
            "position": ed.position(node["path"], declared.end()),
        }
        edit = await ed.request("textDocument/rename", new_name=new, **at)
        ed.close(node["path"])
        for step in edit.document_changes:
            if isinstance(step, types.RenameFile):
                first_names[ed.name(step.new_uri)] = ed.name(step.old_uri)
            else:
                step.text_document.version = None
        ed.apply(edit)
        if count < 100:
            assert destinations(tree, first_names) == links, node["id"]
    after = tree.json("graph")
    assert {node["id"] for node in after["nodes"]} - {node["id"] for node in graph["nodes"]} == new_ids
    assert shape(after, first_names) == expected
    assert destinations(tree, first_names) == links
