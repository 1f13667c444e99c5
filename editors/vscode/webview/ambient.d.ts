declare function acquireVsCodeApi(): { postMessage(wish: import("../src/graph/messages").Wish): void };
