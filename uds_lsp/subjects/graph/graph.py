"""The graph's index: which artifact a name means."""

import os
from collections.abc import Container, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from msgspec import Struct

from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import DELTA, GraphFacts, Mention, Node, Origin
from uds_lsp.subjects.graph.names import Names
from uds_lsp.subjects.graph.namesakes import Namesakes, is_companion
from uds_lsp.subjects.graph.relations import FIELDS, RELATED_STANDARDS
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Place

if TYPE_CHECKING:
    from uds_lsp.subjects.graph.edges import Edge

# A prefix is kept in another repository once this many of its ids are missing, from this many files.
_ELSEWHERE_IDS, _ELSEWHERE_FILES = 5, 3
_STUB_CONFIDENCE = 0.5
_NAMED_BY_PATH = (Origin.STANDARD, Origin.FOLDER)  # Two of these may share a name, as two folders may.


class NodeViews(Struct):
    """What is derived from the nodes alone. It holds until one comes, goes or reads differently."""

    # Each node's edges, with and without the RELATED ones. A change at either end drops them too.
    edges: "dict[Node, dict[bool, list[Edge]]]" = {}
    namesakes: dict[str, Namesakes] = {}  # By name, where its key has several documents.
    companions: dict[str, dict[Node, list[Node]]] = {}  # By key, then by the document that they belong to.
    ranked: list[tuple[str, Node]] | None = None  # The documents in search order, with the text to match.
    by_prefix: dict[str, dict[str, Node]] = {}
    highest_number: dict[str, str | None] = {}  # By series.
    typical: dict[str, Node | None] = {}  # The document to imitate, by series.
    latest_beside: dict[Node, list[Node]] = {}


class MentionViews(Struct):
    """What is derived from the mentions. It holds until any file changes."""

    owned: dict[str, dict[Node, list[Mention]]] = {}  # In files with several nodes.
    stated: dict[Node, list[tuple[str, Node]]] = {}  # The field and the target of a node's own relations.
    # For a key with several documents, its mentions by the identity of what they mean.
    by_target: dict[str, dict[object, list[tuple[str, Mention]]]] = {}
    kept_elsewhere: dict[str, bool] = {}  # By prefix.
    prefixes_elsewhere: set[str] | None = None
    superseded: dict[object, list[Node]] = {}  # What a node replaces, by identity.


