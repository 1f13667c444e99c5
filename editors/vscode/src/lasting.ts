// Commands for lenses and rows that still work while VS Code is replacing those.
import * as vscode from "vscode";

const KEPT = 5000; // Far more than are on show at once.
const known = new Map<string, { name: string; registration: vscode.Disposable }>(); // The last used is last.
let made = 0;

/**
 * VS Code forgets a command's arguments as soon as it asks for new lenses or rows, but shows the old ones
 * for a while, and a click on one then fails. So the arguments go into a command of their own.
 */
export function lasting(command: vscode.Command): vscode.Command {
  const given: unknown[] = command.arguments ?? [];
  if (!given.length) return command;
  // The JSON of a Uri depends on which of its getters have run.
  const key = JSON.stringify([
    command.command,
    given.map((one) => (one instanceof vscode.Uri ? one.toString() : one)),
  ]);
  const entry = known.get(key) ?? register(command.command, given);
  known.delete(key);
  known.set(key, entry);
  for (const [oldest, { registration }] of known) {
    if (known.size <= KEPT) break;
    registration.dispose();
    known.delete(oldest);
  }
  return { ...command, command: entry.name, arguments: undefined };
}

function register(command: string, given: unknown[]): { name: string; registration: vscode.Disposable } {
  const name = `_uds.lasting.${made++}`;
  const run = () => vscode.commands.executeCommand(command, ...given);
  return { name, registration: vscode.commands.registerCommand(name, run) };
}
