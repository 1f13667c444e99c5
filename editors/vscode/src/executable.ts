// Where the server is. A workspace that is not trusted has no say in it.
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const WINDOWS = process.platform === "win32";
const SCRIPTS = WINDOWS ? "Scripts" : "bin";

export class NotFound extends Error {}

export function findExecutable(): string {
  // While the workspace is untrusted, VS Code leaves out its value of this setting.
  const setting = vscode.workspace.getConfiguration("uds").get("server.path", "").trim();
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const candidates = (setting ? named(setting, folders) : usual(folders))
    .map((file) => (WINDOWS && !path.extname(file) ? `${file}.exe` : file))
    .filter((file) => path.isAbsolute(file) && canRun(file));
  const allowed = candidates.find(
    (file) => vscode.workspace.isTrusted || !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file)),
  );
  if (allowed) return allowed;
  if (candidates.length) {
    throw new NotFound(
      "UDS did not start: trust this workspace. The only uds-lsp is inside it, and it is not trusted. Or install the server elsewhere with `pipx install .` in a clone of uds-lsp.",
    );
  }
  throw new NotFound(
    setting
      ? `UDS did not start: correct uds.server.path. It names ${setting}, which is not an executable file.`
      : "The uds-lsp server is not installed. Run `pipx install .` in a clone of uds-lsp, or set uds.server.path.",
  );
}

function named(setting: string, folders: string[]): string[] {
  const file = setting.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(file)) return [file];
  return (/[/\\]/.test(file) ? folders : searchPath()).map((folder) => path.join(folder, file));
}

function usual(folders: string[]): string[] {
  const environments = [
    ...folders.flatMap((folder) => [path.join(folder, ".venv"), path.join(folder, "venv")]),
    ...[process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX].flatMap((folder) => folder || []),
  ];
  // pipx installs into ~/.local/bin, which an editor started from the desktop often lacks on its PATH.
  const pipx = path.join(homedir(), ".local", "bin");
  return [...environments.map((folder) => path.join(folder, SCRIPTS)), ...searchPath(), pipx].map((folder) =>
    path.join(folder, "uds-lsp"),
  );
}

function searchPath(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter);
}

function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
