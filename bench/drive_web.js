// Uses the static site in Chromium, as on a first visit, and prints its figures as JSON:
// node drive_web.js FOLDER_OR_ZIP [drag]
import { setTimeout as pause } from "node:timers/promises";
import { LAPTOP, launchBrowser } from "../tests/editor/launch.js";
import { serveSite } from "../tests/editor/site.js";
import { openBareTab } from "./bare_tab.js";
import { dragRate, painted, setPadding } from "./page_actions.js";

const BROWSER_WARM_UP_MS = 1500;

/**
 * In the page: changes the padding again whenever the last change has been packed, and gives the share of
 * frames in which one was under way.
 * @param {(value: number) => void} setPadding
 */
function keepPacking(setPadding) {
  let [frames, busyFrames, padding] = [0, 0, 2];
  const tick = () => {
    const isBusy = document.body.dataset.busy === "true";
    [frames, busyFrames] = [frames + 1, busyFrames + Number(isBusy)];
    if (!isBusy) {
      setPadding((padding = 5 - padding));
    }
    globalThis.packingShare = busyFrames / frames;
    globalThis.packing = requestAnimationFrame(tick);
  };
  tick();
  addEventListener("pointerup", () => cancelAnimationFrame(globalThis.packing), true);
}

const [source, drags] = process.argv.slice(2);
const [browser, site] = await Promise.all([launchBrowser(), serveSite()]);
try {
  const tab = await openBareTab(browser, LAPTOP);
  await pause(BROWSER_WARM_UP_MS);
  const began = performance.now();
  await tab.send("Page.navigate", { url: site.address });
  await tab.run(painted, ".welcome:not([hidden])");
  const startMs = performance.now() - began;

  // The browser's question about saving would block the page. Without leave, edits go to the browser's storage.
  await tab.run(() => void delete FileSystemHandle.prototype.requestPermission);
  const dropped = performance.now();
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    const data = { items: [], files: [source], dragOperationsMask: 1 };
    await tab.send("Input.dispatchDragEvent", { type, x: 100, y: 300, data });
  }
  await tab.run(painted, "[role=treeitem]:not([hidden])");
  const dropMs = performance.now() - dropped;
  const sprites = await tab.run(() =>
    Number(document.querySelector(".badge").textContent.replace(/\D/g, "")),
  );
  const figures = {
    startMs,
    dropMs,
    sprites,
    asked: site.asked.map((path) => path.split("/tools/inlay/")[1]),
  };
  if (drags) {
    await tab.run(painted, 'body[data-busy="false"]');
    const expression = `(${keepPacking})(${setPadding})`;
    figures.dragFps = await dragRate(tab, () => tab.send("Runtime.evaluate", { expression }));
    figures.packingShare = await tab.run(() => globalThis.packingShare);
  }
  console.log(JSON.stringify(figures));
} finally {
  await browser.close();
  await site.stop();
}
