// An editor in a scratch folder, driven as a user would drive it, on either host. INLAY names the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { unzipSync } from "fflate";
import { admitFaults, obeyFaults } from "./faults.browser.js";
import { FolderCopy } from "./folder-copy.js";
import { BROWSER, HOST, LAPTOP, launchBrowser, startEditor } from "./launch.js";
import { serveSite } from "./site.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = resolve(process.env.INLAY ?? join(ROOT, "build/inlay"));
const PATIENCE_MS = Number(process.env.TEST_PATIENCE_MS ?? 30_000);

export const demoSprite = (name) => join(ROOT, "examples/demo/sprites", name);

/** The static site works on a folder in Chromium, and on a copy in its own storage in Firefox. */
export const HAS_FOLDERS = HOST === "server" || BROWSER === "chromium";

let browser;
/** A page to paint on. */
let easel;
/** The editor of the test that is running. */
let running;
const downloads = mkdtempSync(join(tmpdir(), "inlay-downloads-"));
before(async () => (browser = await launchBrowser(BROWSER, downloads)));
after(async () => {
  await browser.close();
  rmSync(downloads, { recursive: true, force: true });
});

// Opening a window takes longer than most tests. Each server has an origin, and so storage, of its own, so
// tests share one window unless a port comes round again. In Firefox only a new window is sure of the focus.
let sharedContext;
const visitedOrigins = new Set();

async function newContext() {
  const context = await browser.newContext({ viewport: LAPTOP, reducedMotion: "reduce" });
  const isOwn = (url) => url === "about:blank" || running.own.some((start) => url.startsWith(start));
  context.setDefaultTimeout(PATIENCE_MS);
  return context.on("page", (page) => {
    // Firefox reports a load through a service worker that a navigation broke off. One that was needed fails its test.
    const isBrokenOff = (error) => /A ServiceWorker intercepted the request/.test(error.stack);
    page.on("pageerror", (error) => isBrokenOff(error) || running.faults.push(error.stack));
    page.on("console", (line) => /Security.Policy/.test(line.text()) && running.faults.push(line.text()));
    page.on("request", (sent) => isOwn(sent.url()) || running.faults.push(sent.url()));
  });
}

/** Waits until `read` gives the expected value. */
export async function becomes(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      assert.deepEqual(await read(), expected);
      break;
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await Promise.all([pause(25), running?.copy?.pull()]);
    }
  }
  await running?.copy?.pull();
}

/** A file with its bytes, or a folder with its entries. */
function entryOf(path) {
  const name = basename(path);
  return statSync(path).isDirectory()
    ? { name, entries: readdirSync(path).map((each) => entryOf(join(path, each))) }
    : { name, base64: readFileSync(path, "base64") };
}

/** In the page. WebDriver cannot drag from outside the browser, so this makes the event that would give. */
function dropEntries(target, dropped) {
  const fileOf = ({ name, base64 }) => new File([Uint8Array.fromBase64(base64 ?? "")], name);
  const wrap = (entry, parent) => {
    const fullPath = `${parent}/${entry.name}`;
    const unread = entry.entries?.map((each) => wrap(each, fullPath));
    return {
      name: entry.name,
      fullPath,
      isFile: !unread,
      isDirectory: Boolean(unread),
      file: (give) => give(fileOf(entry)),
      createReader: () => ({ readEntries: (give) => give(unread.splice(0, 100)) }),
    };
  };
  const items = dropped.map((entry) => ({
    webkitGetAsEntry: () => wrap(entry, ""),
    getAsFile: () => fileOf(entry),
  }));
  const event = new Event("drop", { bubbles: true, cancelable: true });
  target.dispatchEvent(Object.assign(event, { dataTransfer: { types: ["Files"], items } }));
}

async function toldDownload(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return [download.suggestedFilename(), unzipSync(readFileSync(await download.path()))];
}

async function savedDownload(action) {
  // Other tests' exports lie there too.
  readdirSync(downloads).forEach((each) => rmSync(join(downloads, each), { force: true }));
  await action();
  let [name, files] = [];
  await becomes(() => {
    [name] = readdirSync(downloads).filter((each) => each.endsWith(".zip"));
    return Boolean((files = unzipSync(readFileSync(join(downloads, name)))));
  }, true);
  return [name, files];
}

class Editor {
  /** Uncaught errors, breaches of the content security policy, and requests to other addresses. */
  faults = [];
  /** What the browser is to be without, as "navigator.locks". Set, it lets `fail` and `killWorker` work. */
  lacks;

  constructor() {
    this.scratch = realpathSync(mkdtempSync(join(tmpdir(), "inlay-editor-")));
    this.folder = join(this.scratch, "game");
    mkdirSync(this.folder);
  }

