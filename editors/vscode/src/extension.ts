// Joins the parts, and decides when the server runs.
import * as vscode from "vscode";
import { createVariant, fixAll } from "./actions";
import { Dependants } from "./dependants";
import { DriftDiffs, SCHEME } from "./drift";
import { Signs } from "./files";
import { GraphPanel } from "./graph/panel";
import { tell, warn } from "./messages";
import { openSettings } from "./outage";
import type { Step } from "./protocol";
import { Server } from "./server";
import { Status } from "./status";
import { TranslatorsDesk } from "./translations/desk";
import type { Entry } from "./translations/entries";
import { TranslationsView } from "./translations/view";
import type { Item } from "./worklists/items";
import { ChangesView, WorklistView } from "./worklists/view";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("UDS", { log: true });
  const status = new Status();
  const uds = (server = new Server(status, output));
  const signs = new Signs(context.extension);
  const graph = new GraphPanel(uds, context.extensionUri);
  const drift = new DriftDiffs(uds);
  const desk = new TranslatorsDesk(uds);
  const dependants = new Dependants(uds);
  const translations = new TranslationsView(uds, context.workspaceState);
  const changes = new ChangesView(uds, context.workspaceState);
  const gaps = new WorklistView("uds.gaps", uds, () => uds.ask("uds/gaps", {}));

  const mode = () => vscode.workspace.getConfiguration("uds").get<string>("server.start");
  const wake = () => {
    if (!uds.started && mode() !== "never") void uds.restart();
  };
  const consider = async () => {
    if (mode() === "never") await uds.stop();
    else if (uds.started) return;
    else if (mode() === "always" || (await signs.inWorkspace())) wake();
    else output.info("Idle: this workspace has no skills, standards, specs, decisions or memories.");
  };
  const relocate = () => (uds.started ? uds.restart() : undefined);
  const noticed = (document: vscode.TextDocument) => {
    if (!uds.started && signs.inDocument(document)) wake();
  };
  const needsServer = (run: (argument?: never) => unknown) => (argument?: never) => {
    if (mode() === "never") throw new Error("The UDS server is off. Set uds.server.start to auto.");
    wake();
    return run(argument);
  };

  uds.views["uds.showImpact"] = (uri, target) => graph.show(uri, { target }).catch(warn);
  uds.views["uds.showDrift"] = (uri) => drift.show(uri).catch(warn);
  uds.views["uds.showSections"] = (uri) => desk.open(uri).catch(warn);
  uds.views["uds.showVariants"] = (uri) => translations.reveal(uri).catch(warn);
  uds.views["uds.openCreated"] = async (uri, origin) => {
    await vscode.window.showTextDocument(uri, { preview: false });
    if (origin) await dependants.follow(origin);
  };

  const commands: Record<string, (argument?: never) => unknown> = {
    "uds.graph.around": needsServer(() => {
      const { document, selection } = activeEditor();
      const { line, character } = selection.active;
      return graph.show(document.uri, { position: { line, character } });
    }),
    "uds.graph.whole": needsServer(() => graph.show(anyPlace(), { whole: true })),
    "uds.drift": needsServer((from?: Entry | vscode.Uri) => drift.show(variantOf(from))),
    "uds.desk.open": needsServer((from?: Entry | vscode.Uri) => desk.open(variantOf(from))),
    "uds.desk.next": () => desk.move(true),
    "uds.desk.previous": () => desk.move(false),
    "uds.desk.insert": () => desk.step({ step: "insert" }),
    "uds.desk.done": () => desk.step({ step: "done" }),
    "uds.desk.step": (step?: Step) => step && desk.step(step),
    "uds.desk.diff": () => drift.show(variantOf(desk.variant)),
    "uds.desk.menu": () => desk.menu(),
    "uds.desk.close": () => desk.close(),
    "uds.graph.ofRow": (item?: Item) => item?.document && graph.show(item.document, {}),
    "uds.changes.show": needsServer(() => changes.show()),
    "uds.changes.since": needsServer(() => changes.chooseRef()),
    "uds.changes.refresh": () => changes.refresh(),
    "uds.gaps.show": needsServer(() => gaps.show()),
    "uds.dependants.list": needsServer(async () => {
      if (await dependants.follow(activeEditor().document.uri.toString())) return;
      tell("Nothing to list: only a superseded decision has dependants.");
    }),
    "uds.dependants.clear": () => dependants.clear(),
    "uds.fixAll": needsServer(() => fixAll(activeEditor().document.uri)),
    "uds.restart": () => (uds.started ? uds.restart(true) : needsServer(() => undefined)()),
    "uds.menu": () => status.menu(),
    "uds.showOutput": () => output.show(true),
    "uds.openSettings": () => openSettings(`@ext:${context.extension.id}`),
    "uds.openPathSetting": () => openSettings("@id:uds.server.path"),
    "uds.translations.show": needsServer(() => translations.show()),
    "uds.translations.byFile": () => translations.group(true),
    "uds.translations.byLocale": () => translations.group(false),
    "uds.translations.openCanonical": (entry?: Entry) =>
      entry?.canonical && vscode.window.showTextDocument(entry.canonical),
    "uds.translations.create": (entry?: Entry) =>
      entry?.canonical && entry.variant && createVariant(entry.canonical, entry.variant),
  };

  context.subscriptions.push(
    output,
    status,
    graph,
    desk,
    dependants,
    translations,
    changes,
    gaps,
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(name, (argument: never) =>
        Promise.resolve(argument).then(run).catch(warn),
      ),
    ),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, drift),
    vscode.workspace.onDidOpenTextDocument(noticed),
    vscode.workspace.onDidSaveTextDocument(noticed),
    vscode.workspace.onDidSaveTextDocument((document) => uds.saved(document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => uds.edited(document)),
    vscode.workspace.onDidCloseTextDocument((document) => uds.edited(document)),
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      uds.changed();
      return consider();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(relocate),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("uds.server.path")) await relocate();
      if (event.affectsConfiguration("uds.server.start")) await consider();
    }),
  );
  void consider();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error("Put the cursor in a file first.");
  return editor;
}

/** The translation that a row or a button names, or else the one in front. */
function variantOf(from?: Entry | vscode.Uri): vscode.Uri {
  return (from instanceof vscode.Uri ? from : from?.variant) ?? activeEditor().document.uri;
}

/** Something in the project that the user is working on. */
function anyPlace(): vscode.Uri {
  const active = vscode.window.activeTextEditor?.document.uri;
  const place = active?.scheme === "file" ? active : vscode.workspace.workspaceFolders?.[0]?.uri;
  if (!place) throw new Error("Open a file or a folder first.");
  return place;
}
