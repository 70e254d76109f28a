// The static site loses no edit, whatever the tab, the worker, the storage or the folder does.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { becomes, demoSprite, editorTest } from "./editor.js";
import { BROWSER, HOST } from "./launch.js";

/** A test that gets three frames: in a folder in Chromium, and in the browser's storage in Firefox. */
function faultTest(title, body, { only = BROWSER, lacks = [] } = {}) {
  const onFrames = async (editor) => {
    editor.lacks = lacks;
    [1, 2, 3].forEach((n) => editor.copySprite(`hero/walk_${n}.png`, `sprites/walk_${n}.png`));
    editor.write("inlay.json", '{"input": "sprites", "output": "dist/game"}');
    await editor.start();
    await body(editor);
  };
  editorTest(title, onFrames, HOST === "web" && only === BROWSER);
}

const inFolder = { only: "chromium" };
const saved = (editor) => editor.json("inlay.json");
const banner = (editor) => editor.page.locator(".banner.keeping");
const status = (editor) => editor.page.locator(".save-status").textContent();

/** It does not wait for the answer. */
async function enter(editor, label, text) {
  await editor.page.getByLabel(label, { exact: true }).fill(text);
  await editor.press("Enter");
}

async function reload(editor) {
  editor.page.once("dialog", (dialog) => dialog.accept().catch(() => {}));
  await editor.page.reload();
  await editor.settled();
}

faultTest("edits that the worker never got outlast a reload, and its death", async (editor) => {
  await editor.fail({ isDeaf: true });
  await enter(editor, "Padding", "5");
  await enter(editor, "Extrude", "1");
  assert.equal(await status(editor), "Working…");
  await reload(editor);
  assert.deepEqual([saved(editor).padding, saved(editor).extrude], [5, 1]);

  await editor.fail({ isDeaf: true });
  await enter(editor, "Padding", "6");
  await editor.killWorker();
  await editor.settled();
  assert.equal(saved(editor).padding, 6);
  editor.copySprite("props/gem.png", "sprites/gem.png");
  await editor.row("gem").waitFor();
});

faultTest("an edit whose answer was lost is not made twice", async (editor) => {
  const frames = () => saved(editor).animations?.walk?.frames ?? saved(editor).animations?.walk;
  await editor.show("walk_1", "Animation");
  for (const [count, recover] of [
    [4, editor.killWorker],
    [5, () => reload(editor)],
  ]) {
    await editor.fail({ isMute: true });
    await editor.click("Repeat the frame");
    await becomes(() => frames().length, count);
    await recover();
    await editor.settled();
    assert.equal(frames().length, count);
  }
});

async function editInTwoTabs(editor) {
  const first = editor.page;
  await editor.openTab();
  const set = (page, label, value) =>
    page.getByLabel(label, { exact: true }).evaluate((input, value) => {
      input.value = value;
      ["input", "change"].forEach((type) => input.dispatchEvent(new Event(type)));
    }, value);
  for (const value of [3, 4, 5]) {
    await Promise.all([set(first, "Padding", value), set(editor.page, "Extrude", value)]);
    await becomes(() => [saved(editor).padding, saved(editor).extrude], [value, value]);
  }
  await becomes(() => editor.role("spinbutton", "Padding").inputValue(), "5");
}

faultTest("two tabs that edit at once keep each other's edits", editInTwoTabs);

faultTest(
  "so they do with no locks, and with WebAssembly that cannot wait",
  async (editor) => {
    await editInTwoTabs(editor);
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="5" height="3"><path d="M0 0h5v3z"/></svg>';
    await editor.drop(editor.canvas, [editor.write("../bar.svg", svg)]);
    await becomes(editor.selected, ["bar"]);
  },
  {
    only: "firefox",
    lacks: ["navigator.locks", "navigator.serviceWorker", "WebAssembly.Suspending", "WebAssembly.promising"],
  },
);

