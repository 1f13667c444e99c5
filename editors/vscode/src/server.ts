// The life of the server's process, and the way to ask it.
import { dirname } from "node:path";
import * as vscode from "vscode";
import {
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
  type InitializeParams,
} from "vscode-languageclient/node";
import { besideBuiltins } from "./builtins";
import { findExecutable, NotFound } from "./executable";
import { isServed, SELECTOR } from "./files";
import { lasting } from "./lasting";
import { reason, tell, warn } from "./messages";
import { Outage } from "./outage";
import type { Requests } from "./protocol";
import type { Status } from "./status";

const SETTLE_MS = 300;

/** Views that take the place of the plain reports of the server's commands. */
export type Views = Record<string, (uri: vscode.Uri, ...rest: string[]) => Promise<void>>;

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { udsChanged: true };
  }
}

export class Server {
  readonly views: Views = {};
  private readonly changes = new vscode.EventEmitter<{ onlyTyping: boolean }>();
  /** Answers may be different now: a file changed, or the server came or went. */
  readonly onDidChange = this.changes.event;
  private readonly outage = new Outage(() => this.restart());
  private client?: Client;
  private wanted = false;
  private queue = Promise.resolve(); // Starts and stops, one at a time.
  private timer?: NodeJS.Timeout;
  private onlyTyping = true; // Since the last event.

  constructor(
    private readonly status: Status,
    private readonly output: vscode.LogOutputChannel,
  ) {}

  get running(): boolean {
    return this.client?.state === State.Running;
  }

  /** Whether it was asked to run, even if it could not. */
  get started(): boolean {
    return this.wanted;
  }

  /** `asked` says that the user did, and so should be told again of a failure that they know. */
  restart(asked = false): Promise<void> {
    this.wanted = true;
    return (this.queue = this.queue.then(() => this.end()).then(() => this.begin(asked)));
  }

  stop(): Promise<void> {
    this.wanted = false;
    return (this.queue = this.queue.then(async () => {
      await this.end();
      this.outage.over();
    }));
  }

  /** Wait for a start that is under way. */
  ready(): Promise<void> {
    return this.queue;
  }

  async ask<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    await this.queue;
    if (!this.client || !this.running)
      throw new Error("The UDS server is not running. Run UDS: Restart Server.");
    return this.client.sendRequest(method, params);
  }

  edited(document: vscode.TextDocument): void {
    if (isServed(document)) this.changed(true);
  }

  /** The server tells of the files that it reads, but a spec may name any file. */
  saved(document: vscode.TextDocument): void {
    if (document.uri.scheme === "file" && !isServed(document)) this.changed();
  }

  changed(typing = false): void {
    this.onlyTyping &&= typing;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.changes.fire({ onlyTyping: this.onlyTyping });
      this.onlyTyping = true;
    }, SETTLE_MS);
  }

  private async begin(asked: boolean): Promise<void> {
    try {
      const command = findExecutable();
      this.output.info(`Starting ${command}`);
      await this.connect(command).start();
      this.outage.over();
    } catch (error) {
      this.output.error(reason(error));
      this.status.set("failed", reason(error));
      if (error instanceof NotFound) void this.outage.notFound(error.message, asked);
      else this.outage.reportedByClient();
    }
  }

  private connect(command: string): Client {
    const client = (this.client = new Client(
      "uds",
      "UDS",
      // Not in the workspace: Python's worker processes can import modules from the folder they start in.
      { command, args: ["--stdio"], options: { cwd: dirname(command) } },
      {
        documentSelector: SELECTOR,
        outputChannel: this.output,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          ...besideBuiltins(),
          provideCodeLenses: async (document, token, next) => {
            const lenses = await next(document, token);
            for (const lens of lenses ?? []) lens.command &&= lasting(lens.command);
            return lenses;
          },
          executeCommand: (name, args: string[], next): unknown => {
            const [view, [uri, ...rest]] = [this.views[name], args];
            return view && uri ? view(vscode.Uri.parse(uri), ...rest) : next(name, args);
          },
        },
      },
    ));
    client.onNotification("uds/changed", () => this.changed());
    client.onNotification(ShowMessageNotification.type, ({ type, message }) =>
      (type === MessageType.Info ? tell : warn)(message),
    );
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState === State.Starting) this.status.set("starting", command);
      else if (newState === State.Running) {
        this.status.set(
          "running",
          `uds-lsp ${client.initializeResult?.serverInfo?.version ?? ""} at ${command}`,
        );
      } else this.status.set("failed", "The server has stopped. The output says why.");
      this.changed();
    });
    return client;
  }

  private async end(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.outage.stopLooking();
    this.status.set("off");
    this.changed();
    await client?.dispose().catch((error: unknown) => this.output.warn(reason(error)));
  }
}