  /** The static site is given no words: it opens the folder, as they do. */
  async start(words) {
    if (HOST === "server") {
      this.server = await startEditor(PROGRAM, this.folder, words);
      await this.visit(this.server.address);
    } else {
      this.server = await serveSite();
      await this.visit(this.server.address, this.server.blank);
      this.copy = new FolderCopy(this);
      await this.copy.open();
      await this.page.goto(this.server.address);
    }
    await this.settled();
  }

  /** Any request that does not start with `address` is a fault. */
  async visit(address, first = address) {
    const { origin } = new URL(address);
    this.own = [address, first, `blob:${origin}/`];
    this.isShared = BROWSER === "chromium" && !this.lacks && !visitedOrigins.has(origin);
    visitedOrigins.add(origin);
    const context = this.isShared ? (sharedContext ??= await newContext()) : await newContext();
    if (this.lacks) {
      await context.addInitScript(admitFaults, [this.lacks, String(obeyFaults)]);
    }
    this.page = context.pages()[0] ?? (await context.newPage());
    await this.page.goto(first);
    return this.page;
  }

  /** Closes its tabs, but for one that the next test can use. */
  async leave() {
    const context = this.page.context();
    if (!this.isShared) {
      return context.close();
    }
    const [kept, ...others] = context.pages();
    await Promise.all(others.map((page) => page.close()));
    await kept?.goto("about:blank");
    await kept?.setViewportSize(LAPTOP);
    await kept?.emulateMedia({ colorScheme: "light" });
    return context.clearCookies();
  }

  /** Another tab on the same project, which becomes the one that is driven. */
  async openTab() {
    this.page = await this.page.context().newPage();
    await this.page.goto(this.server.address);
    if (HOST === "web") {
      await this.role("region", "Recent projects").getByRole("button").first().click();
      await this.role("tree", "Sprites").waitFor();
    }
    await this.settled();
  }

  async stop() {
    await this.copy?.stop();
    // Leaving breaks off what the page is loading, which is no fault.
    const faults = [...this.faults];
    let said;
    try {
      await (this.page && this.leave());
    } finally {
      said = await this.server?.stop();
      rmSync(this.scratch, { recursive: true });
    }
    assert.doesNotMatch(said ?? "", /Sanitizer|runtime error/);
    assert.deepEqual(faults, []);
  }

  /** Has the browser fail the static site's worker in these ways, and in no others. */
  fail = (faults) => this.page.evaluate((faults) => globalThis.setFaults(faults), faults);
  killWorker = () => this.page.evaluate(() => globalThis.worker.terminate());

  /** Unpacks the zip that an action downloads into a folder, and gives its name and its files'. */
  async download(action, folder) {
    const [zipName, zip] = await (BROWSER === "firefox"
      ? savedDownload(action)
      : toldDownload(this.page, action));
    const files = Object.entries(zip).filter(([name]) => !name.endsWith("/"));
    // Copied to the browser, they would count as another tab's change.
    files.forEach(([name, bytes]) => this.#writeOnDisk(`${folder}/${name}`, bytes));
    return [zipName, files.map(([name]) => name).sort()];
  }

  path = (name) => resolve(this.folder, name);
  read = (name) => readFileSync(this.path(name));
  json = (name) => JSON.parse(this.read(name));
  inlay = (...words) => execFileSync(PROGRAM, [...words, "--quiet"], { cwd: this.folder, stdio: "pipe" });

  #writeOnDisk(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  write(name, content) {
    this.#writeOnDisk(name, content);
    this.copy?.push(this.path(name));
    return this.path(name);
  }

  /** Writes a square PNG or JPEG of black rectangles. */
  async paint(name, side, rects) {
    const url = await (
      await (easel ??= browser.newPage())
    ).evaluate(
      ([side, rects, type]) => {
        const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
        rects.forEach((rect) => canvas.getContext("2d").fillRect(...rect));
        return canvas.toDataURL(type);
      },
      [side, rects, name.endsWith(".jpg") ? "image/jpeg" : "image/png"],
    );
    this.write(name, Buffer.from(url.split(",")[1], "base64"));
  }

  copySprite = (from, name) => this.write(name, readFileSync(demoSprite(from)));
  copyDemo = () =>
    cpSync(join(ROOT, "examples/demo"), this.folder, {
      recursive: true,
      filter: (path) => !/demo.(dist|draw)$/.test(path),
    });

  /** The project as the command line packs it now. */
  packed() {
    this.inlay("pack", "--format", "json-hash", "-o", "../packed/atlas");
    return this.json("../packed/atlas.json");
  }

