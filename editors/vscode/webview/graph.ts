// The graph's page: what is chosen, the controls, the pointer and the keyboard.
import type { News, Scene } from "../src/graph/messages";
import type { Picture, Vertex } from "../src/protocol";
import { count, element } from "./dom";
import { Drawing, type Spot } from "./drawing";
import { Kinds } from "./kinds";
import { Legend } from "./legend";
import { type Action, List } from "./list";
import { Net } from "./net";

const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};
const STEP = 1.25;
const WHOLE_NOTE =
  "It has the declared relations and markers. Choose a node to see all its ties, also to code.";

const extension = acquireVsCodeApi();
const [canvas, hops] = [element("canvas"), element("hops") as HTMLSelectElement];
const [find, follow] = [element("find") as HTMLInputElement, element("follow") as HTMLInputElement];
const kinds = new Kinds();
const drawing = new Drawing(kinds);
const list = new List(kinds, act);
const legend = new Legend(kinds, () => redraw(true));

let whole = new Net({ nodes: [], edges: [], focus: null }); // As the server gave it.
let shown = whole; // What the filters leave of that.
let around: Net | undefined; // The chosen node with all its ties, of which the picture may have only some.
let chosen: Spot | undefined;
let [drawn, aroundLook] = ["", ""]; // To tell a new picture from the same one again.

function chosenNode(): Vertex | undefined {
  return chosen && "node" in chosen ? chosen.node : undefined;
}

function found(): Vertex[] | undefined {
  const words = find.value.toLowerCase().match(/\S+/g);
  if (!words) return undefined;
  // Before the nodes that only have the text in their title come those whose id starts with it.
  const rank = ({ id }: Vertex) => Number(!id.toLowerCase().startsWith(words[0]));
  return [...shown.nodes.values()]
    .filter(({ id, title }) => words.every((word) => `${id} ${title}`.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b));
}

function fillList(): void {
  const [matches, node, all] = [found(), chosenNode() ?? shown.focus, [...shown.nodes.values()]];
  if (matches) list.matches(matches, all.length, chosenNode());
  else if (chosen && "group" in chosen) {
    const { members, caption } = chosen.group;
    list.nodes(
      [count(members.length, "node"), caption].filter(Boolean).join(", "),
      "Choose one to see its ties.",
      members,
      shown,
    );
  } else if (node) {
    const full = node !== shown.focus && around?.focus?.target === node.target && around.tiesOf(around.focus);
    const ties = full || whole.tiesOf(node);
    const kept = ties.filter(({ other, arc }) => legend.showsNode(other) && legend.showsEdge(arc.edge));
    list.ties(node, kept, ties.length - kept.length, node === shown.focus);
  } else if (whole.nodes.size) list.nodes("Whole graph", WHOLE_NOTE, all, shown);
  else list.nodes("No document declares an id yet", "Try id: SPEC-001 in a file's frontmatter.", [], shown);
}

function choose(spot?: Spot, zoom = true): void {
  chosen = spot;
  drawing.choose(spot, zoom);
  fillList();
  askForTies();
}

function askForTies(): void {
  const node = chosenNode();
  if (node && node !== shown.focus && !find.value)
    extension.postMessage({ type: "ties", target: node.target });
}

function act(action: Action, node: Vertex): void {
  const here = shown.find(node.target);
  if (action === "choose" || find.value) {
    find.value = "";
    if (here) choose({ node: here });
  }
  if (action !== "choose") extension.postMessage({ type: action, target: node.target });
  else if (!here) extension.postMessage({ type: "centre", target: node.target });
}

function activate(spot: Spot, action: Action): void {
  if ("node" in spot) act(action, spot.node);
  else {
    find.value = "";
    drawing.toggle(spot.group, spot.more);
    choose({ group: spot.group }, false);
  }
}

function redraw(anew: boolean): void {
  shown = whole.filtered(legend.showsNode, legend.showsEdge);
  drawing.draw(shown, anew);
  chosen = drawing.current(chosen);
  drawing.choose(chosen, false);
  const left = whole.nodes.size - shown.nodes.size;
  element("summary").textContent = [
    `${count(shown.nodes.size, "node")}, ${count(shown.arcs.length, "tie")}`,
    drawing.undrawn && `${drawing.undrawn.toLocaleString("en")} only in the list`,
    left && `${count(left, "node")} hidden`,
  ]
    .filter(Boolean)
    .join(" · ");
  fillList();
}

function reset(): void {
  find.value = "";
  chosen = undefined;
  redraw(true);
}

