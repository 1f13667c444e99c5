// A picture's nodes with their ties, and what the filters leave of them.
import type { Arc, Picture, Vertex } from "../src/protocol";

// How an edge reads from its source and from its target, in the order that lists have.
const WORDING: Record<string, [string, string]> = {
  SUPERSEDES: ["supersedes", "superseded by"],
  IMPACTS: ["impacts", "impacted by"],
  DEPENDS_ON: ["depends on", "needed by"],
  IMPLEMENTS: ["implements", "implemented by"],
  CALLS: ["calls", "called by"],
  RELATED: ["related to", "related to"],
};
const ORDER = Object.values(WORDING).flat();
const collator = new Intl.Collator("en", { numeric: true });

export interface Tie {
  other: Vertex;
  arc: Arc;
  wording: string;
}

/** How far a node is from the centre, and the ties that lead to it. */
export interface Reach {
  hops: number;
  by: Tie[];
}

export function wording(edge: string, fromTarget = false): string {
  return WORDING[edge]?.[Number(fromTarget)] ?? edge.toLowerCase().replaceAll("_", " ");
}

export function byWording(one: string, other: string): number {
  return ORDER.indexOf(one) - ORDER.indexOf(other);
}

export function byId(one: Vertex, other: Vertex): number {
  return collator.compare(one.id, other.id);
}

export function grouped<T>(items: Iterable<T>, key: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const name = key(item);
    if (!groups.get(name)?.push(item)) groups.set(name, [item]);
  }
  return groups;
}

export class Net {
  readonly nodes: Map<string, Vertex>;
  readonly arcs: Arc[] = [];
  readonly focus?: Vertex;
  private readonly ties = new Map<string, Tie[]>();

  constructor({ nodes, edges, focus }: Picture) {
    this.nodes = new Map(nodes.toSorted(byId).map((node) => [node.id, node]));
    this.focus = focus === null ? undefined : this.nodes.get(focus);
    for (const { id } of nodes) this.ties.set(id, []);
    for (const arc of edges) {
      const [from, to] = [this.nodes.get(arc.from), this.nodes.get(arc.to)];
      if (!from || !to) continue;
      this.arcs.push(arc);
      this.tiesOf(from).push({ other: to, arc, wording: wording(arc.edge) });
      this.tiesOf(to).push({ other: from, arc, wording: wording(arc.edge, true) });
    }
  }

  tiesOf({ id }: Vertex): Tie[] {
    return this.ties.get(id) ?? [];
  }

  /** An id may stand for another document in another picture, but a target does not. */
  find(target?: string): Vertex | undefined {
    return [...this.nodes.values()].find((node) => node.target === target);
  }

  /** Breadth first from the centre. Like the server, it follows RELATED only from there. */
  reach(): Map<Vertex, Reach> {
    const found = new Map<Vertex, Reach>(this.focus ? [[this.focus, { hops: 0, by: [] }]] : []);
    for (const [node, { hops }] of found) {
      for (const tie of this.tiesOf(node)) {
        if (hops && tie.arc.edge === "RELATED") continue;
        const known = found.get(tie.other);
        if (!known) found.set(tie.other, { hops: hops + 1, by: [tie] });
        else if (!hops && known.hops === 1) known.by.push(tie);
      }
    }
    return found;
  }

  /** What only a hidden relation led to goes with it. The centre always stays. */
  filtered(showsNode: (node: Vertex) => boolean, showsEdge: (edge: string) => boolean): Net {
    const [all, focus] = [[...this.nodes.values()], this.focus?.id ?? null];
    const edges = this.arcs.filter(({ edge }) => showsEdge(edge));
    const [before, after] = [this.reach(), new Net({ nodes: all, edges, focus }).reach()];
    const stays = (node: Vertex) => showsNode(node) && (after.has(node) || !before.has(node));
    return new Net({ nodes: all.filter((node) => node === this.focus || stays(node)), edges, focus });
  }
}
