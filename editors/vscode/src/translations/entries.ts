// The coverage report as the rows of a tree.
import { posix } from "node:path";
import * as vscode from "vscode";
import type { Coverage } from "../protocol";

type File = Coverage["files"][number];
type Variant = File["variants"][string];
type State = Variant["state"] | "awaits review";

// In the order of a translator's work.
const STATES: Record<State, { name: string; icon: string; colour: string }> = {
  drifted: { name: "Drifted", icon: "warning", colour: "list.warningForeground" },
  "awaits review": { name: "Awaits review", icon: "edit", colour: "charts.blue" },
  missing: { name: "Missing", icon: "circle-large-outline", colour: "descriptionForeground" },
  current: { name: "Current", icon: "pass", colour: "testing.iconPassed" },
};
const ORDER = Object.keys(STATES) as State[];
// Each skill and plug-in has a file of one of these names, so its folder tells which it is.
const COMMON_NAMES = /^(SKILL|README|guide|instructions)\.md$/i;

export class Entry extends vscode.TreeItem {
  parent?: Entry;
  canonical?: vscode.Uri;
  variant?: vscode.Uri;

  constructor(
    label: string,
    fields: Partial<Entry>,
    readonly children: Entry[] = [],
  ) {
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    super(label, children.length ? Collapsed : None);
    Object.assign(this, fields);
    for (const child of children) child.parent = this;
  }
}

export function entries(projects: Coverage[], byFile: boolean): Entry[] {
  const rows = (project: Coverage) => (byFile ? files(project) : locales(project));
  if (projects.length < 2) return projects.flatMap(rows);
  return projects.map((project) => {
    const name = posix.basename(vscode.Uri.parse(project.root).path);
    const fields = { id: project.root, iconPath: new vscode.ThemeIcon("root-folder"), ...expanded(true) };
    return new Entry(name, fields, rows(project));
  });
}

export function uriIn(project: Coverage, path: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.Uri.parse(project.root), path);
}

/** Coverage counts a new translation as drifted, though its canonical file has not changed. */
export function stateOf({ state, awaitsReview }: Variant): State {
  return awaitsReview ? "awaits review" : state;
}

function locales(project: Coverage): Entry[] {
  return project.locales.map((locale) => {
    const having = (state: State) =>
      project.files.filter(({ variants }) => variants[locale] && stateOf(variants[locale]) === state);
    const groups = ORDER.filter((state) => having(state).length).map((state) => {
      const left = (file: File) => file.variants[locale]?.toDo ?? 0;
      const mostFirst = having(state).sort((one, other) => left(other) - left(one));
      const rows = mostFirst.map((file) => translation(project, file, locale, ...named(file)));
      const id = `${project.root} ${locale} ${state}`;
      const open = expanded((state === "drifted" || state === "awaits review") && rows.length <= 12);
      const toDo = mostFirst.reduce((sum, file) => sum + left(file), 0);
      const description = count(rows.length, "file") + (toDo ? ` · ${count(toDo, "section")} to do` : "");
      return new Entry(STATES[state].name, { id, description, ...open }, rows);
    });
    const total = project.files.filter((file) => locale in file.variants).length;
    const current = having("current").length;
    const fields = {
      id: `${project.root} ${locale}`,
      description: `${Math.floor((100 * current) / total)}% current · ${current} of ${total}`,
      iconPath: new vscode.ThemeIcon("globe"),
    };
    return new Entry(locale, { ...fields, ...expanded(project.locales.length <= 3) }, groups);
  });
}

/** The folders and files directly in a folder, whose path is empty or ends in a slash. */
function files(project: Coverage, inside = project.files, folder = ""): Entry[] {
  const below = (file: File) => /^[^/]+\//.exec(file.path.slice(folder.length))?.[0];
  const folders = [...new Set(inside.flatMap((file) => below(file) ?? []))].flatMap((name) => {
    const held = inside.filter((file) => below(file) === name);
    // A skill with nothing but its SKILL.md needs no level of its own.
    if (held.length === 1) return held.map((file) => fileEntry(project, file, folder));
    const current = held.filter((file) => worst([file]) === "current").length;
    const fields = {
      id: `${project.root} ${folder}${name}`,
      description: `${current} of ${held.length} current`,
      iconPath: icon(worst(held)),
      ...expanded(project.files.length <= 30),
    };
    return new Entry(name.slice(0, -1), fields, files(project, held, folder + name));
  });
  return [
    ...folders,
    ...inside.filter((file) => !below(file)).map((file) => fileEntry(project, file, folder)),
  ];
}

function fileEntry(project: Coverage, file: File, folder: string): Entry {
  const variants = Object.entries(file.variants).map(([locale, one]) => [locale, stateOf(one)] as const);
  const states = variants.map(([locale, state]) => `${locale} ${state}`);
  const fields = {
    id: `${project.root} ${file.path}`,
    description: states.filter((words) => !words.endsWith("current")).join(" · "),
    tooltip: [file.path, ...states].join("\n"),
    iconPath: icon(worst([file])),
    contextValue: "file",
    canonical: uriIn(project, file.path),
  };
  const rows = variants.map(([locale, state]) => translation(project, file, locale, locale, state));
  return new Entry(file.path.slice(folder.length), fields, rows);
}

function worst(held: File[]): State {
  const states = held.flatMap((file) => Object.values(file.variants).map(stateOf));
  return ORDER.find((state) => states.includes(state)) ?? "current";
}

function translation(project: Coverage, file: File, locale: string, label: string, note: string): Entry {
  const found = file.variants[locale] as Variant;
  const [state, { path, reason, toDo, evidence }] = [stateOf(found), found];
  const work = toDo ? `${count(toDo, "section")} to do` : "";
  const basis = evidence.length ? `Judged by ${evidence.join(", ")}` : "";
  const [canonical, variant] = [uriIn(project, file.path), uriIn(project, path)];
  return new Entry(label, {
    id: `${project.root} ${file.path} ${locale}`,
    description: [toDo && `${toDo} to do`, note].filter(Boolean).join(" · "),
    tooltip: [path, reason.replaceAll("`", "") || STATES[state].name, work, basis].filter(Boolean).join("\n"),
    accessibilityInformation: { label: [file.path, locale, state, work].filter(Boolean).join(", ") },
    iconPath: icon(state),
    contextValue: state,
    command: {
      title: "Open",
      command: found.state === "drifted" ? "uds.desk.open" : "vscode.open",
      arguments: [state === "missing" ? canonical : variant],
    },
    canonical,
    variant,
  });
}

/** A name that tells the file apart, and the folder above it. */
function named(file: File): [string, string] {
  const parts = file.path.split("/");
  const name = parts.splice(parts.length > 2 && COMMON_NAMES.test(posix.basename(file.path)) ? -2 : -1);
  return [name.join("/"), parts.join("/")];
}

function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function icon(state: State): vscode.ThemeIcon {
  return new vscode.ThemeIcon(STATES[state].icon, new vscode.ThemeColor(STATES[state].colour));
}

function expanded(open: boolean): Partial<Entry> {
  return open ? { collapsibleState: vscode.TreeItemCollapsibleState.Expanded } : {};
}
