// Finding the graph's centre again after its id, its function or its file has been renamed.
import * as vscode from "vscode";
import type { Picture, Question, Vertex } from "../protocol";

type Ask = (question: Partial<Question>) => Promise<Picture>;

/** The node with its location after these files or folders have moved. */
export function movedTo(node: Vertex, moves: vscode.FileRenameEvent["files"]): Vertex {
  const { location } = node;
  for (const { oldUri, newUri } of moves) {
    const old = oldUri.toString();
    if (location && `${normal(location.uri)}/`.startsWith(`${old}/`))
      return {
        ...node,
        location: { ...location, uri: newUri.toString() + normal(location.uri).slice(old.length) },
      };
  }
  return node;
}

/** The new node that stands where the old one stood or, after a move outside the editor, has its title. */
export async function renamed(old: Vertex, before: Picture, ask: Ask): Promise<Vertex | undefined> {
  if (!old.location) return undefined;
  const { uri, range } = old.location;
  const isNew = (node: Vertex) => !before.nodes.some(({ id, stub }) => id === node.id && !stub);
  const isCode = ({ id, path }: Vertex) => id === path || id.startsWith(`${path ?? ""}:`);
  const here = { textDocument: { uri }, position: range.start, target: undefined, maxHops: 1 };
  const there = await ask(here).catch(() => undefined);
  const heir = there?.nodes.find(({ id }) => id === there.focus);
  if (heir?.location && normal(heir.location.uri) === normal(uri) && isNew(heir)) {
    if (!isCode(old) || heir.kind === old.kind) return heir;
  }
  const all = old.title ? await ask({ whole: true }).catch(() => undefined) : undefined;
  const alike = all?.nodes.filter((node) => node.title === old.title && node.kind === old.kind) ?? [];
  return alike.length === 1 ? alike.find(isNew) : undefined;
}

/** The server and VS Code escape a URI's characters differently. */
function normal(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}
