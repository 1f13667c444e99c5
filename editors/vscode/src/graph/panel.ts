// The impact graph's tab: what it is centred on, and keeping it up to date.
import * as vscode from "vscode";
import { isServed } from "../files";
import { reason, warn } from "../messages";
import type { Picture, Question, Vertex } from "../protocol";
import type { Server } from "../server";
import type { News, Scene, Wish } from "./messages";
import { page } from "./page";
import { movedTo, renamed } from "./renames";

type Centre = Pick<Question, "position" | "target" | "whole">;
const FOLLOW_MS = 200;

export class GraphPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private question?: Question;
  private scene: Scene = {
    picture: { nodes: [], edges: [], focus: null },
    hops: 0,
    following: false,
    problem: "",
  };
  private centre?: Vertex;
  private neighbours: Vertex[] = []; // Those of the chosen node, which the page lists.
  private wanted?: Vertex; // The node whose ties are to be asked for next.
  private timer?: NodeJS.Timeout;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly server: Server,
    private readonly home: vscode.Uri,
  ) {
    this.listeners = [
      server.onDidChange(() => this.refresh()),
      vscode.workspace.onDidRenameFiles(({ files }) => {
        this.centre &&= movedTo(this.centre, files);
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
      vscode.window.onDidChangeTextEditorSelection(() => this.follow()),
    ];
  }

  async show(uri: vscode.Uri, centre: Centre): Promise<void> {
    if (!this.panel) this.scene.hops = vscode.workspace.getConfiguration("uds").get("graph.hops", 3);
    await this.load(() => ({ textDocument: { uri: uri.toString() }, ...centre }));
    (this.panel ??= this.create()).reveal(); // With the focus, so that the arrow keys work at once.
    this.send();
  }

  dispose(): void {
    this.panel?.dispose();
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private create(): vscode.WebviewPanel {
    const dist = vscode.Uri.joinPath(this.home, "dist");
    const panel = vscode.window.createWebviewPanel("uds.graph", "Impact graph", vscode.ViewColumn.Beside, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [dist],
      retainContextWhenHidden: true,
    });
    panel.webview.html = page(panel.webview, dist);
    panel.webview.onDidReceiveMessage((wish: Wish) => this.grant(wish).catch(warn));
    panel.onDidChangeViewState(() => this.refresh());
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  /** One at a time, and each question is put when its turn comes, so a refresh never undoes a move. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private ask(question: Question): Promise<Picture> {
    return this.server.ask("uds/graph", { maxHops: this.scene.hops, ...question });
  }

  private load(next: () => Question | undefined, get = (one: Question) => this.ask(one)): Promise<void> {
    return this.inTurn(async () => {
      const question = next();
      if (!question) return;
      const picture = await get(question);
      this.centre = picture.nodes.find((node) => node.id === picture.focus);
      // From here on by name, since a position would slide off its node as the user types.
      const target = this.centre?.target;
      this.question = { textDocument: question.textDocument, target, whole: picture.focus === null };
      this.scene = { ...this.scene, picture, problem: "" };
      this.send();
    });
  }

  /** If the centre is gone, as it is while its id is being retyped, the last picture stays. */
  private async refresh(change?: Centre): Promise<void> {
    if (!this.panel?.visible) return;
    const get = change ? undefined : (question: Question) => this.askAgain(question);
    await this.load(() => this.question && { ...this.question, ...change }, get).catch((error: unknown) => {
      this.scene.problem = `This picture is out of date. ${reason(error)}`;
      this.send();
    });
  }

  /** A centre whose name now means nothing, or only a stub, may have been renamed. */
  private async askAgain(question: Question): Promise<Picture> {
    const asking = this.ask(question);
    const picture = await asking.catch(() => undefined);
    const { centre } = this;
    if (!centre || picture?.nodes.some(({ id, stub }) => id === picture.focus && !stub)) return asking;
    const heir = await renamed(centre, this.scene.picture, (one) => this.ask({ ...question, ...one }));
    return heir ? this.ask({ ...question, target: heir.target }) : asking;
  }

  /** While the user runs through nodes, only the last is asked about. */
  private sendTies(node: Vertex): Promise<void> {
    this.wanted = node;
    return this.inTurn(async () => {
      if (this.wanted !== node || !this.question || !this.panel?.visible) return;
      const question = { ...this.question, target: node.target, whole: false, maxHops: 1 };
      // Failing that, the page keeps the ties that the picture has, and a refresh says what is wrong.
      const picture = await this.ask(question).catch(() => undefined);
      if (!picture) return;
      this.neighbours = picture.nodes;
      this.tell({ type: "ties", picture });
    });
  }

  private tell(news: News): void {
    void this.panel?.webview.postMessage(news);
  }

  private follow(): void {
    clearTimeout(this.timer);
    const editor = vscode.window.activeTextEditor;
    if (!this.scene.following || !this.panel?.visible || !editor || !isServed(editor.document)) return;
    const { line, character } = editor.selection.active;
    const question = { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
    // A file that is not in the graph leaves the picture as it is.
    this.timer = setTimeout(() => void this.load(() => question).catch(() => undefined), FOLLOW_MS);
  }

  private send(): void {
    if (!this.panel) return;
    const { focus } = this.scene.picture;
    this.panel.title = focus === null ? "Whole graph" : `Impact of ${focus}`;
    this.tell({ type: "scene", ...this.scene });
  }

  private async grant(wish: Wish): Promise<void> {
    // The page names a node, never a file, so it can open only what the server listed.
    const listed = [...this.scene.picture.nodes, ...this.neighbours];
    const node = "target" in wish ? listed.find(({ target }) => target === wish.target) : undefined;
    switch (wish.type) {
      case "ready":
        this.send();
        break;
      case "open":
        if (node) await this.open(node);
        break;
      case "centre":
        if (node) await this.refresh({ target: node.target, whole: false });
        break;
      case "ties":
        if (node) await this.sendTies(node);
        break;
      case "whole":
        await this.refresh({ whole: true });
        break;
      case "hops":
        this.scene.hops = wish.hops;
        await this.refresh();
        break;
      case "follow":
        this.scene.following = wish.following;
        this.follow();
    }
  }

  private async open({ id, location }: Vertex): Promise<void> {
    if (!location)
      throw new Error(`${id} has no document yet. The quick fix on a mention of it creates one.`);
    const { line, character } = location.range.start;
    const other = vscode.window.tabGroups.all.find((group) => group.viewColumn !== this.panel?.viewColumn);
    await vscode.window.showTextDocument(vscode.Uri.parse(location.uri), {
      viewColumn: other?.viewColumn ?? vscode.ViewColumn.Beside,
      selection: new vscode.Range(line, character, line, character),
      preserveFocus: true,
    });
  }
}
