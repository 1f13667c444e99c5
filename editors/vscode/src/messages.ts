// Telling the user. Every toast goes through here, the server's too.
import * as vscode from "vscode";

// About what one line of a toast holds. VS Code cuts the rest off, unless the message has a button.
const ONE_LINE = 55;

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification makes a link of `[text](command:...)`, and our messages quote the user's files. */
export function plain(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function tell(text: string): void {
  void vscode.window.showInformationMessage(plain(text), ...buttonsFor(text));
}

export function warn(error: unknown): void {
  void vscode.window.showWarningMessage(plain(reason(error)), ...buttonsFor(reason(error)));
}

function buttonsFor(text: string): string[] {
  return text.length > ONE_LINE ? ["OK"] : [];
}
