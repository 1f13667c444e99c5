// The picture: as many cards as can be read in the room that there is, and groups for the rest.
import type { Vertex } from "../src/protocol";
import { element, make, shape } from "./dom";
import { type Box, fold, type Folding, levelsFor, type Line } from "./folding";
import { amount, type Kinds, names } from "./kinds";
import { type Bearing, BEARINGS, type Plan, plan } from "./layout";
import { byId, Net, wording } from "./net";
import { middleOf, Viewport } from "./viewport";

/** Something in the picture that a click or the arrow keys can land on. */
export type Spot = { node: Vertex } | { group: Box; more?: boolean };

const READABLE = 0.78; // The least zoom at which cards are still read with ease.
const ROOMY = 0.95;
const MAX_BOXES = 36;
const FIRST_ROWS = 12;
const FEW_GROUPS = 6;

export class Drawing {
  readonly viewport = new Viewport(element("canvas"), element("stage"));
  private net = new Net({ nodes: [], edges: [], focus: null });
  private folding: Folding = { boxes: [], lines: [] };
  private level = 0;
  private bearing = BEARINGS[0] as Bearing;
  private readonly rows = new Map<string, number>(); // How many each open group shows, by its key.
  private readonly elements = new Map<Box | Line, HTMLElement>();
  private readonly strokes = new Map<Line, Element>();
  private readonly spots = new Map<HTMLElement, Spot>();
  private chosen?: Spot;
  private peeking?: Vertex; // It has a row although its group is folded.

  constructor(private readonly kinds: Kinds) {}

  /** How many ties are in no line, since they lie inside a group or would hide the others. */
  get undrawn(): number {
    return this.folding.lines.reduce((left, { arcs }) => left - arcs.length, this.net.arcs.length);
  }

  /** Unless `anew`, what the user has opened and zoomed to stays, so that an edit does not shuffle it. */
  draw(net: Net, anew: boolean): void {
    this.net = net;
    this.peeking = net.find(this.peeking?.target);
    this.folding = fold(net, this.kinds, this.level);
    if (anew || this.viewport.untouched || this.folding.boxes.length > MAX_BOXES) this.arrange();
    else this.place(this.measured(this.bearing));
  }

  /** Fold no more than it takes for all to be in sight and readable. */
  arrange(): void {
    this.rows.clear();
    this.peeking = undefined;
    let best = { level: 0, zoom: -1, bearing: this.bearing };
    let last = -1; // A level that folds nothing more needs no trial.
    for (let level = 0; level < levelsFor(this.net) && best.zoom < READABLE; level++) {
      this.folding = fold(this.net, this.kinds, level);
      const { length } = this.folding.boxes;
      if (length > MAX_BOXES || length === last) continue;
      last = length;
      const tried = this.bestBearing();
      if (tried.zoom > best.zoom) best = { level, ...tried };
    }
    [this.level, this.bearing] = [best.level, best.bearing];
    this.folding = fold(this.net, this.kinds, this.level);
    if (best.zoom >= ROOMY) this.openWhatFits();
    this.place(this.measured(this.bearing));
    this.viewport.fit(READABLE * 0.8);
    const centre = this.net.focus && this.elementOf({ node: this.net.focus });
    if (centre) this.viewport.centre(centre);
  }

  spotAt(target: EventTarget | null): Spot | undefined {
    return this.spots.get((target as Element).closest(".spot") as HTMLElement);
  }

  /** The same spot in the picture as it is now, if it still has it. */
  current(spot?: Spot): Spot | undefined {
    const node = spot && "node" in spot ? this.net.find(spot.node.target) : undefined;
    const group = this.folding.boxes.find(({ key }) => spot && "group" in spot && key === spot.group.key);
    return node ? { node } : group && { group };
  }

  /** Mark a spot and what is tied to it. Nothing else is faded, so all stays readable. */
  choose(spot: Spot | undefined, zoom: boolean): void {
    this.chosen = spot;
    if (spot && "node" in spot && !this.elementOf(spot)) {
      this.peeking = spot.node;
      this.place(this.measured(this.bearing));
    }
    this.mark();
    const target = spot && zoom && this.elementOf(spot);
    if (target) this.viewport.zoomTo(target);
  }

  /** Open or fold a group, or show more of it. Its heading stays where it is, if it can. */
  toggle(group: Box, more = false): void {
    const heading = () => this.elementOf({ group }) as HTMLElement;
    const [at, shown] = [middleOf(heading()), this.rows.get(group.key) ?? 0];
    this.rows.set(group.key, shown && !more ? 0 : Math.max(FIRST_ROWS, shown * 3));
    this.peeking = undefined;
    this.viewport.untouched = false;
    this.place(this.measured(this.bearing));
    this.viewport.move(heading(), at);
    if (more) return;
    for (const part of [this.elements.get(group), heading()])
      part?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** The nearest spot in a direction, from the chosen one or else from the centre. */
  next(dx: number, dy: number): Spot | undefined {
    const start = this.chosen ?? (this.net.focus && { node: this.net.focus });
    const from = start && this.elementOf(start);
    if (!from) return [...this.spots.values()][0];
    const origin = middleOf(from);
    const costs = [...this.spots].map(([other, spot]) => {
      const { x, y } = middleOf(other);
      const ahead = (x - origin.x) * dx + (y - origin.y) * dy;
      const aside = Math.abs((x - origin.x) * dy + (y - origin.y) * dx);
      return { spot, cost: ahead > 2 ? ahead + 3 * aside : Infinity };
    });
    return costs.filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost)[0]?.spot ?? start;
  }

