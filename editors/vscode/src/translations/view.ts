// The translations view: keeps the tree, its badge and the drift button in step with the server.
import * as vscode from "vscode";
import { lasting } from "../lasting";
import type { Coverage } from "../protocol";
import { tell } from "../messages";
import type { Server } from "../server";
import { entries, type Entry, stateOf, uriIn } from "./entries";

const BY_FILE = "uds.translationsByFile";

export class TranslationsView implements vscode.TreeDataProvider<Entry>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView("uds.translations", {
    treeDataProvider: this,
    showCollapseAll: true,
  });
  private projects: Coverage[] = [];
  private roots: Entry[] = [];
  private asking = 0;
  private answered = 0;
  private isRead = false; // Whether VS Code has ever asked for rows.

  constructor(
    private readonly server: Server,
    private readonly state: vscode.Memento,
  ) {
    // A report covers every file, so while the view is hidden its badge waits for a save.
    server.onDidChange(({ onlyTyping }) => (this.view.visible || !onlyTyping) && this.refresh());
    this.view.onDidChangeVisibility(({ visible }) => visible && this.refresh());
  }

  getTreeItem(entry: Entry): Entry {
    entry.command &&= lasting(entry.command);
    return entry;
  }

  getChildren(entry?: Entry): Entry[] {
    this.isRead = true;
    return entry?.children ?? this.roots;
  }

  getParent(entry: Entry): Entry | undefined {
    return entry.parent;
  }

  async group(byFile: boolean): Promise<void> {
    await this.state.update(BY_FILE, byFile);
    this.draw();
  }

  async show(): Promise<void> {
    await this.server.ready();
    await this.refresh();
    if (this.roots.length) await vscode.commands.executeCommand("uds.translations.focus");
    else if (this.server.running)
      tell("No translation was found. Name your layout under `translations` in .uds/lsp.yaml.");
  }

  /** Show one canonical file with its locales. */
  async reveal(canonical: vscode.Uri): Promise<void> {
    await this.refresh();
    await this.group(true);
    const all = (rows: Entry[]): Entry[] => rows.flatMap((row) => [row, ...all(row.children)]);
    const entry = all(this.roots).find((row) => row.canonical?.fsPath === canonical.fsPath);
    if (entry) await this.view.reveal(entry, { expand: true, focus: true });
  }

  dispose(): void {
    this.view.dispose();
  }

  private async refresh(): Promise<void> {
    const turn = ++this.asking;
    // Without a server there is nothing to show, and the status item says why.
    const projects = await this.server.ask("uds/coverage", {}).catch(() => []);
    if (turn < this.answered) return; // The server may answer a later question first.
    this.answered = turn;
    if (JSON.stringify(projects) === JSON.stringify(this.projects)) return;
    this.projects = projects;
    this.draw();
  }

  private draw(): void {
    const byFile = this.state.get(BY_FILE, false);
    const drifted = this.projects.flatMap((project) =>
      project.files
        .flatMap((file) => Object.values(file.variants))
        .filter((variant) => stateOf(variant) === "drifted")
        .map((variant) => uriIn(project, variant.path).fsPath),
    );
    this.roots = entries(this.projects, byFile);
    this.view.badge = { value: drifted.length, tooltip: `${drifted.length} drifted` };
    // A refresh during its first reading makes VS Code lose the rows of all locales but the first.
    if (this.isRead) this.changes.fire(undefined);
    const context = {
      [BY_FILE]: byFile,
      "uds.drifted": drifted,
      "uds.hasTranslations": this.roots.length > 0,
    };
    for (const pair of Object.entries(context)) void vscode.commands.executeCommand("setContext", ...pair);
  }
}