function show({ picture, problem, ...scene }: Scene): void {
  hops.value = String(scene.hops);
  hops.hidden = element("whole").hidden = picture.focus === null;
  follow.checked = scene.following;
  element("problem").textContent = problem.replaceAll("`", "");
  if (look(picture) !== drawn) {
    const moved = picture.focus !== (whole.focus?.id ?? null);
    [drawn, whole] = [look(picture), new Net(picture)];
    kinds.learn(picture.nodes, whole.focus);
    legend.draw(whole);
    if (moved) reset();
    else redraw(false);
  }
  askForTies(); // They may have changed beyond the picture.
}

function takeTies(picture: Picture): void {
  const net = new Net(picture);
  // An answer that says nothing new would only take the focus from the list.
  if (net.focus?.target !== chosenNode()?.target || look(picture) === aroundLook) return;
  [around, aroundLook] = [net, look(picture)];
  fillList();
}

function look(picture: Picture): string {
  return JSON.stringify(picture, (key, value: unknown) => (key === "location" ? undefined : value));
}

function onSearchKey({ key, shiftKey }: KeyboardEvent, matches: Vertex[]): boolean {
  const [step, at] = [ARROWS[key]?.[1], matches.findIndex((node) => node === chosenNode())];
  const node = step
    ? matches.at((at < 0 ? Math.min(step, 0) : at + step) % matches.length)
    : matches[Math.max(at, 0)];
  if (step && node) choose({ node });
  else if (key === "Enter" && node) act(shiftKey ? "centre" : "open", node);
  else return false;
  return true;
}

function onKey(event: KeyboardEvent): boolean {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target === hops) return false;
  const [matches, arrow, typing] = [found(), ARROWS[key], target === find];
  const onControl = (target as Element).matches("button, summary, #follow");
  const spot = chosen ?? (shown.focus && { node: shown.focus });
  if (key === "Escape") reset();
  else if (onControl && !arrow) return false;
  else if (matches) return onSearchKey(event, matches);
  else if (arrow && onControl && element("ties").contains(target as Node)) stepInList(target, arrow[1]);
  else if (arrow) choose(drawing.next(...arrow));
  else if (key === "Enter" && spot) activate(spot, event.shiftKey ? "centre" : "open");
  else if (typing) return false;
  else if (key === "+" || key === "=" || key === "-") drawing.viewport.zoomBy(key === "-" ? 1 / STEP : STEP);
  else if (key === "/") find.focus();
  else return false;
  return true;
}

function stepInList(from: EventTarget | null, step: number): void {
  const rows = [...element("ties").querySelectorAll<HTMLElement>("summary, [open] .choose")];
  const at = rows.findIndex((row) => row === from || row.nextSibling === from);
  rows[at + step]?.focus();
}

function onClick(event: MouseEvent): void {
  // The first click of a double click has moved the picture, so the second may fall anywhere.
  if (event.detail > 1) {
    const node = chosenNode();
    if (node && event.detail === 2) act("open", node);
    return;
  }
  const spot = drawing.spotAt(event.target);
  if (spot) activate(spot, event.shiftKey ? "centre" : "choose");
}

canvas.addEventListener("click", onClick);
canvas.addEventListener("contextmenu", (event) => {
  const spot = drawing.spotAt(event.target);
  event.preventDefault();
  if (spot && "node" in spot) act("centre", spot.node);
});
document.addEventListener("keydown", (event) => onKey(event) && event.preventDefault());
find.addEventListener("input", () => choose());
element("in").addEventListener("click", () => drawing.viewport.zoomBy(STEP));
element("out").addEventListener("click", () => drawing.viewport.zoomBy(1 / STEP));
element("fit").addEventListener("click", () => drawing.viewport.fit());
element("whole").addEventListener("click", () => extension.postMessage({ type: "whole" }));
hops.addEventListener("change", () => extension.postMessage({ type: "hops", hops: Number(hops.value) }));
follow.addEventListener("change", () => extension.postMessage({ type: "follow", following: follow.checked }));
element("listed").addEventListener("change", () => element("list").toggleAttribute("hidden"));

let resizing = 0;
new ResizeObserver(() => {
  clearTimeout(resizing);
  resizing = setTimeout(() => drawn && canvas.offsetWidth && drawing.viewport.untouched && redraw(true), 80);
}).observe(canvas, { box: "border-box" });
window.addEventListener("message", ({ data: news }: MessageEvent<News>) => {
  if (news.type === "scene") show(news);
  else takeTies(news.picture);
});
window.addEventListener("focus", () => document.activeElement === document.body && canvas.focus());
extension.postMessage({ type: "ready" });
