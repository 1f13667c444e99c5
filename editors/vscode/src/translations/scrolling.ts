// Keeps two editors at lines that face each other.
import * as vscode from "vscode";
import { lineAt } from "./painter";

const ARRIVAL_MS = 2000; // Until a scroll that we asked for has arrived, an editor reports earlier places.
const ECHO_MS = 300; // After that, a smooth scroll reports several more.

export class Scrolling {
  // The scrolls that we asked for. Their events must not move the other editor back.
  private readonly asked = new WeakMap<vscode.TextEditor, { line?: number; until: number }>();

  /** Bring a line to the top, where `lineShown` will find it. */
  bring(editor: vscode.TextEditor, line: number, where = vscode.TextEditorRevealType.AtTop): void {
    this.asked.set(editor, { line, until: Date.now() + ARRIVAL_MS });
    editor.revealRange(lineAt(line), where);
  }

  /** Scroll only if a line is out of sight. */
  glimpse(editor: vscode.TextEditor, line: number): void {
    if (!shows(editor, line)) this.bring(editor, line, vscode.TextEditorRevealType.InCenter);
  }

  follow(leader: vscode.TextEditor, follower: vscode.TextEditor, facing: number[]): void {
    const line = facing[lineShown(leader)];
    if (!this.isEcho(leader) && line !== undefined) this.bring(follower, line);
  }

  private isEcho(editor: vscode.TextEditor): boolean {
    const { line, until } = this.asked.get(editor) ?? { until: 0 };
    if (line === undefined || !shows(editor, line)) return Date.now() < until;
    this.asked.set(editor, { until: Date.now() + ECHO_MS });
    return true;
  }
}

function shows({ visibleRanges }: vscode.TextEditor, line: number): boolean {
  return visibleRanges.some(({ start, end }) => start.line <= line && line <= end.line);
}

/** VS Code puts a line that is revealed "at the top" below the room for its sticky headings. */
function lineShown({ document, visibleRanges }: vscode.TextEditor): number {
  const settings = vscode.workspace.getConfiguration("editor", document);
  const sticky = settings.get("stickyScroll.enabled") ? settings.get("stickyScroll.maxLineCount", 0) : 0;
  const top = visibleRanges[0]?.start.line ?? 0;
  const margin = Math.max(sticky, settings.get("cursorSurroundingLines", 0));
  return top && Math.min(top + margin, document.lineCount - 1);
}