faultTest(
  "with full storage the edit stays on screen, can be downloaded, and is saved once there is room",
  async (editor) => {
    await editor.fail({ storageIsFull: true });
    await editor.type("Padding", "5");
    assert.match(
      await banner(editor).textContent(),
      /storage is full.*Download the project before you close/,
    );
    assert.deepEqual([await status(editor), saved(editor).padding], ["Not saved", undefined]);
    await editor.download(() => editor.click("Download the project"), "../zip");
    assert.equal(editor.json(`../zip${editor.folder}/inlay.json`).padding, 5);

    await editor.killWorker();
    await editor.type("Extrude", "1");
    await editor.fail({});
    await editor.click("Try again");
    await banner(editor).waitFor({ state: "hidden" });
    await becomes(() => [saved(editor).padding, saved(editor).extrude], [5, 1]);
  },
  { only: "firefox" },
);

faultTest(
  "without permission, edits wait in the browser over a reload, and reach the folder once it is given",
  async (editor) => {
    await editor.fail({ mayNotWrite: true });
    await editor.type("Padding", "5");
    await reload(editor);
    assert.match(await banner(editor).textContent(), /does not let inlay save.*edits wait in this browser/);
    assert.equal(await editor.role("spinbutton", "Padding").inputValue(), "5");
    assert.deepEqual([await status(editor), saved(editor).padding], ["Not saved", undefined]);
    await editor.press("Control+e");
    await editor.click("Export");
    await editor.page.getByRole("dialog").getByText("Allow saving").waitFor();
    await editor.press("Escape");

    await editor.fail({});
    await banner(editor).waitFor({ state: "hidden" });
    await becomes(() => saved(editor).padding, 5);
    assert.ok(!existsSync(editor.path("dist")));
  },
  inFolder,
);

faultTest(
  "two tabs keep each other's edits while the folder cannot even be read",
  async (editor) => {
    const first = editor.page;
    await editor.openTab();
    for (const [page, label] of [
      [first, "Padding"],
      [editor.page, "Extrude"],
    ]) {
      editor.page = page;
      await editor.fail({ mayNotRead: true });
      await editor.type(label, "5");
    }
    await editor.fail({});
    await becomes(() => saved(editor).extrude, 5);
    assert.equal(saved(editor).padding, 5);
  },
  inFolder,
);

faultTest(
  "on a disk that ignores case, a file that is renamed in case alone stays one sprite",
  async (editor) => {
    await editor.fail({ ignoresCase: true });
    await editor.page.evaluate(async (path) => {
      let folder = await navigator.storage.getDirectory();
      for (const name of path.split("/").slice(1)) {
        folder = await folder.getDirectoryHandle(name);
      }
      await (await folder.getFileHandle("walk_3.png")).move("Walk_3.png");
    }, editor.path("sprites"));
    await editor.row("Walk_3").waitFor();
    assert.deepEqual((await editor.rows()).sort(), ["Walk_3", "walk_1", "walk_2"]);
  },
  inFolder,
);

faultTest(
  "there, an image whose name differs only in case replaces the old one only if the user says so",
  async (editor) => {
    const [old, gem] = [editor.read("sprites/walk_1.png"), readFileSync(demoSprite("props/gem.png"))];
    const dropped = editor.write("../Walk_1.png", gem);
    await editor.fail({ ignoresCase: true });
    for (const [choice, wanted] of [
      ["Keep the old", old],
      ["Replace", gem],
    ]) {
      await editor.drop(editor.canvas, [dropped]);
      await editor.click(choice);
      await editor.settled();
      await becomes(() => editor.read("sprites/walk_1.png").equals(wanted), true);
      await becomes(editor.rows, ["walk_1", "walk_2", "walk_3"]);
    }
  },
  inFolder,
);

faultTest(
  "there, an export leaves alone a file whose name differs only in case",
  async (editor) => {
    editor.write("dist/Game.json", "a level");
    await editor.settled();
    await editor.fail({ ignoresCase: true });
    await editor.press("Control+e");
    await editor.click("Export");
    await editor.page.getByText("differs from it only in case").waitFor();
    await editor.settled();
    assert.deepEqual(readdirSync(editor.path("dist")), ["Game.json"]);
    assert.equal(String(editor.read("dist/Game.json")), "a level");
  },
  inFolder,
);

