// The translator's desk: a translation beside its canonical file. The server says what to draw and to offer.
import * as vscode from "vscode";
import { reason, tell } from "../messages";
import type { Desk, Step } from "../protocol";
import type { Server } from "../server";
import { lensesOf, lineAt, Painter } from "./painter";
import { Scrolling } from "./scrolling";

type Side = "canonical" | "variant";
const OTHER = { canonical: "variant", variant: "canonical" } as const;

export class TranslatorsDesk implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changes.event;
  private readonly painter = new Painter();
  private readonly scrolling = new Scrolling();
  private readonly item = vscode.window.createStatusBarItem("desk", vscode.StatusBarAlignment.Left, 100);
  private readonly parts: { dispose(): unknown }[];
  private editors?: Record<Side, vscode.TextEditor>; // As opened. VS Code makes new ones when tabs are switched.
  private desk?: Desk; // Absent while the files cannot be compared.
  private versions = ""; // Of the two texts that `desk` is about.
  private asking = 0;

  constructor(private readonly server: Server) {
    this.item.name = "UDS Translator's Desk";
    this.item.command = "uds.desk.menu";
    const { window } = vscode;
    this.parts = [
      this.painter,
      this.item,
      server.onDidChange(() => this.refresh()),
      vscode.languages.registerCodeLensProvider({ scheme: "file" }, this),
      window.onDidChangeVisibleTextEditors(() => this.draw()),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.scrolled(textEditor)),
      window.onDidChangeTextEditorSelection((event) => this.moved(event)),
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.length && !this.hasTabs() && this.close()),
    ];
  }

  get variant(): vscode.Uri | undefined {
    return this.editors?.variant.document.uri;
  }

  async open(variant: vscode.Uri): Promise<void> {
    this.close();
    const turn = this.asking;
    const desk = await this.ask(variant);
    if (turn !== this.asking) return;
    const { One, Two } = vscode.ViewColumn;
    const source = vscode.Uri.parse(desk.canonical.uri);
    const canonical = await vscode.window.showTextDocument(source, { viewColumn: One, preserveFocus: true });
    const editor = await vscode.window.showTextDocument(variant, { viewColumn: Two });
    if (turn !== this.asking) return;
    this.editors = { canonical, variant: editor };
    this.take(desk, this.versionsNow());
    this.goTo("variant", desk.variant.stops[0] ?? 0);
  }

  close(): void {
    this.asking++;
    this.editors = this.desk = undefined;
    this.draw();
  }

  /** Go to the next mark or the previous one, and round at the end. */
  async move(forwards: boolean): Promise<void> {
    if (this.versions !== this.versionsNow()) await this.refresh();
    const side = this.sideOf(vscode.window.activeTextEditor?.document) ?? "variant";
    const [all, here] = [[...this.current()[side].stops], this.editor(side)?.selection.active.line ?? 0];
    if (!forwards) all.reverse();
    const line = all.find((one) => (forwards ? one > here : one < here)) ?? all[0];
    if (line === undefined) tell(`No mark is left. ${this.current().summary}.`);
    else this.goTo(side, line);
  }

  async step({ step, section = "" }: Partial<Step>): Promise<void> {
    await vscode.commands.executeCommand("uds.deskStep", this.current().variant.uri, step, section);
    await this.refresh();
  }

  /** What the marks rest on, and all that can be done here. */
  async menu(): Promise<void> {
    const { summary, explanation, steps } = this.current();
    const sentences = explanation.split(/(?<=\.) (?=[A-Z`])/).map((label) => label.replaceAll("`", ""));
    const chosen = await vscode.window.showQuickPick<vscode.QuickPickItem & { run?: [string, Step?] }>(
      [
        ...steps.map((step) => ({ label: step.title, run: ["uds.desk.step", step] as [string, Step] })),
        { label: "Go to the next mark", description: "F7", run: ["uds.desk.next"] },
        { label: "Show the canonical file's whole diff", run: ["uds.desk.diff"] },
        { label: "Close the desk", run: ["uds.desk.close"] },
        { label: "", kind: vscode.QuickPickItemKind.Separator },
        ...sentences.map((sentence) => ({ label: `$(info) ${sentence}` })),
      ],
      { placeHolder: summary },
    );
    if (chosen?.run) await vscode.commands.executeCommand(...chosen.run);
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const [side, desk] = [this.sideOf(document), this.desk];
    if (!side || !desk) return [];
    const last = desk.steps.filter(({ step }) => side === "variant" && step === "done");
    return lensesOf(desk[side], desk.explanation, last);
  }

  dispose(): void {
    for (const part of this.parts) part.dispose();
  }

  private ask(variant: vscode.Uri): Promise<Desk> {
    return this.server.ask("uds/desk", { textDocument: { uri: variant.toString() } });
  }

  private current(): Desk {
    if (this.desk) return this.desk;
    throw new Error(this.editors ? (this.item.tooltip as string) : "Open a translation at the desk first.");
  }

  private async refresh(): Promise<void> {
    if (!this.variant) return;
    const [turn, versions] = [++this.asking, this.versionsNow()];
    try {
      const desk = await this.ask(this.variant);
      if (turn === this.asking && versions === this.versionsNow()) this.take(desk, versions);
    } catch (error) {
      if (turn !== this.asking) return;
      // As while YAML is half typed. A toast for each key would be worse than the status item.
      [this.desk, this.item.text, this.item.tooltip] = [
        undefined,
        "$(warning) Cannot compare",
        reason(error),
      ];
      this.draw();
    }
  }

  private take(desk: Desk, versions: string): void {
    [this.desk, this.versions] = [desk, versions];
    this.item.text = `$(${desk.state === "current" ? "pass" : "globe"}) ${desk.summary} · ${desk.restsOn}`;
    this.item.tooltip = desk.explanation.replaceAll("`", "");
    this.draw();
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const side = editor.viewColumn && this.sideOf(editor.document); // A diff editor has marks of its own.
      this.painter.paint(editor, side ? this.desk?.[side] : undefined);
    }
    if (this.editor("variant") ?? this.editor("canonical")) this.item.show();
    else this.item.hide();
    this.changes.fire();
    const paths = (side: Side) => (this.editors ? [this.editors[side].document.uri.fsPath] : []);
    const context = {
      "uds.desk.files": [...paths("canonical"), ...paths("variant")],
      "uds.desk.variant": paths("variant"),
      "uds.desk.lacks": this.desk?.steps.some(({ step }) => step === "insert"),
    };
    for (const pair of Object.entries(context)) void vscode.commands.executeCommand("setContext", ...pair);
  }

  private goTo(side: Side, line: number): void {
    const lines = { [side]: line, [OTHER[side]]: this.desk?.[side].facing[line] ?? 0 };
    for (const [name, at] of Object.entries(lines)) {
      const editor = this.editor(name as Side);
      if (!editor) continue;
      editor.selection = new vscode.Selection(lineAt(at).start, lineAt(at).start);
      this.scrolling.bring(editor, at);
    }
  }

  private scrolled(editor: vscode.TextEditor): void {
    const across = this.across(editor);
    if (across) this.scrolling.follow(editor, across.editor, across.facing);
  }

  private moved({ textEditor: editor, kind }: vscode.TextEditorSelectionChangeEvent): void {
    const across = editor === vscode.window.activeTextEditor ? this.across(editor) : undefined;
    const line = across?.facing[editor.selection.active.line];
    if (!across || line === undefined) return;
    this.painter.point(editor);
    this.painter.point(across.editor, line);
    // A command that moves the cursor far also scrolls, and the other editor follows that.
    const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
    if (kind === Keyboard || kind === Mouse) this.scrolling.glimpse(across.editor, line);
  }

  /** The other editor and its line for each of this one's, unless typing has outdated those. */
  private across(editor: vscode.TextEditor): { editor: vscode.TextEditor; facing: number[] } | undefined {
    const side = this.sideOf(editor.document);
    const other = side && editor === this.editor(side) && this.editor(OTHER[side]);
    if (!other || !this.desk || this.versions !== this.versionsNow()) return undefined;
    return { editor: other, facing: this.desk[side].facing };
  }

  private sideOf(document?: vscode.TextDocument): Side | undefined {
    const sides = Object.keys(this.editors ?? {}) as Side[];
    return sides.find((side) => this.editors?.[side].document === document);
  }

  /** The editor that shows a side now, best the one in the column where it was opened. */
  private editor(side: Side): vscode.TextEditor | undefined {
    const all = vscode.window.visibleTextEditors.filter(
      ({ document, viewColumn }) => viewColumn && this.sideOf(document) === side, // A diff editor has no column.
    );
    return all.find(({ viewColumn }) => viewColumn === this.editors?.[side].viewColumn) ?? all[0];
  }

  private versionsNow(): string {
    return `${this.editors?.canonical.document.version} ${this.editors?.variant.document.version}`;
  }

  /** The canonical file's tab is a preview, which any other may replace, so only the variant's counts. */
  private hasTabs(): boolean {
    const inputs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
    const wanted = this.variant?.toString();
    return (
      !wanted || inputs.some((one) => one instanceof vscode.TabInputText && one.uri.toString() === wanted)
    );
  }
}
