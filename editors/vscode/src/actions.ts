// Commands that apply one of the server's code actions, so that the edit is written in one place.
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { tell } from "./messages";

/** VS Code's own "Fix All" would run every other extension's fixes too. */
export async function fixAll(uri: vscode.Uri): Promise<void> {
  const actions = await offered(uri, vscode.CodeActionKind.SourceFixAll);
  const { edit, command } = actions.find((action) => action.title.includes("safe UDS")) ?? {};
  if (!edit) tell("Nothing was changed: this file has no safe UDS fix.");
  else if ((await vscode.workspace.applyEdit(edit)) && command)
    await vscode.commands.executeCommand(command.command, ...((command.arguments ?? []) as unknown[]));
}

let creating: Promise<unknown> = Promise.resolve();

/** One at a time, so that the second click of a double click finds the file and only opens it. */
export function createVariant(canonical: vscode.Uri, variant: vscode.Uri): Promise<void> {
  const done = creating.then(async () => {
    const isNew = !existsSync(variant.fsPath);
    if (isNew) await create(canonical, variant);
    const { document } = await vscode.window.showTextDocument(variant, { preview: false });
    if (isNew) await document.save();
  });
  creating = done.catch(() => undefined);
  return done;
}

async function create(canonical: vscode.Uri, variant: vscode.Uri): Promise<void> {
  await vscode.workspace.openTextDocument(canonical);
  const actions = await offered(canonical, vscode.CodeActionKind.Refactor);
  const edit = actions.find((action) => action.edit?.has(variant))?.edit;
  if (!edit || !(await vscode.workspace.applyEdit(edit))) {
    throw new Error(
      `Nothing was created. Check that ${vscode.workspace.asRelativePath(variant)} can be written.`,
    );
  }
}

function offered(uri: vscode.Uri, kind: vscode.CodeActionKind): Thenable<vscode.CodeAction[]> {
  const top = new vscode.Range(0, 0, 0, 0);
  return vscode.commands.executeCommand("vscode.executeCodeActionProvider", uri, top, kind.value);
}
