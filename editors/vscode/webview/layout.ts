// Where boxes, lines and their words go. Each has its measured size kept free, so none covers another.
import { Graph, layout } from "@dagrejs/dagre";
import type { Box, Folding, Line } from "./folding";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Bearing {
  across: boolean;
  /** Whether the centre's related boxes stand on both sides of it. */
  split: boolean;
}

export interface Plan extends Size {
  centres: Map<Box | Line, Point>;
  paths: Map<Line, string>;
}

export const BEARINGS: Bearing[] = [false, true].flatMap((split) =>
  [false, true].map((across) => ({ across, split })),
);
// Drawn against the flow, so that a change spreads one way: from what is needed to what needs it.
const UPWARD = ["IMPLEMENTS", "DEPENDS_ON", "CALLS"];
const MARGIN = 12;

type SizeOf = (one: Box | Line) => Size;

/** Boxes without a line would only push the others apart, so they stand in rows below, as wide as `room`. */
export function plan({ boxes, lines }: Folding, sizeOf: SizeOf, bearing: Bearing, room: number): Plan {
  const joined = new Set(lines.flatMap(({ from, to }) => [from, to]));
  const { centres, paths, ...size } = lines.length
    ? inLayers({ boxes: boxes.filter((box) => joined.has(box)), lines }, sizeOf, bearing)
    : {
        centres: new Map<Box | Line, Point>(),
        paths: new Map<Line, string>(),
        width: MARGIN,
        height: MARGIN,
      };
  const limit = Math.max(size.width, room);
  let [x, y] = [MARGIN, size.height];
  for (const box of boxes.filter((one) => !joined.has(one))) {
    const { width, height } = sizeOf(box);
    if (x > MARGIN && x + width + MARGIN > limit) [x, y] = [MARGIN, size.height];
    centres.set(box, { x: x + width / 2, y: y + height / 2 });
    x += width + MARGIN;
    [size.width, size.height] = [Math.max(size.width, x), Math.max(size.height, y + height + MARGIN)];
  }
  return { ...size, centres, paths };
}

function inLayers({ boxes, lines }: Folding, sizeOf: SizeOf, bearing: Bearing): Plan {
  const graph = new Graph({ multigraph: true });
  const [rankdir, ranksep] = bearing.across ? (["LR", 64] as const) : (["TB", 44] as const);
  graph.setGraph({ rankdir, nodesep: 10, edgesep: 8, ranksep, marginx: MARGIN, marginy: MARGIN });
  // By number, since dagre keeps names as the keys of plain objects, and ids are the user's.
  const name = (box: Box) => `n${boxes.indexOf(box)}`;
  const turned = turnedLines(lines, bearing);
  const ends = (line: Line) => {
    const [v, w] = turned.has(line) ? [line.to, line.from] : [line.from, line.to];
    return { v: name(v), w: name(w), name: `e${lines.indexOf(line)}` };
  };
  for (const box of boxes) graph.setNode(name(box), { ...sizeOf(box) });
  for (const line of lines)
    graph.setEdge(ends(line), { ...sizeOf(line), labelpos: "c", weight: line.edge === "RELATED" ? 1 : 3 });
  layout(graph);

  const centres = new Map<Box | Line, Point>();
  for (const box of boxes) centres.set(box, graph.node(name(box)) as Point);
  for (const line of lines) centres.set(line, graph.edge(ends(line)) as Point);
  const bends = lines.map((line) => {
    const points = (graph.edge(ends(line)) as { points: Point[] }).points.slice(1, -1);
    return [line, turned.has(line) ? points.reverse() : points] as const;
  });
  const router = new Router(centres, new Map(bends), sizeOf, bearing.across);
  const { width, height } = graph.graph() as Size;
  return { width, height, centres, paths: new Map(lines.map((line) => [line, router.path(line)])) };
}

function turnedLines(lines: Line[], { split }: Bearing): Set<Line> {
  const degree = (box: Box) => lines.filter(({ from, to }) => from === box || to === box).length;
  const spokes = lines.filter(({ from, edge }) => edge === "RELATED" && !from.hops);
  // Those that lead no further, so that no line has to come back round the centre.
  const leaves = spokes.filter(({ to }) => degree(to) === 1).slice(0, split ? spokes.length / 2 : 0);
  return new Set([...lines.filter(({ edge }) => UPWARD.includes(edge)), ...leaves]);
}

/** A line runs straight through each layer and bends only between layers, where nothing stands. */
class Router {
  private readonly along: keyof Point;
  private readonly aside: keyof Point;
  private readonly depths = new Map<number, number>(); // Half of each layer's, by its middle.

  constructor(
    private readonly centres: Map<Box | Line, Point>,
    private readonly bends: Map<Line, Point[]>,
    private readonly sizeOf: SizeOf,
    across: boolean,
  ) {
    [this.along, this.aside] = across ? ["x", "y"] : ["y", "x"];
    for (const [one, centre] of centres)
      this.depths.set(centre[this.along], Math.max(this.half(one, this.along), this.depth(centre)));
  }

  path(line: Line): string {
    const [{ along }, bends] = [this, this.bends.get(line) ?? []];
    const [from, to] = [this.centres.get(line.from), this.centres.get(line.to)] as [Point, Point];
    const way = Math.sign(to[along] - from[along]);
    const at = (point: Point, offset: number) => ({ ...point, [along]: point[along] + way * offset });
    const [start, end] = [this.port(line.from, line), this.port(line.to, line)];
    const runs = [
      [at(start, this.half(line.from, along)), at(start, this.depth(from))],
      ...bends.map((bend) => [at(bend, -this.depth(bend)), at(bend, this.depth(bend))]),
      [at(end, -this.depth(to) - 7), at(end, -this.half(line.to, along))],
    ] as [Point, Point][];
    const said = (...points: Point[]) =>
      points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join(" ");
    const parts = runs.map(([enter, leave], index) => {
      const last = runs[index - 1]?.[1];
      if (!last) return `M${said(enter)}L${said(leave)}`;
      const middle = { [along]: (last[along] + enter[along]) / 2 };
      return `C${said({ ...last, ...middle }, { ...enter, ...middle }, enter)}L${said(leave)}`;
    });
    return parts.join("");
  }

  /** The lines at one side of a box share it out in the order in which they go, and run straight if they can. */
  private port(box: Box, line: Line): Point {
    const [{ along, aside }, centre] = [this, this.centres.get(box) as Point];
    const towards = (one: Line) => this.bends.get(one)?.at(one.from === box ? 0 : -1) ?? centre;
    const side = (one: Line) => Math.sign(towards(one)[along] - centre[along]);
    const sharing = [...this.bends.keys()]
      .filter((one) => (one.from === box || one.to === box) && side(one) === side(line))
      .sort((a, b) => towards(a)[aside] - towards(b)[aside]);
    const room = Math.max(2, this.half(box, aside) - 8);
    const share = (2 * room) / sharing.length;
    const middle = centre[aside] - room + share * (sharing.indexOf(line) + 0.5);
    const play = Math.max(0, share / 2 - 6);
    const offset = Math.max(-play, Math.min(play, towards(line)[aside] - middle));
    return { x: centre.x, y: centre.y, [aside]: middle + offset };
  }

  private half(one: Box | Line, axis: keyof Point): number {
    return this.sizeOf(one)[axis === "x" ? "width" : "height"] / 2;
  }

  private depth(point: Point): number {
    return this.depths.get(point[this.along]) ?? 0;
  }
}
