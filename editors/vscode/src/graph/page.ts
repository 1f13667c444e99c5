// The graph's page. It holds none of the user's text: that arrives in messages and is set as text.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

export function page(webview: vscode.Webview, dist: vscode.Uri): string {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const hops = Array.from(
    { length: 10 },
    (_, i) => `<option value="${i + 1}">${i + 1} hop${i ? "s" : ""}</option>`,
  );
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
  <title>Impact graph</title>
  <link nonce="${nonce}" rel="stylesheet" href="${address("graph.css")}">
</head>
<body>
  <header>
    <input id="find" type="search" placeholder="Find an id or title" aria-label="Find an id or title">
    <select id="hops" aria-label="Reach">${hops.join("")}</select>
    <button id="whole">Whole graph</button>
    <span class="joined">
      <button id="out" aria-label="Zoom out">−</button>
      <button id="fit">Fit</button>
      <button id="in" aria-label="Zoom in">+</button>
    </span>
    <label><input id="listed" type="checkbox" checked>List</label>
    <label><input id="follow" type="checkbox">Follow editor</label>
  </header>
  <p id="problem" role="alert"></p>
  <main>
    <div id="canvas" tabindex="0" role="application"
      aria-label="Graph. Arrow keys choose a node, Enter opens it, Shift+Enter centres on it.">
      <div id="sizer"><div id="stage">
        <svg>
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8"
            markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0 8 4 0 8z"/></marker>
          <g id="lines"></g>
        </svg>
        <div id="boxes"></div>
      </div></div>
    </div>
    <aside id="list"><div id="detail" aria-live="polite"></div><div id="ties"></div></aside>
  </main>
  <footer>
    <div id="legend" role="group" aria-label="Legend and filters"></div>
    <span id="summary"></span>
  </footer>
  <script nonce="${nonce}" src="${address("graph.js")}"></script>
</body>
</html>`;
}
