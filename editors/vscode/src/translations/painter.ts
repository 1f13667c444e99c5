// Draws one side of the desk, as the server has laid it out.
import * as vscode from "vscode";
import { lasting } from "../lasting";
import type { Band, Look, Sheet, Step, Words } from "../protocol";

// Each has an icon and words as well as a colour.
const LOOKS: Record<Look, { icon: string; colour: string; tint: string }> = {
  missing: { icon: "diff-added", colour: "editorError.foreground", tint: "uds.deskMissingBackground" },
  untranslated: { icon: "edit", colour: "editorInfo.foreground", tint: "uds.deskPendingBackground" },
  changed: { icon: "diff-modified", colour: "editorWarning.foreground", tint: "uds.deskChangedBackground" },
  differs: { icon: "warning", colour: "editorWarning.foreground", tint: "uds.deskChangedBackground" },
  removed: { icon: "diff-removed", colour: "editorError.foreground", tint: "uds.deskMissingBackground" },
  review: { icon: "question", colour: "descriptionForeground", tint: "uds.deskNeutralBackground" },
  edited: { icon: "check", colour: "testing.iconPassed", tint: "uds.deskNeutralBackground" },
};
const themed = (name: string) => new vscode.ThemeColor(name);
const decoration = (options: vscode.DecorationRenderOptions) =>
  vscode.window.createTextEditorDecorationType(options);

export class Painter implements vscode.Disposable {
  private readonly bands = Object.entries(LOOKS).map(([state, { colour, tint }]) => ({
    state,
    type: decoration({
      isWholeLine: true,
      backgroundColor: themed(tint),
      overviewRulerColor: themed(colour),
      overviewRulerLane: vscode.OverviewRulerLane.Left,
    }),
  }));
  private readonly gaps = decoration({
    isWholeLine: true,
    borderColor: themed(LOOKS.missing.colour),
    borderStyle: "dashed",
    borderWidth: "1px 0 0 0",
    overviewRulerColor: themed(LOOKS.missing.colour),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
  private readonly words: Record<Words["kind"], vscode.TextEditorDecorationType> = {
    added: decoration({
      backgroundColor: themed("uds.deskAddedBackground"),
      overviewRulerColor: themed("editorOverviewRuler.addedForeground"),
      overviewRulerLane: vscode.OverviewRulerLane.Center,
    }),
    differs: decoration({ border: "1px solid", borderColor: themed(LOOKS.differs.colour) }),
    // The words themselves go in a lens. Put into the line, they would push its end out of a wrapped editor.
    deleted: decoration({
      borderColor: themed(LOOKS.removed.colour),
      borderStyle: "solid",
      borderWidth: "0 0 0 2px",
    }),
  };
  private readonly opposite = decoration({
    isWholeLine: true,
    backgroundColor: themed("editor.rangeHighlightBackground"),
  });

  /** Without a sheet, it clears the editor. */
  paint(editor: vscode.TextEditor, sheet?: Sheet): void {
    const [bands, words] = [sheet?.bands ?? [], sheet?.words ?? []];
    for (const { state, type } of this.bands) {
      editor.setDecorations(type, bands.filter((band) => band.state === state && !band.gap).map(linesOf));
    }
    editor.setDecorations(this.gaps, bands.filter((band) => band.gap).map(linesOf));
    for (const [kind, type] of Object.entries(this.words)) {
      editor.setDecorations(type, words.filter((one) => one.kind === kind).map(withHover));
    }
    if (!sheet) this.point(editor);
  }

  /** Show the line that faces the cursor in the other editor, or none. */
  point(editor: vscode.TextEditor, line?: number): void {
    editor.setDecorations(this.opposite, line === undefined ? [] : [lineAt(line)]);
  }

  dispose(): void {
    const bands = this.bands.map(({ type }) => type);
    for (const type of [...bands, ...Object.values(this.words), this.gaps, this.opposite]) type.dispose();
  }
}

export function lineAt(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}

/** The notes, the steps and the deleted words, each above its line. `steps` go with the last band. */
export function lensesOf(sheet: Sheet, explanation: string, steps: Step[]): vscode.CodeLens[] {
  const lens = (line: number, title: string, command: string, tooltip?: string, ...rest: unknown[]) =>
    new vscode.CodeLens(lineAt(line), lasting({ title, command, tooltip, arguments: rest }));
  const button = (line: number, step: Step) => lens(line, step.title, "uds.desk.step", undefined, step);
  return [
    ...sheet.bands.flatMap(({ first, state, note, step }) => [
      lens(first, `$(${LOOKS[state].icon})\u00a0${literal(note)}`, "uds.desk.menu", explanation),
      ...(step ? [button(first, step)] : []),
    ]),
    ...steps.map((step) => button(sheet.bands.at(-1)?.first ?? 0, step)),
    ...sheet.words
      .filter(({ kind }) => kind === "deleted")
      .map(({ location, brief, text }) =>
        lens(location.range.start.line, literal(brief), "uds.desk.diff", text),
      ),
  ];
}

/** A label makes an icon of `$(name)`, which is also how a shell script calls a program. */
function literal(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

function linesOf({ first, last }: Band): vscode.Range {
  return new vscode.Range(first, 0, last, 0);
}

function withHover({ location, text }: Words): vscode.DecorationOptions {
  const { start, end } = location.range;
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  const hoverMessage = text ? new vscode.MarkdownString("Deleted here:").appendCodeblock(text, "") : [];
  return { range, hoverMessage };
}
