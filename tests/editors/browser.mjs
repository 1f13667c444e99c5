// Chromium for vscode.py: reads one call a line, makes it with Playwright, and prints its result.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { chromium } = createRequire(new URL("../../editors/vscode/", import.meta.url))("playwright-core");
const browser = await chromium.launch({
  executablePath: process.argv[2],
  chromiumSandbox: process.getuid() !== 0, // Chromium has no sandbox for root.
  args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage({ viewport: { width: 1400, height: 820 }, locale: "en-US" });
page.setDefaultTimeout(Number(process.argv[3]) * 1000);
const logged = [];
page.on("console", (message) => logged.push(message.text()));

const webview = () => page.frameLocator("iframe.webview").frameLocator("#active-frame");
const targets = {
  page: () => page,
  keyboard: () => page.keyboard,
  mouse: () => page.mouse,
  console: () => logged,
  workbench: (selector) => page.locator(selector),
  webview: (selector) => webview().locator(selector),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [target, selector, method, ...rest] = JSON.parse(line);
  try {
    const result = await targets[target](selector)[method](...rest);
    console.log(JSON.stringify({ result: ["goto", "screenshot"].includes(method) ? null : (result ?? null) }));
  } catch (error) {
    // A webview's frame is replaced as it loads, and until then it shows no text.
    const loading = method === "allInnerTexts" && /context was destroyed|detached/i.test(error.message);
    console.log(JSON.stringify(loading ? { result: [] } : { error: error.message }));
  }
}
await browser.close();
