// The server's worklists as the items of a tree.
import { posix } from "node:path";
import * as vscode from "vscode";
import type { Row, Worklist } from "../protocol";

const ICONS: Record<Row["kind"], string> = {
  document: "book",
  stub: "question",
  requirement: "checklist",
  code: "code",
  test: "beaker",
  evidence: "link",
};
// Up to so many rows, a section or what its rows rest on is open from the start.
const OPEN_ROWS = 40;
const OPEN_REASONS = 3;

export class Item extends vscode.TreeItem {
  /** The file of a document, on which a graph can centre. */
  document?: vscode.Uri;

  constructor(
    label: string,
    fields: Partial<Item>,
    readonly children: Item[] = [],
    open = false,
  ) {
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    super(label, children.length ? (open ? Expanded : Collapsed) : None);
    Object.assign(this, fields);
  }
}

/** One project's summary stands above the tree, where it wraps. Those of several stand in it. */
export function items(lists: Worklist[]): Item[] {
  if (lists.length < 2) return lists.flatMap(sections);
  return lists.map((list) => {
    const name = posix.basename(vscode.Uri.parse(list.root).path);
    const iconPath = new vscode.ThemeIcon("root-folder");
    const said = aside(words(list.summary), "info");
    return new Item(name, { id: list.root, iconPath }, [said, ...sections(list)], true);
  });
}

export function words(message: string): string {
  return message.replaceAll("`", "");
}

function sections({ root, sections, notes }: Worklist): Item[] {
  const total = sections.reduce((sum, { rows }) => sum + rows.length, 0);
  const groups = sections.map(({ label, rows }) => {
    const id = `${root} ${label}`;
    // Requirements are many, and would push the next spec out of sight.
    const brief = rows.length <= OPEN_REASONS && rows.some((row) => row.rows.some(isEvidence));
    const fields = { id, description: String(rows.length) };
    return new Item(label, fields, listed(root, id, rows, brief), total <= OPEN_ROWS);
  });
  return [...groups, ...notes.map((note) => aside(words(note), "info"))];
}

function listed(root: string, parent: string, rows: Row[], open: boolean): Item[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    // By name and not by place, so that a row stays open while others come and go.
    const name = `${parent} ${row.label} ${row.path ?? ""}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return item(root, `${name} ${seen.get(name) ?? 0}`, row, open);
  });
}

function item(root: string, id: string, row: Row, open: boolean): Item {
  const { kind, label, title, reason, path, line } = row;
  const uri = path === null ? undefined : vscode.Uri.joinPath(vscode.Uri.parse(root), path);
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  const fields = {
    id,
    description: title || reason,
    tooltip: [`${label}  ${title}`.trim(), reason, path].filter(Boolean).join("\n"),
    accessibilityInformation: { label: [label, title, reason].filter(Boolean).join(", ") },
    iconPath: new vscode.ThemeIcon(ICONS[kind]),
    contextValue: kind,
    command: uri && { title: "Open", command: "vscode.open", arguments: [uri, { selection }] },
    document: kind === "document" ? uri : undefined,
  };
  // A side bar has no room for both a title and a reason on one line, nor for more than a clause.
  const clauses = title && reason && kind !== "requirement" ? reason.split(/ · |, (?=which )/) : [];
  const why = clauses.map((clause) => aside(clause, "arrow-small-right"));
  return new Item(label, fields, [...why, ...listed(root, id, row.rows, false)], open);
}

function aside(text: string, icon: string): Item {
  return new Item(text, { tooltip: text, iconPath: new vscode.ThemeIcon(icon) });
}

function isEvidence({ kind }: Row): boolean {
  return kind === "evidence";
}
