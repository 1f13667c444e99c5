// While the server cannot start: say so once, notice the cure, and take the error off the screen.
import * as vscode from "vscode";
import { findExecutable } from "./executable";
import { plain } from "./messages";

const LOOK_MS = 2000;
const REMEDIES = { "Try Again": "uds.restart", "Open Settings": "uds.openPathSetting" };

export class Outage {
  private told = false;
  private unanswered = 0; // Error messages that the user has not closed.
  private timer?: NodeJS.Timeout;

  constructor(private readonly retry: () => unknown) {}

  /** The settings page saves a path while it is being typed, so only the first failure gets a message. */
  async notFound(message: string, tellAgain: boolean): Promise<void> {
    this.timer = setInterval(() => {
      if (!isInstalled()) return;
      this.stopLooking();
      this.retry();
    }, LOOK_MS);
    if (this.told && !tellAgain) return;
    this.told = true;
    this.unanswered++;
    const choices = Object.keys(REMEDIES) as (keyof typeof REMEDIES)[];
    const choice = await vscode.window.showErrorMessage(plain(message), ...choices);
    this.unanswered = Math.max(0, this.unanswered - 1);
    if (choice) await vscode.commands.executeCommand(REMEDIES[choice]);
  }

  /** The language client has shown errors of its own, for a program that did not start as a server. */
  reportedByClient(): void {
    this.unanswered++;
  }

  stopLooking(): void {
    clearInterval(this.timer);
  }

  over(): void {
    // An extension cannot close its message. This puts all messages away under the bell, and loses none.
    if (this.unanswered) void vscode.commands.executeCommand("notifications.hideToasts");
    [this.told, this.unanswered] = [false, 0];
  }
}

/** Open the page that has the path setting in force. In a remote window, the User page has no such path. */
export function openSettings(query: string): Thenable<unknown> {
  const inWorkspace = vscode.workspace.getConfiguration("uds").inspect("server.path")?.workspaceValue;
  const page =
    inWorkspace !== undefined && vscode.workspace.isTrusted
      ? "Workspace"
      : vscode.env.remoteName
        ? "Remote"
        : "Global";
  return vscode.commands.executeCommand(`workbench.action.open${page}Settings`, { query });
}

function isInstalled(): boolean {
  try {
    return Boolean(findExecutable());
  } catch {
    return false;
  }
}
