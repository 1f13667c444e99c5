// The canonical file as it was translated, against the file now, in VS Code's diff editor.
import { posix } from "node:path";
import * as vscode from "vscode";
import { tell } from "./messages";
import type { Server } from "./server";

export const SCHEME = "uds-translated";

export class DriftDiffs implements vscode.TextDocumentContentProvider {
  constructor(private readonly server: Server) {}

  async show(variant: vscode.Uri): Promise<void> {
    const change = await this.change(variant.toString());
    const canonical = vscode.Uri.parse(change.canonical);
    if (!change.diff) {
      const name = vscode.workspace.asRelativePath(canonical);
      tell(`Nothing has changed since ${change.date} in ${name}.`);
      return;
    }
    // The canonical's path gives the old text its language, and the commit makes each text a new document.
    const before = canonical.with({ scheme: SCHEME, query: variant.toString(), fragment: change.commit });
    const title = `${posix.basename(canonical.path)} (as translated, ${change.date} ↔ now)`;
    await vscode.commands.executeCommand("vscode.diff", before, canonical, title, { preview: false });
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    return (await this.change(uri.query)).before;
  }

  private change(uri: string) {
    return this.server.ask("uds/drift", { textDocument: { uri } });
  }
}
