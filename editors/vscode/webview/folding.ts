// Which nodes share a box, and which lines run between the boxes.
import type { Arc, Vertex } from "../src/protocol";
import { count } from "./dom";
import type { Kinds } from "./kinds";
import { grouped, type Net } from "./net";

export interface Box {
  key: string;
  members: Vertex[]; // One is a card, and several are a group.
  hops: number;
  caption: string;
}

export interface Line {
  from: Box;
  to: Box;
  edge: string;
  arcs: Arc[];
}

export interface Folding {
  boxes: Box[];
  lines: Line[];
}

interface Level {
  /** So many nodes of one place make a group. */
  least: number;
  /** Whether kinds stay apart, next to the centre and further out. */
  near?: boolean;
  far?: boolean;
  /** Whether all that is further out shares one box. */
  beyond?: boolean;
  /** Whether the neighbours share one box whatever their relation. */
  together?: boolean;
  /** Whether only the nodes without a tie are folded. */
  loose?: boolean;
}

// From every node on its own to a handful of groups.
const LEVELS: Level[] = [
  { least: Infinity },
  { least: 3, loose: true },
  { least: 6, near: true, far: true },
  { least: 3, near: true, far: true },
  { least: 2, near: true, far: true },
  { least: 2, near: true },
  { least: 2, near: true, beyond: true },
  { least: 2 },
  { least: 2, beyond: true },
  { least: 2, beyond: true, together: true },
];
const APART = 99; // The hops of a node that no tie leads to.
// Lines that lead to no box of their own are drawn up to this total. The list has them all.
const MAX_LINES = { cards: 24, groups: 8 };

export function levelsFor(net: Net): number {
  // Without a centre, kinds are all that there is to tell groups apart.
  return net.focus ? LEVELS.length : LEVELS.findLastIndex((level) => level.far) + 1;
}

export function fold(net: Net, kinds: Kinds, depth: number): Folding {
  const { least, near, far, beyond, together, loose } = LEVELS[Math.min(depth, levelsFor(net) - 1)] as Level;
  const reach = net.reach();
  const hopsOf = (node: Vertex) =>
    reach.get(node)?.hops ?? (!net.focus && net.tiesOf(node).length ? 1 : APART);
  const place = (node: Vertex) => {
    const hops = hopsOf(node);
    if (hops === APART) return "apart";
    if (!hops || loose) return `node ${node.id}`;
    const relation = reach.get(node)?.by.map((tie) => tie.wording) ?? [];
    if (hops > 1 && !far) return beyond ? "beyond" : `${hops} hops`;
    if (together) return "near";
    return [hops, ...relation, near ? kinds.of(node) : ""].join(" ");
  };
  const boxes = [...grouped(net.nodes.values(), place)].flatMap(([key, members]): Box[] => {
    if (members.length < least)
      return members.map((node) => ({
        key: `node ${node.id}`,
        members: [node],
        hops: hopsOf(node),
        caption: "",
      }));
    const [hops, most] = [Math.min(...members.map(hopsOf)), Math.max(...members.map(hopsOf))];
    const away = hops > 1 ? `${hops}${most > hops ? ` to ${most}` : ""} hops away` : "";
    if (net.focus) return [{ key, members, hops, caption: hops === APART ? "reached another way" : away }];
    const inside = new Set(members);
    const within =
      members.flatMap((node) => net.tiesOf(node)).filter(({ other }) => inside.has(other)).length / 2;
    const caption = hops === APART ? "without declared ties" : within ? `${count(within, "tie")} within` : "";
    return [{ key, members, hops, caption }];
  });
  const leading = new Set([...reach.values()].flatMap(({ by }) => by.map((tie) => tie.arc)));
  return { boxes, lines: clearest(bundled(net, boxes), leading, boxes) };
}

function bundled(net: Net, boxes: Box[]): Line[] {
  const boxOf = new Map(boxes.flatMap((box) => box.members.map(({ id }) => [id, box] as const)));
  const ends = ({ from, to, edge }: Arc) => {
    const pair = [boxOf.get(from), boxOf.get(to)] as [Box, Box];
    return edge === "RELATED"
      ? pair.sort(
          (a, b) => a.hops - b.hops || b.members.length - a.members.length || a.key.localeCompare(b.key),
        )
      : pair;
  };
  return [
    ...grouped(net.arcs, (arc) => JSON.stringify([arc.edge, ...ends(arc).map((box) => box.key)])).values(),
  ]
    .map((arcs) => {
      const [from, to] = ends(arcs[0] as Arc);
      return { from, to, edge: (arcs[0] as Arc).edge, arcs };
    })
    .filter(({ from, to }) => from !== to);
}

/** The lines that lead from the centre or join the picture up, and then the weightiest while there is room. */
function clearest(lines: Line[], leading: Set<Arc>, boxes: Box[]): Line[] {
  const leads = (line: Line) => line.arcs.some((arc) => leading.has(arc));
  const loose = (line: Line) => line.edge === "RELATED";
  const weight = (line: Line) => line.arcs.length * (loose(line) ? 1 : 4);
  const hasGroups = boxes.some((box) => box.members.length > 1);
  const islands = new Map(boxes.map((box) => [box, box]));
  const kept = new Set<Line>();
  const ranked = lines.toSorted((a, b) => Number(leads(b)) - Number(leads(a)) || weight(b) - weight(a));
  for (const line of ranked) {
    const [one, other] = [islands.get(line.from), islands.get(line.to)] as [Box, Box];
    if (leads(line) || one !== other) kept.add(line);
    for (const [box, island] of islands) if (island === one) islands.set(box, other);
  }
  const room = hasGroups ? MAX_LINES.groups : MAX_LINES.cards;
  for (const line of ranked) if (kept.size < room && !(hasGroups && loose(line))) kept.add(line);
  return [...kept];
}
