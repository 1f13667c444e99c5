// Nodes are told apart by the prefix of their id, such as FEAT or TASK, and each prefix has a colour.
import type { Vertex } from "../src/protocol";
import { make } from "./dom";
import { grouped } from "./net";

const CODE = ["function", "class", "module"];
const PREFIX = /^([A-Z][A-Z0-9]*)[-_](?=.*\d)/;
const OTHER = "other";
// Hues, the most unlike first. The first four are kept for the kinds that every project has.
const HUES = [255, 60, 145, 305, 195, 20, 100, 345, 225, 170, 280];
const USUAL: Record<string, number> = { spec: 255, decision: 60, code: 145, memory: 305 };

function family({ kind }: Vertex): string {
  return CODE.includes(kind) ? "code" : kind;
}

function prefix(node: Vertex): string {
  return (family(node) !== "code" && PREFIX.exec(node.id)?.[1]) || family(node);
}

export class Kinds {
  private hues = new Map<string, number>();

  /** Give colours to the commonest kinds. One that was on the screen before keeps its own. */
  learn(nodes: Vertex[], focus?: Vertex): void {
    const weight = (group: Vertex[]) => (focus && group.includes(focus) ? nodes.length + 1 : group.length);
    const common = [...grouped(nodes, prefix)]
      .sort(([, one], [, other]) => weight(other) - weight(one))
      .slice(0, HUES.length);
    const hues = new Map([...this.hues].filter(([name]) => common.some(([kind]) => kind === name)));
    const give = (name: string, ...wanted: (number | undefined)[]) => {
      const hue = wanted.find((one) => one !== undefined && ![...hues.values()].includes(one));
      if (hue !== undefined && !hues.has(name)) hues.set(name, hue);
    };
    for (const [name, [first]] of common) give(name, first && USUAL[family(first)]);
    for (const [name] of common) give(name, ...HUES);
    this.hues = hues;
  }

  of(node: Vertex): string {
    return this.hues.has(prefix(node)) ? prefix(node) : OTHER;
  }

  /** The kinds among these nodes, each with its number, the commonest first. */
  tally(nodes: Iterable<Vertex>): [string, number][] {
    return [...grouped(nodes, (node) => this.of(node))]
      .map(([kind, group]): [string, number] => [kind, group.length])
      .sort(([kind, one], [other, two]) => Number(kind === OTHER) - Number(other === OTHER) || two - one);
  }

  tinted<T extends HTMLElement>(target: T, kind: string): T {
    target.classList.add("tinted");
    if (this.hues.has(kind)) target.style.setProperty("--hue", String(this.hues.get(kind)));
    else target.classList.add("grey");
    return target;
  }

  swatch(kind: string): HTMLElement {
    return this.tinted(make("i", "swatch"), kind);
  }

  /** A node in words: its whole name and title, and whether it is no longer in force. */
  labelled<T extends HTMLElement>(target: T, node: Vertex): T {
    const [name, title] = names(node);
    target.append(make("b", "name", name));
    if (title) target.append(" ", make("span", "title", title));
    if (node.superseded) target.append(" ", make("em", "", "superseded"));
    target.classList.toggle("stub", node.stub);
    target.classList.toggle("superseded", node.superseded);
    target.classList.toggle("code", family(node) === "code");
    return this.tinted(target, this.of(node));
  }
}

/** So many of a kind. A prefix has no plural. */
export function amount(number: number, kind: string): string {
  const plural = kind === "memory" ? "memories" : /^[a-z]/.test(kind) ? `${kind}s` : kind;
  return `${number} ${kind === "code" ? "in code" : number === 1 ? kind : plural}`;
}

export function names(node: Vertex): [string, string] {
  if (family(node) !== "code")
    return [node.id, node.stub ? "no document" : node.title === node.id ? "" : node.title];
  const [file = node.id, folder] = node.path?.split("/").reverse() ?? [];
  return node.kind === "module" ? [file, folder ? `in ${folder}` : ""] : [node.title, file];
}
