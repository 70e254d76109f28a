// The static site on a plain server: what it asks for, offline, updated, and beside another copy.
import assert from "node:assert/strict";
import { cpSync, readdirSync, renameSync } from "node:fs";
import { becomes, demoSprite, siteTest } from "./editor.js";
import { serveSite, SITE } from "./site.js";

const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="5" height="3"><path d="M0 0h5v3z"/></svg>';
const isKept = (editor) => editor.page.evaluate(() => Boolean(navigator.serviceWorker.controller));
const cacheCount = (editor) => editor.page.evaluate(async () => (await caches.keys()).length);

async function openDemo(editor) {
  await editor.page.getByRole("button", { name: "Try the demo" }).click();
  await editor.row("fx/glow").waitFor();
}

siteTest("the page and its worker can reach no other server", async (editor) => {
  const other = await serveSite();
  const reach = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "reached",
      () => "refused",
    );
  // It is started as the page's own worker is.
  const reachFromWorker = ([code, url]) => {
    const script = new Blob([`(${code})(${JSON.stringify(url)}).then(postMessage)`], {
      type: "application/javascript",
    });
    return new Promise(
      (resolve) => (new Worker(URL.createObjectURL(script)).onmessage = ({ data }) => resolve(data)),
    );
  };
  try {
    assert.match(await editor.page.evaluate(() => globalThis.worker.address), /^blob:/);
    for (const [url, outcome] of [
      [other.address, "refused"],
      [editor.server.address, "reached"],
    ]) {
      assert.equal(await editor.page.evaluate(reach, url), outcome);
      assert.equal(await editor.page.evaluate(reachFromWorker, [String(reach), url]), outcome);
    }
    assert.deepEqual(other.asked, []);
  } finally {
    await other.stop();
  }
  editor.faults = editor.faults.filter((fault) => !fault.includes(other.address));
});

siteTest("PNG files are packed without the rare codecs, and a missing file is named", async (editor) => {
  cpSync(SITE, editor.path("site"), {
    recursive: true,
    filter: (path) => !/(codecs|resvg)-\w+\.wasm$/.test(path),
  });
  editor.server.folders["/tools/inlay/"] = editor.path("site");
  await editor.page.reload();
  await openDemo(editor);
  await editor.drop(editor.canvas, [editor.write("bar.svg", SVG)]);
  await editor.page.getByText(/resvg-\w+\.wasm cannot be loaded/).waitFor();
  await editor.click("Close");
  await editor.drop(editor.canvas, [demoSprite("props/gem.png")]);
  await becomes(editor.selected, ["gem"]);
});

siteTest(
  "once visited it works offline, with the rare codecs too",
  async (editor) => {
    await openDemo(editor);
    await becomes(() => isKept(editor), true);
    const own = [
      "",
      "logo.svg",
      "service-worker.js",
      ...readdirSync(`${SITE}/assets`).map((name) => `assets/${name}`),
    ];
    assert.deepEqual(new Set(editor.server.asked), new Set(own.map((name) => `/tools/inlay/${name}`)));
    await editor.server.stop();

    await editor.page.reload();
    await editor.row("fx/glow").waitFor();
    await editor.paint("photo.jpg", 16, [[0, 0, 8, 8]]);
    await editor.drop(editor.canvas, [editor.write("bar.svg", SVG), editor.path("photo.jpg")]);
    await editor.page.getByText("Copied 2 images").waitFor();
  },
  { isWhole: true },
);

siteTest(
  "a new version comes whole, keeps the projects, and leaves another copy of the site alone",
  async (editor) => {
    const { address, folders } = editor.server;
    await openDemo(editor);
    await becomes(() => isKept(editor), true);

    folders["/tools/inlay/beta/"] = SITE;
    await editor.page.goto(`${address}beta/`);
    await editor.page.getByRole("button", { name: "Try the demo" }).waitFor();
    assert.equal(await editor.role("region", "Recent projects").count(), 0);
    await openDemo(editor);
    await becomes(() => cacheCount(editor), 2);

    cpSync(SITE, editor.path("next"), { recursive: true });
    const script = readdirSync(`${SITE}/assets`).find((name) => name.startsWith("main-"));
    renameSync(editor.path(`next/assets/${script}`), editor.path("next/assets/main-next.js"));
    for (const name of ["next/index.html", "next/service-worker.js"]) {
      const text = String(editor.read(name)).replaceAll(script, "main-next.js");
      editor.write(name, text.replace(/version:"\w+"/, 'version:"next"'));
    }
    folders["/tools/inlay/"] = editor.path("next");
    const runsNext = async () => {
      await editor.page.goto(address);
      await editor.row("fx/glow").waitFor();
      assert.match(await editor.page.locator("script").getAttribute("src"), /main-next/);
    };
    await runsNext();
    await becomes(
      () =>
        editor.page.evaluate(async () => Boolean((await navigator.serviceWorker.getRegistration()).waiting)),
      true,
    );

    await editor.page.goto(`${address}beta/`);
    await becomes(() => cacheCount(editor), 2);
    await editor.server.stop();
    await editor.page.reload();
    await editor.row("fx/glow").waitFor();
    await runsNext();
  },
  { isWhole: true },
);
