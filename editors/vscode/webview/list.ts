// The list beside the picture: a node's ties by relation, a group's members, or what a search finds.
import type { Vertex } from "../src/protocol";
import { count, element, make } from "./dom";
import { type Kinds, names } from "./kinds";
import { byId, byWording, grouped, type Net, type Tie } from "./net";

export type Action = "open" | "centre" | "choose";

const OPEN_ROWS = 200; // A longer list starts with its sections closed.
const HUBS = 10;

export class List {
  private subject = "";

  constructor(
    private readonly kinds: Kinds,
    private readonly act: (action: Action, node: Vertex) => void,
  ) {}

  /** `hidden` is how many of its ties the filters leave out. */
  ties(node: Vertex, ties: Tie[], hidden: number, isCentre: boolean): void {
    const confidence = node.confidence < 1 && !node.stub && `confidence ${node.confidence}`;
    const facts = [count(ties.length + hidden, "tie"), hidden && `${hidden} hidden by filters`];
    const about = [node.kind, !node.superseded && node.status, confidence, node.path];
    const heading = [
      this.kinds.labelled(make("h2", ""), node),
      make("p", "", [...facts, ...about].filter(Boolean).join(" · ")),
      make(
        "div",
        "actions",
        !node.stub && this.button("open", node, "Open"),
        !isCentre && this.button("centre", node, "Centre on it"),
      ),
    ];
    const relations = [...grouped(ties, (tie) => tie.wording)].sort(([a], [b]) => byWording(a, b));
    const sections = relations.map(([name, group]) =>
      this.section(name, group.map((tie) => tie.other).sort(byId)),
    );
    const hint = "Link documents with impacts:, related: or [[ID]].";
    this.show(node.target, heading, ties.length + hidden ? sections : [make("p", "", hint)]);
  }

  /** Nodes by kind. Where they are many, those with the most ties come first, as places to start from. */
  nodes(title: string, note: string, nodes: Vertex[], net: Net): void {
    const ties = (node: Vertex) => net.tiesOf(node).length;
    const open = nodes.length <= OPEN_ROWS;
    const hubs = open ? [] : nodes.filter(ties).sort((a, b) => ties(b) - ties(a));
    const sections = this.kinds.tally(nodes).map(([kind]) => {
      const alike = nodes.filter((node) => this.kinds.of(node) === kind);
      return this.section(kind, alike, open);
    });
    const first = hubs.length ? [this.section("most ties", hubs.slice(0, HUBS))] : [];
    this.show(
      `${title} ${nodes[0]?.id ?? ""}`,
      [make("h2", "", title), make("p", "", note)],
      [...first, ...sections],
    );
  }

  matches(found: Vertex[], total: number, current?: Vertex): void {
    const hint = found.length
      ? "Up and Down choose one, and Enter opens it."
      : "No id or title here has these words.";
    const heading = [make("h2", "", `${found.length} of ${count(total, "node")}`), make("p", "", hint)];
    const rows = found.map((node) => this.row(node));
    const row = current && rows[found.indexOf(current)];
    row?.classList.add("chosen");
    this.show(`search ${found.length}`, heading, [make("ul", "", ...rows)]);
    row?.scrollIntoView({ block: "nearest" });
  }

  private show(subject: string, heading: HTMLElement[], sections: HTMLElement[]): void {
    const list = element("list");
    const [top, hadFocus] = [
      subject === this.subject ? list.scrollTop : 0,
      list.contains(document.activeElement),
    ];
    this.subject = subject;
    element("detail").replaceChildren(...heading);
    element("ties").replaceChildren(...sections);
    list.scrollTop = top;
    if (hadFocus) element("canvas").focus();
  }

  private section(name: string, nodes: Vertex[], open = true): HTMLElement {
    const summary = make(
      "summary",
      "",
      make("span", "relation", name),
      make("small", "", String(nodes.length)),
    );
    const rows = make("ul", "", ...nodes.map((node) => this.row(node)));
    return Object.assign(make("details", "", summary, rows), { open });
  }

  private row(node: Vertex): HTMLElement {
    const [name] = names(node);
    const choose = this.kinds.labelled(this.button("choose", node, ""), node);
    const open = !node.stub && this.button("open", node, "Open");
    if (open) open.ariaLabel = `Open ${name}`;
    return make("li", "", choose, open);
  }

  private button(action: Action, node: Vertex, label: string): HTMLElement {
    const button = make("button", action, label);
    button.addEventListener("click", ({ shiftKey, detail }) => {
      // The second click of a double click would fall on the next node's list.
      if (detail < 2) this.act(shiftKey ? "centre" : action, node);
    });
    return button;
  }
}
