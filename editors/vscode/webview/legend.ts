// The legend of kinds and relations. Each entry is also the filter for what it names.
import type { Vertex } from "../src/protocol";
import { element, make, shape } from "./dom";
import type { Kinds } from "./kinds";
import { byWording, grouped, type Net, wording } from "./net";

export class Legend {
  private readonly hidden = new Set<string>();

  constructor(
    private readonly kinds: Kinds,
    private readonly onFilter: () => void,
  ) {}

  readonly showsNode = (node: Vertex): boolean => !this.hidden.has(`kind ${this.kinds.of(node)}`);
  readonly showsEdge = (edge: string): boolean => !this.hidden.has(`edge ${edge}`);

  draw(net: Net): void {
    const nodes = [...net.nodes.values()];
    const kinds = this.kinds
      .tally(nodes)
      .map(([kind, number]) => [`kind ${kind}`, this.kinds.swatch(kind), kind, number] as const);
    const edges = [...grouped(net.arcs, ({ edge }) => edge)]
      .sort(([a], [b]) => byWording(wording(a), wording(b)))
      .map(([edge, arcs]) => [`edge ${edge}`, sample(edge), wording(edge), arcs.length] as const);
    const filters = [...kinds, ...edges];
    // A filter that has no entry could not be turned off again.
    for (const key of this.hidden) if (!filters.some(([one]) => one === key)) this.hidden.delete(key);
    const marks = (["stub", "superseded"] as const)
      .filter((mark) => nodes.some((node) => node[mark]))
      .map((mark) => make("span", "mark", make("i", `swatch ${mark}`), mark));
    const buttons = filters.map(([key, sign, name, number]) => this.filter(key, sign, name, number));
    element("legend").replaceChildren(...buttons.toSpliced(kinds.length, 0, ...marks));
  }

  private filter(key: string, sign: Element, name: string, number: number): HTMLElement {
    const button = make("button", "", sign, make("span", "", name), make("small", "", String(number)));
    button.title = `Show or hide: ${name}`;
    button.ariaPressed = String(!this.hidden.has(key));
    button.addEventListener("click", () => {
      if (!this.hidden.delete(key)) this.hidden.add(key);
      button.ariaPressed = String(!this.hidden.has(key));
      this.onFilter();
    });
    return button;
  }
}

function sample(edge: string): Element {
  return shape("svg", { width: "26", height: "10" }, shape("path", { d: "M0 5H25", "data-edge": edge }));
}
