// What rests on a decision that the user has superseded, listed in Problems until it is dealt with.
import * as vscode from "vscode";
import type { Dependant } from "./protocol";
import type { Server } from "./server";

export class Dependants implements vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection("uds-dependants");
  // A decision stays here even with nothing left to list, since an undo may bring a dependant back.
  private readonly decisions = new Set<string>();
  private queue = Promise.resolve(); // So that an older list never replaces a newer one.

  constructor(private readonly server: Server) {
    server.onDidChange(() => this.refresh());
  }

  /** List a document's dependants, and say whether it has any. It has none unless it is a superseded decision. */
  async follow(decision: string): Promise<boolean> {
    if (!(await this.of(decision)).length) return false;
    this.decisions.add(decision);
    await this.refresh();
    await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
    await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
    return true;
  }

  clear(): Promise<void> {
    this.decisions.clear();
    return this.refresh();
  }

  dispose(): void {
    this.problems.dispose();
  }

  private async of(uri: string): Promise<Dependant[]> {
    // Without a server there is nothing to list, and the status item says why.
    return (await this.server.ask("uds/dependants", { textDocument: { uri } }).catch(() => null)) ?? [];
  }

  private refresh(): Promise<void> {
    return (this.queue = this.queue.then(async () => {
      const found = (await Promise.all([...this.decisions].map((uri) => this.of(uri)))).flat();
      void vscode.commands.executeCommand("setContext", "uds.hasDependants", found.length > 0);
      this.problems.clear();
      this.problems.set(found.map((one) => [vscode.Uri.parse(one.location.uri), [problem(one)]]));
    }));
  }
}

function problem({ location, message }: Dependant): vscode.Diagnostic {
  const { start, end } = location.range;
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  // The server's own diagnostic there is a hint, and Problems leaves hints out.
  const diagnostic = new vscode.Diagnostic(range, message, vscode.DiagnosticSeverity.Information);
  diagnostic.source = "uds dependants";
  return diagnostic;
}