  private bestBearing(): { bearing: Bearing; zoom: number } {
    const sizeOf = this.build();
    const spokes = this.folding.lines.some(({ from, edge }) => !from.hops && edge === "RELATED");
    return BEARINGS.filter(({ split }) => spokes || !split)
      .map((bearing) => ({
        bearing,
        zoom: this.viewport.zoomFor(plan(this.folding, sizeOf, bearing, this.viewport.width)),
      }))
      .reduce((best, one) => (one.zoom > best.zoom ? one : best));
  }

  private openWhatFits(): void {
    const { boxes, lines } = this.folding;
    const joined = (box: Box) => !lines.length || lines.some(({ from, to }) => from === box || to === box);
    const groups = boxes.filter((box) => box.members.length > 1 && joined(box));
    if (groups.length > FEW_GROUPS) return;
    for (const { key } of groups.sort((a, b) => a.hops - b.hops || a.members.length - b.members.length)) {
      this.rows.set(key, FIRST_ROWS);
      const { zoom, bearing } = this.bestBearing();
      if (zoom >= READABLE) this.bearing = bearing;
      else this.rows.delete(key);
    }
  }

  private measured(bearing: Bearing): Plan {
    return plan(this.folding, this.build(), bearing, this.viewport.width);
  }

  /** Make the elements, and return the size that the browser gives each. */
  private build() {
    const { boxes, lines } = this.folding;
    this.elements.clear();
    this.spots.clear();
    for (const box of boxes)
      this.elements.set(box, box.members.length > 1 ? this.group(box) : this.card(box));
    for (const line of lines) {
      const number = line.arcs.length > 1 && ` ×${line.arcs.length}`;
      this.elements.set(line, make("div", "wording", wording(line.edge), number));
    }
    element("boxes").replaceChildren(...this.elements.values());
    const sizes = new Map(
      [...this.elements].map(([one, made]) => [one, { width: made.offsetWidth, height: made.offsetHeight }]),
    );
    return (one: Box | Line) => sizes.get(one) ?? { width: 0, height: 0 };
  }

  private place({ width, height, centres, paths }: Plan): void {
    for (const [one, { x, y }] of centres)
      Object.assign((this.elements.get(one) as HTMLElement).style, { left: `${x}px`, top: `${y}px` });
    this.strokes.clear();
    for (const [line, d] of paths) this.strokes.set(line, shape("path", { d, "data-edge": line.edge }));
    element("lines").replaceChildren(...this.strokes.values());
    this.viewport.hold({ width, height });
    this.mark();
  }

  private card({ members }: Box): HTMLElement {
    const node = members[0] as Vertex;
    const card = this.spot(this.kinds.labelled(make("div", "box card"), node), { node });
    card.classList.toggle("centre", node === this.net.focus);
    // The longer its words, the wider a card, since none of them is left out.
    const [name, title] = names(node);
    const width = Math.max(
      11.5,
      1.6 * Math.sqrt(name.length + title.length),
      Math.min(18, name.length * 0.7 + 2),
    );
    card.style.maxWidth = `min(${Math.min(24, width)}em, 100vw - 32px)`;
    return card;
  }

  private group(group: Box): HTMLElement {
    const { key, members, caption } = group;
    const [tally, limit] = [this.kinds.tally(members), this.rows.get(key) ?? 0];
    const parts = tally.map(([kind, number]) => make("b", "", this.kinds.swatch(kind), amount(number, kind)));
    const heading = make("div", "heading", make("div", "", ...parts), caption && make("span", "", caption));
    heading.ariaExpanded = String(limit > 0);
    const ties = (node: Vertex) => this.net.tiesOf(node).length;
    const shown = members
      .toSorted((a, b) => ties(b) - ties(a))
      .filter((node, index) => index < limit || node === this.peeking)
      .sort(byId);
    const left = members.length - shown.length;
    const box = make(
      "div",
      "box group",
      this.spot(heading, { group }),
      ...shown.map((node) => this.spot(this.kinds.labelled(make("div", "member"), node), { node })),
      shown.length > 0 && left > 0 && this.spot(make("div", "more", `${left} more`), { group, more: true }),
    );
    return this.kinds.tinted(box, tally.length === 1 ? (tally[0]?.[0] ?? "") : "");
  }

  private spot(made: HTMLElement, spot: Spot): HTMLElement {
    made.classList.add("spot");
    Object.assign(made, { id: `spot-${this.spots.size}`, role: "button" });
    this.spots.set(made, spot);
    return made;
  }

  private elementOf(wanted: Spot): HTMLElement | undefined {
    const name = (spot: Spot) =>
      "node" in spot ? `node ${spot.node.id}` : `${spot.more ? "more" : "group"} ${spot.group.key}`;
    return [...this.spots].find(([, spot]) => name(spot) === name(wanted))?.[0];
  }

  private mark(): void {
    const node = this.chosen && "node" in this.chosen ? this.chosen.node : undefined;
    const ties = node ? this.net.tiesOf(node) : [];
    const [others, arcs] = [new Set(ties.map((tie) => tie.other)), new Set(ties.map((tie) => tie.arc))];
    const chosen = this.chosen && this.elementOf(this.chosen);
    for (const [made, spot] of this.spots) {
      const held =
        "node" in spot ? [spot.node] : spot.more || this.rows.get(spot.group.key) ? [] : spot.group.members;
      made.classList.toggle("chosen", made === chosen);
      made.classList.toggle(
        "tied",
        held.some((one) => others.has(one)),
      );
    }
    for (const [line, stroke] of this.strokes) {
      const near = line.arcs.some((arc) => arcs.has(arc));
      for (const part of [stroke, this.elements.get(line)]) part?.classList.toggle("near", near);
    }
    element("canvas").setAttribute("aria-activedescendant", chosen?.id ?? "");
  }
}