faultTest(
  "a file that changed while edits waited is replaced only if the user says so",
  async (editor) => {
    for (const [choice, padding, wanted] of [
      ["Keep the file on disk", 11, 11],
      ["Keep my edits", 12, 5],
    ]) {
      await editor.fail({ mayNotWrite: true });
      await editor.type("Padding", "5");
      editor.write("inlay.json", JSON.stringify({ input: "sprites", padding }));
      await editor.settled();
      await editor.fail({});
      await banner(editor).getByText("inlay.json was changed elsewhere").waitFor();
      await editor.settled();
      assert.equal(saved(editor).padding, padding);
      await editor.click(choice);
      await banner(editor).waitFor({ state: "hidden" });
      await becomes(() => editor.role("spinbutton", "Padding").inputValue(), String(wanted));
      await becomes(() => saved(editor).padding, wanted);
    }
  },
  inFolder,
);

faultTest(
  "an edit is laid over a change that another program makes while it is written",
  async (editor) => {
    await editor.fail({ rivalWrites: ["inlay.json", JSON.stringify({ ...saved(editor), extrude: 3 })] });
    await editor.type("Padding", "5");
    assert.deepEqual([saved(editor).extrude, saved(editor).padding], [3, 5]);
  },
  inFolder,
);

faultTest(
  "an export goes to the folder whole or not at all, with the bytes of inlay pack",
  async (editor) => {
    const outputs = (folder) =>
      readdirSync(editor.path(folder)).map((name) => [name, editor.read(`${folder}/${name}`)]);
    const exportWith = async (faults, outcome) => {
      await editor.fail(faults);
      await editor.click("Export");
      await editor.page.getByText(outcome).waitFor();
      await editor.settled();
    };
    await editor.press("Control+e");
    await exportWith({ diskIsFullAt: "game.json" }, "the disk is full");
    assert.ok(!existsSync(editor.path("dist")));
    await exportWith({}, /Exported game/);
    const first = outputs("dist");

    // As from a paint program.
    editor.copySprite("props/tree.png", "sprites/walk_2.png");
    await editor.settled();
    await editor.press("Control+e");
    for (const name of ["game.json", "game.png"]) {
      await exportWith({ cannotReplace: name }, `${name}: cannot be written, so nothing was changed`);
      assert.deepEqual(outputs("dist"), first);
    }
    await editor.fail({});
    await editor.click("Export");
    await editor.page.getByRole("dialog").waitFor({ state: "detached" });
    await editor.settled();
    editor.inlay("pack", "-o", "again/game");
    assert.deepEqual(outputs("dist"), outputs("again"));
    assert.notDeepEqual(outputs("dist"), first);
  },
  inFolder,
);

faultTest(
  "a folder that is picked again is the same project, and is forgotten without being touched",
  async (editor) => {
    await editor.page.getByRole("button", { name: /^Project / }).click();
    await editor.page.getByRole("menuitem", { name: "Close the project" }).click();
    const recent = editor.role("region", "Recent projects");
    await recent.getByText("A folder on disk").waitFor();
    const top = editor.folder.split("/")[1];
    await editor.page.evaluate((top) => {
      globalThis.showDirectoryPicker = async () =>
        (await navigator.storage.getDirectory()).getDirectoryHandle(top);
    }, top);
    await editor.page.getByRole("button", { name: "Open a folder" }).click();
    await becomes(editor.rows, ["walk_1", "walk_2", "walk_3"]);

    await editor.page.getByRole("button", { name: /^Project / }).click();
    await editor.page.getByRole("menuitem", { name: "Close the project" }).click();
    await editor.click(`Remove ${top} from the list`);
    await recent.waitFor({ state: "hidden" });
    const names = await editor.page.evaluate(async () =>
      Array.fromAsync((await navigator.storage.getDirectory()).keys()),
    );
    assert.deepEqual(names, [top]);
  },
  inFolder,
);

faultTest(
  "an export stays inside the opened folder, and the project gets no path that only the browser knows",
  async (editor) => {
    await editor.press("Control+e");
    await editor.type("Folder", "/elsewhere");
    await editor.page.getByText("lets inlay write only inside").waitFor();
    await editor.role("checkbox", "Make this the project’s output").check();
    await editor.type("Folder", editor.path("../public"));
    await becomes(() => saved(editor).output, "../public/game");
    assert.ok(existsSync(editor.path("../public/game.png")));
  },
  inFolder,
);
