// The translations view: keeps the tree, its badge and the drift button in step with the server.
import * as vscode from "vscode";
import type { Coverage } from "../protocol";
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

  constructor(
    private readonly server: Server,
    private readonly state: vscode.Memento,
  ) {
    // A report covers every file, so while the view is hidden its badge waits for a save.
    server.onDidChange(({ onlyTyping }) => (this.view.visible || !onlyTyping) && this.refresh());
    this.view.onDidChangeVisibility(({ visible }) => visible && this.refresh());
  }

  getTreeItem(entry: Entry): Entry {
    return entry;
  }

  getChildren(entry?: Entry): Entry[] {
    return entry?.children ?? this.roots;
  }

  getParent(entry: Entry): Entry | undefined {
    return entry.parent;
  }

  async group(byFile: boolean): Promise<void> {
    await this.state.update(BY_FILE, byFile);
    this.draw();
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
    // Without a server there is nothing to show, and the status item says why.
    const projects = await this.server.ask("uds/coverage", {}).catch(() => []);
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
    this.changes.fire(undefined);
    const context = {
      [BY_FILE]: byFile,
      "uds.drifted": drifted,
      "uds.hasTranslations": this.roots.length > 0,
    };
    for (const pair of Object.entries(context)) void vscode.commands.executeCommand("setContext", ...pair);
  }
}
