// Keeps VS Code's own Markdown and skill features from undoing or repeating ours.
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { warn } from "./messages";

// What VS Code completes in a file whose language is Skill. The user may have chosen that over our default.
const SKILL_KEYS = new Set(
  "name description license compatibility metadata argument-hint user-invocable disable-model-invocation".split(
    " ",
  ),
);

export function besideBuiltins(): Middleware {
  let onAnId = false; // Whether the rename box that is open is ours.
  return {
    prepareRename: async (document, position, token, next) => {
      onAnId = false;
      const found = await next(document, position, token);
      onAnId = Boolean(found);
      return found;
    },
    // After a refusal, or no answer, VS Code gives the new id to the next provider. Markdown's would put it
    // in place of the whole heading, or move the linked file. An empty edit ends the rename.
    provideRenameEdits: async (document, position, name, token, next) => {
      const ours = onAnId;
      onAnId = false;
      try {
        return (await next(document, position, name, token)) ?? (ours ? new vscode.WorkspaceEdit() : null);
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) warn(error);
        return new vscode.WorkspaceEdit();
      }
    },
    provideCompletionItem: async (document, position, context, token, next) => {
      const found = await next(document, position, context, token);
      if (document.languageId === "skill" && found && "items" in found) {
        found.items = found.items.filter(({ kind, label }) => {
          const name = typeof label === "string" ? label : label.label;
          return kind !== vscode.CompletionItemKind.Property || !SKILL_KEYS.has(name);
        });
      }
      return found;
    },
  };
}
