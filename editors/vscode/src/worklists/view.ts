// A view of one of the server's worklists. It asks only while it can be seen.
import * as vscode from "vscode";
import { lasting } from "../lasting";
import { reason } from "../messages";
import type { Worklist } from "../protocol";
import type { Server } from "../server";
import { type Item, items, words } from "./items";

const SINCE = "uds.changesSince";

export class WorklistView implements vscode.TreeDataProvider<Item>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.TreeView<Item>;
  private roots: Item[] = [];
  private drawn = "";
  private asking = false;
  private stale = false;

  constructor(
    private readonly id: string,
    private readonly server: Server,
    private readonly ask: () => Promise<Worklist[]>,
  ) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this, showCollapseAll: true });
    this.view.message = "Reading the project…";
    server.onDidChange(({ onlyTyping }) => onlyTyping || this.refresh());
    this.view.onDidChangeVisibility(() => this.refresh());
  }

  getTreeItem(item: Item): Item {
    item.command &&= lasting(item.command);
    return item;
  }

  getChildren(item?: Item): Item[] {
    return item?.children ?? this.roots;
  }

  async show(): Promise<void> {
    await this.server.ready(); // The view exists only while the server runs.
    await vscode.commands.executeCommand(`${this.id}.focus`);
  }

  /** One question at a time. However many changes come meanwhile, one more follows it. */
  async refresh(): Promise<void> {
    this.stale = true;
    if (this.asking) return;
    this.asking = true;
    while (this.stale && this.view.visible) {
      this.stale = false;
      await this.ask().then(
        (lists) => this.draw(lists, message(lists)),
        (error: unknown) => this.draw([], reason(error)),
      );
    }
    this.asking = false;
  }

  dispose(): void {
    this.view.dispose();
  }

  private draw(lists: Worklist[], message?: string): void {
    this.view.message = message;
    if (this.drawn === JSON.stringify(lists)) return;
    this.drawn = JSON.stringify(lists);
    this.roots = items(lists);
    this.changes.fire(undefined);
  }
}

export class ChangesView extends WorklistView {
  constructor(
    server: Server,
    private readonly state: vscode.Memento,
  ) {
    super("uds.changes", server, () => server.ask("uds/changes", { since: state.get(SINCE, "HEAD") }));
  }

  async chooseRef(): Promise<void> {
    const ref = await vscode.window.showInputBox({
      title: "Compare the working tree with",
      prompt: "HEAD gives what is not committed. A branch, such as main, gives all that differs from it.",
      value: this.state.get(SINCE, "HEAD"),
    });
    if (ref === undefined) return;
    await this.state.update(SINCE, ref.trim() || undefined);
    await this.show();
    await this.refresh();
  }
}

function message([first, ...others]: Worklist[]): string | undefined {
  if (!first) return "Open a project's folder first.";
  return others.length ? undefined : words(first.summary);
}
