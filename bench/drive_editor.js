// Uses the editor in Chromium and prints its figures as JSON: node drive_editor.js PROGRAM PROJECT_FOLDER
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { LAPTOP, launchBrowser, startEditor } from "../tests/editor/launch.js";
import { openBareTab } from "./bare_tab.js";
import { dragRate, FRAMES, framesASecond, painted, setPadding } from "./page_actions.js";

/** @typedef {Awaited<ReturnType<typeof openBareTab>>} Tab */

const SAMPLE_MS = 25;
const BROWSER_WARM_UP_MS = 1500;
const FILE_SIZE_SHOWN = '.figures [aria-busy="false"]';

/**
 * Resident memory that no file backs, so the browser's code is not counted.
 * @param {number} pid
 */
function megabytes(pid) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return [...status.matchAll(/^Rss(?:Anon|Shmem):\s*(\d+)/gm)].reduce(
    (sum, [, size]) => sum + size / 1024,
    0,
  );
}

/**
 * Milliseconds from committing a padding until the new atlas is painted.
 * @param {Tab} tab
 * @param {number} padding
 */
async function redrawTime(tab, padding) {
  const began = performance.now();
  await tab.run(setPadding, padding);
  // A new state makes the file size stale, in the update that draws the new page.
  await tab.run(painted, '.figures [aria-busy="true"]');
  return performance.now() - began;
}

/** @param {Tab} tab */
async function use(tab) {
  await tab.run(painted, FILE_SIZE_SHOWN);
  const scrollFps = await tab.run(framesASecond, FRAMES);
  const redraws = [];
  for (const padding of [3, 4, 5]) {
    redraws.push(await redrawTime(tab, padding));
    await tab.run(painted, FILE_SIZE_SHOWN);
  }
  return { scrollFps, redrawMs: redraws.sort((a, b) => a - b)[1], dragFps: await dragRate(tab) };
}

const [program, folder] = process.argv.slice(2);
const browser = await launchBrowser();
let editor;
let sampler;
try {
  const tab = await openBareTab(browser, LAPTOP);
  await pause(BROWSER_WARM_UP_MS);
  const blank = new Map((await tab.renderers()).map((pid) => [pid, megabytes(pid)]));

  const began = performance.now();
  editor = await startEditor(program, folder);
  await tab.send("Page.navigate", { url: editor.address });
  await tab.run(painted, "[role=treeitem]:not([hidden])");
  const startMs = performance.now() - began;

  const growth = (/** @type {number} */ pid) =>
    megabytes(pid) - (blank.get(pid) ?? Math.min(...blank.values()));
  const [ourTab] = (await tab.renderers()).sort((a, b) => growth(b) - growth(a));
  let peak = { inlayMb: 0, pageMb: 0 };
  sampler = setInterval(() => {
    const now = { inlayMb: megabytes(editor.pid), pageMb: growth(ourTab) };
    peak = now.inlayMb + now.pageMb > peak.inlayMb + peak.pageMb ? now : peak;
  }, SAMPLE_MS);
  console.log(JSON.stringify({ startMs, ...(await use(tab)), ...peak }));
} finally {
  clearInterval(sampler);
  await browser.close();
  await editor?.stop();
}