class Graph(Names):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._node_views: NodeViews | None = None
        self._mention_views: MentionViews | None = None

    @property
    def node_views(self) -> NodeViews:
        self._node_views = self._node_views or NodeViews()
        return self._node_views

    @property
    def mention_views(self) -> MentionViews:
        self._mention_views = self._mention_views or MentionViews()
        return self._mention_views

    def update(self, path: str, place: Place | None, facts: GraphFacts | None) -> None:
        old = self.files.get(path)
        if old is None and facts is None:
            return
        self._mention_views = None
        # A folder's head may change between files with ids of their own, and its parts then go along.
        if self._replace(path, facts) or (old.rank if old else 0) != (facts.rank if facts else 0):
            self._node_views = None
        elif self._node_views and (edges := self._node_views.edges):
            keys = {key for version in (old, facts) if version for key in version.mentions}
            heads = (self.head_of(version.folder) for version in (old, facts) if version and version.folder)
            own = (self.nodes.get(file, ()) for file in (path, *heads))
            for node in chain(*own, *(self.declared.get(key, ()) for key in keys)):
                edges.pop(self.main_of(node), None)

    def outward(self, path: str) -> object:
        facts = self.files.get(path) or GraphFacts()
        return (
            [(node.id, node.origin) for node in facts.candidates],
            [
                (node.id, node.kind, node.status, node.keys, self.is_artifact(node))
                for node in self.nodes.get(path, ())
            ],
            [(one.field, one.name, one.link) for key in facts.replacing for one in facts.mentions[key]],
            facts.records_folder,
            facts.rank,
            # No finding of this process rests on these before all mentions are filed.
            self._prefixes_elsewhere() if self._unfiled is None and not self.take_in_late else set(),
        )

    def _prefixes_elsewhere(self) -> set[str]:
        views = self.mention_views
        if views.prefixes_elsewhere is None:
            views.prefixes_elsewhere = {
                prefix
                for prefix, keys in self._missing.items()
                if len(keys) >= _ELSEWHERE_IDS and self.kept_elsewhere(prefix)
            }
        return views.prefixes_elsewhere

    def is_id(self, name: str) -> bool:
        """Say whether a name starts with an id of a prefix in use, so that `UTF-8` is none."""
        return self.is_prefix(ids.prefix(name)) and bool(ids.leading(name))

    def is_artifact(self, node: Node) -> bool:
        """Say whether a node is more than a site's page, which has a slug for its `id` and no relation."""
        if node.origin is not Origin.FRONTMATTER or node.id.isupper() or ids.leading(node.id).isupper():
            return True
        return any(mention.field in FIELDS for mention in self.mentions_in(node.path))

    def names_document(self, path: str) -> bool:
        """Say whether a file's name alone makes it a document of the graph."""
        folder, name = os.path.split(path)
        return self.is_id(name) or (name[:3].isdigit() and self._holds_records(folder))

    def node_of(self, path: str, mention: Mention | None = None) -> Node | None:
        """Return the node that a file, or a mention in it, speaks for.

        A companion speaks for its spec, and so does a file in a spec's folder.
        """
        nodes = self.nodes.get(path)
        if not nodes and (facts := self.files.get(path)) and facts.folder:
            nodes = self.nodes.get(self.head_of(facts.folder))
        return self.main_of(nodes[mention.owner if mention else 0]) if nodes else None

    def main_of(self, node: Node) -> Node:
        if node.keys and len(self.declared[node.keys[0]]) > 1 and is_companion(node):
            return self.named(node.id, node.path, 1)[0]
        return node

    def named(self, name: str, origin: str = "", limit: int | None = None) -> list[Node]:
        """Return the documents that a name may mean, best first. `origin` is the file that names it."""
        nodes = self.declared.get(ids.key(name))
        if not nodes:
            return []
        if len(nodes) == 1:
            return nodes if nodes[0].id == name else _spelled(name, nodes)
        known = self.node_views.namesakes
        if name not in known:
            known[name] = Namesakes(_spelled(name, nodes), self.workspace.root)
        return list(islice(known[name].best_first(origin), limit))

    def resolve(self, path: str, mention: Mention, limit: int | None = None) -> list[Node]:
        """Return the documents that a mention in a file may mean, best first."""
        if mention.link:
            base = self.workspace.root if mention.link.startswith("/") else os.path.dirname(path)
            target = self.node_of(os.path.normpath(os.path.join(base, mention.link.lstrip("/"))))
            return [target] if target and target.keys else []
        found = self.named(mention.name, path, limit)
        if found and (found[0].origin is Origin.STANDARD or mention.field == RELATED_STANDARDS):
            # `related: [testing]` in a blog post does not mean the standard of that name.
            wanted = mention.field == RELATED_STANDARDS
            return [
                node for node in self.named(mention.name, path) if (node.origin is Origin.STANDARD) == wanted
            ]
        if found and not mention.field and not self.is_prefix(ids.prefix(mention.name)):
            return []
        return found

    def target(self, path: str, mention: Mention) -> Node | None:
        """Return the document or stub that a mention means, or None if it is no id or could mean several."""
        declared = self.declared.get(ids.key(mention.name), ())
        if len(declared) == 1 and mention.field not in ("", RELATED_STANDARDS) and not mention.link:
            only = declared[0]
            if only.id == mention.name and only.origin is not Origin.STANDARD:  # As in nearly every relation.
                return only
        if found := self.resolve(path, mention, 2):
            if found[0].id == mention.name:
                return found[0]
            ambiguous = len(found) > 1 and ids.leading(found[0].id) != found[0].id != found[1].id
            return None if ambiguous and ids.leading(mention.name) else self.main_of(found[0])
        if mention.field == DELTA:  # The change adds a spec, or one that has been removed since.
            return self.named_stub(mention.name)
        return self.stub(mention.name) if not mention.link and self.is_id(mention.name) else None

    def stub(self, name: str) -> Node:
        id = ids.leading(name).upper()
        return Node(id, confidence=_STUB_CONFIDENCE, kind=self.kind_of(id), keys=(ids.key(id),))

    def named_stub(self, name: str) -> Node:
        """Return the stub of a spec that would be a folder of this name."""
        return Node(
            name, origin=Origin.FOLDER, confidence=_STUB_CONFIDENCE, kind=ids.SPEC, keys=(ids.key(name),)
        )

    def mentions_of(self, node: Node, passed: Container[str] = ()) -> list[tuple[str, Mention]]:
        """Return every place that names a node or its companions, but for those in the `passed` fields."""
        if "" not in passed:  # Those in copies have no field.
            self.complete()
        return self.mentions_in_originals(node, passed)

    def mentions_in_originals(self, node: Node, passed: Container[str] = ()) -> list[tuple[str, Mention]]:
        """Return what `mentions_of` does, but perhaps without variants and installed copies."""
        found = []
        for key in {key: None for member in self.family(node) for key in member.keys}:
            if len(self.declared.get(key, ())) > 1:
                found += [place for place in self.meaning(key, node) if place[1].field not in passed]
                continue
            alone = self.declared.get(key) == [node] and node.origin is not Origin.STANDARD
            certain = node.id if alone else None  # A name that needs no resolving.
            found += [
                (path, mention)
                for path, mentions in self.mentioned_in_originals.get(key, {}).items()
                for mention in mentions
                if mention.field not in passed
                and (
                    (mention.name == certain and not mention.link)
                    or same_node(self.target(path, mention), node)
                )
            ]
        return found

    def meaning(self, key: str, node: Node) -> list[tuple[str, Mention]]:
        """Return those of a key's `mentioned_in_originals` that mean this node. One pass serves all."""
        known = self.mention_views.by_target
        if key not in known:
            groups: dict[object, list[tuple[str, Mention]]] = {}
            for path, mentions in self.mentioned_in_originals.get(key, {}).items():
                for mention in mentions:
                    if target := self.target(path, mention):
                        groups.setdefault(identity(target), []).append((path, mention))
            known[key] = groups
        return known[key].get(identity(node), [])

    def mentions_in(self, path: str) -> list[Mention]:
        """Return a file's mentions, in no particular order."""
        facts = self.files.get(path)
        return [mention for group in facts.mentions.values() for mention in group] if facts else []

    def twins(self, node: Node) -> list[Node]:
        """Return the other documents that declare the same id, companions aside."""
        if not node.keys or len(self.declared.get(node.keys[0], ())) < 2 or node.origin in _NAMED_BY_PATH:
            return []
        same = [other for other in self.named(node.id, node.path) if other.origin is not Origin.FOLDER]
        return [other for other in same if other is not node and other.id == node.id] if node in same else []

    def family(self, node: Node) -> list[Node]:
        """Return a node and its companions."""
        others = self.declared.get(node.keys[0], []) if node.keys else []
        if len(others) < 2:
            return [node]
        known = self.node_views.companions
        if node.keys[0] not in known:
            groups: dict[Node, list[Node]] = {}
            for other in others:
                if (main := self.main_of(other)) is not other:
                    groups.setdefault(main, []).append(other)
            known[node.keys[0]] = groups
        return [node, *known[node.keys[0]].get(node, ())]

    def documents(self) -> Iterator[Node]:
        """Yield every declared artifact but code and companions."""
        for nodes in self.nodes.values():
            yield from (node for node in nodes if node.keys and self.main_of(node) is node)

    def kept_elsewhere(self, name: str) -> bool:
        """Say whether most ids with this name's prefix have no document here, so that they live elsewhere."""
        mentioned, prefix = self.mentioned, ids.prefix(name)
        missing = self._missing.get(prefix, ())
        if len(missing) < _ELSEWHERE_IDS or len(missing) <= self._present[prefix]:
            return False
        known = self.mention_views.kept_elsewhere
        if prefix not in known:
            paths = {path for key in missing for path in islice(mentioned[key], _ELSEWHERE_FILES)}
            known[prefix] = len(paths) >= _ELSEWHERE_FILES
        return known[prefix]


def _spelled(name: str, nodes: list[Node]) -> list[Node]:
    """Return those of a key's documents whose spelling comes nearest to a name."""
    lower, id = name.lower(), ids.leading(name)
    same = [node for node in nodes if ids.key(node.id) == ids.key(name) and ids.leading(node.id) == node.id]
    return (
        [node for node in nodes if node.id == name]
        or [node for node in nodes if lower == node.id.lower()]
        or [node for node in nodes if lower == node.stem.lower()]
        or [node for node in same if node.id == id.upper()]
        or same
        # The start of longer ids (`CHG-0812` of `CHG-0812-Search`), or a standard's `core/` name.
        or [node for node in nodes if id == name or (not id and node.origin is Origin.STANDARD)]
    )


def identity(node: Node) -> object:
    """Return what tells nodes apart. Stubs are made on demand, so they go by name."""
    return node if node.path else node.keys


def same_node(one: Node | None, other: Node) -> bool:
    return one is not None and identity(one) == identity(other)
