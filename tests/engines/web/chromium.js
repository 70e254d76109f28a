// Keeps one Chromium open for browser.py. Each line of input is a request, and each line of output its answer.
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--force-color-profile=srgb",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
const PATIENCE_MS = 180_000;

async function visit(page, { url, input, screenshot }) {
  const complaints = [];
  page.on("console", (message) => {
    const isFromDriver = /GL Driver Message|No available adapters|loseContext/.test(message.text());
    if (["warning", "error"].includes(message.type()) && !isFromDriver) {
      complaints.push(message.text());
    }
  });
  await page.goto(url);
  const value = await page.evaluate((given) => globalThis.run(given), input);
  const picture = screenshot ? (await page.screenshot({ omitBackground: true })).toString("base64") : null;
  return { value, picture, complaints };
}

// An engine that throws while it loads would otherwise be awaited for ever.
function failure(page) {
  return new Promise((_, reject) => {
    page.on("pageerror", reject);
    setTimeout(reject, PATIENCE_MS, new Error("the page never finished")).unref();
  });
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const page = await browser.newPage({ viewport: request.viewport });
  page.setDefaultTimeout(PATIENCE_MS);
  const answer = await Promise.race([visit(page, request), failure(page)]).catch((error) => ({
    complaints: [error.stack],
  }));
  await page.close();
  console.log(JSON.stringify(answer));
}
await browser.close();