  /** In pixels, from the saved project. */
  pivot(name) {
    const { pivot, sourceSize } = this.packed().frames[name];
    return pivot && [pivot.x * sourceSize.w, pivot.y * sourceSize.h].map((value) => Number(value.toFixed(2)));
  }

  role = (role, name) => this.page.getByRole(role, { name, exact: true });
  row = (name) => this.role("treeitem", name);
  press = (keys) => this.page.keyboard.press(keys);
  click = (name) => this.role("button", name).click();

  rows = (filter = "") =>
    this.page.$$eval(`[role=treeitem]:not([hidden])${filter}`, (rows) =>
      rows.sort((a, b) => a.offsetTop - b.offsetTop).map((row) => row.ariaLabel),
    );
  selected = () => this.rows("[aria-selected=true]:not([aria-expanded])");

  /** Waits until nothing is being saved, and the canvas is drawn. */
  async settled() {
    await this.page.waitForSelector('body[data-busy="false"]');
    await this.page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    );
    await this.copy?.pull();
  }

  async type(label, text) {
    await this.page.getByLabel(label, { exact: true }).fill(text);
    await this.press("Enter");
    await this.settled();
  }

  async show(name, view) {
    await this.type("Search sprites", name);
    await this.role("tab", view).click();
    await this.settled();
  }

  /** Drops real files and folders, as a file manager does. */
  async drop(target, files) {
    if (BROWSER === "firefox") {
      return target.evaluate(dropEntries, files.map(entryOf));
    }
    const { x, y, width, height } = await target.boundingBox();
    const session = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      const data = { items: [], files, dragOperationsMask: 1 };
      await session.send("Input.dispatchDragEvent", { type, x: x + width / 2, y: y + height / 2, data });
    }
  }

  get canvas() {
    return this.page.getByRole("application");
  }

  /** The middle of the canvas's pixels that have a colour, in the window; null if none has. */
  find(colour) {
    return this.canvas.evaluate((canvas, colour) => {
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const { left, top } = canvas.getBoundingClientRect();
      let [x, y, count] = [0, 0, 0];
      for (let i = 0; i < data.length / 4; i++) {
        if (colour.every((value, channel) => data[4 * i + channel] === value)) {
          [x, y, count] = [x + (i % width) + 0.5, y + Math.floor(i / width) + 0.5, count + 1];
        }
      }
      return count > 0 ? [left + x / count, top + y / count] : null;
    }, colour);
  }

  crosshair = () => this.find([0, 255, 255, 255]);
  zoom = async () => parseFloat(await this.page.locator(".zoom").textContent()) / 100;

  /** Where the window shows a pixel of a fitted page or sprite of the given size. */
  async place([x, y], [w, h]) {
    const [box, zoom] = [await this.canvas.boundingBox(), await this.zoom()];
    return [box.x + box.width / 2 + (x - w / 2) * zoom, box.y + box.height / 2 + (y - h / 2) * zoom];
  }

  /** The distance is in the sprite's pixels. */
  async drag([x, y], [dx, dy]) {
    const { mouse } = this.page;
    const zoom = await this.zoom();
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + dx * zoom, y + dy * zoom, { steps: 3 });
    await mouse.up();
    await this.settled();
  }
}

/** A test that gets an editor to prepare and start. */
export function editorTest(title, body, isForThisHost = true) {
  if (!isForThisHost) {
    return;
  }
  test(title, async (context) => {
    const editor = (running = new Editor());
    context.after(() => editor.stop());
    await body(editor).catch(async (error) => {
      const notices = editor.page?.locator(":is(dialog, .toast, .refusal, .banner, .loading):visible");
      context.diagnostic(`On screen: ${await notices?.allTextContents().catch(String)}`);
      throw error;
    });
  });
}

/** A test that gets the editor running on a copy of the demo project. */
export function demoTest(title, body) {
  editorTest(title, async (editor) => {
    editor.copyDemo();
    await editor.start();
    await body(editor);
  });
}

/** A test of what only `inlay edit` has: its server, and dialogs that reach the whole disk. */
export const serverTest = (title, body) => editorTest(title, body, HOST === "server");

/** A test that needs folders on disk, which the static site lacks in Firefox. */
export const folderTest = (title, body) => editorTest(title, body, HAS_FOLDERS);

/** A test that gets the static site at its start screen, as on a first visit. */
export function siteTest(title, body, { only = BROWSER, lacks = [], ...serving } = {}) {
  const onSite = async (editor) => {
    editor.lacks = lacks;
    editor.server = await serveSite(serving);
    await editor.visit(editor.server.address);
    await editor.settled();
    await body(editor);
  };
  editorTest(title, onSite, HOST === "web" && only === BROWSER);
}
