// Other tools' work coming in, questions before anything is displaced, and the start screen.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { becomes, demoTest, editorTest, HAS_FOLDERS, serverTest } from "./editor.js";

const SAMPLE = readFileSync(new URL("../samples/game.tps", import.meta.url));
const SMALL = { width: 800, height: 500 };

function writeTps(editor) {
  for (const name of ["art/héro/run_1", "art/héro/run_2", "art/coin", "panel"]) {
    editor.copySprite("props/gem.png", `../tp/${name}.png`);
  }
  return editor.write("../tp/game.tps", SAMPLE);
}

const toastOf = (editor, kind) => editor.page.locator(`.toast.${kind}`);

serverTest("a dropped TexturePacker folder goes into the project that was named", async (editor) => {
  writeTps(editor);
  await editor.start();
  await editor.drop(editor.page.getByRole("main"), [editor.path("../tp")]);
  await editor.click("Import it");
  await editor.type("Name", "mine");
  await editor.role("dialog", "Converted, with differences").waitFor();
  await editor.click("Close");
  editor.folder = editor.path("mine");
  editor.inlay("pack");
  assert.equal(Object.keys(editor.json("game-hd.json").frames).length, 4);
});

serverTest("Open takes a pasted path, and New project tells of a name in use", async (editor) => {
  const path = writeTps(editor);
  editor.write("taken/inlay.json", "{}");
  await editor.start();
  const { page } = editor;
  await page.setViewportSize(SMALL);
  await page.getByRole("button", { name: "New project" }).click();
  await becomes(() => editor.role("textbox", "Folder").inputValue(), editor.folder);
  await editor.type("Name", "taken");
  await page.getByText("There is already a project named").waitFor();
  await editor.press("Escape");

  await page.getByRole("button", { name: /^Open/ }).click();
  await editor.role("textbox", "Folder").fill(` "${path}"`);
  await page.getByText("game.tps is chosen").waitFor();
  await editor.press("Enter");
  await editor.click("Close");
  await editor.row("panel.png").waitFor();
});

serverTest("recent projects are opened and forgotten by keyboard", async (editor) => {
  for (const name of ["first", "<b>second"]) {
    editor.copySprite("props/gem.png", `../${name}/gem.png`);
    editor.write(`../${name}/inlay.json`, '{"input": "."}');
    await editor.start([`../${name}`]);
    await editor.leave();
    await editor.server.stop();
  }
  await editor.start();
  await editor.page.setViewportSize(SMALL);
  const recent = editor.role("region", "Recent projects");
  await becomes(() => recent.locator("strong").allTextContents(), ["<b>second", "first"]);
  const { y, height } = await recent.boundingBox();
  assert.ok(y + height <= SMALL.height);
  await editor.role("button", "Remove <b>second from the list").focus();
  await editor.press("Enter");
  await becomes(() => recent.locator("strong").allTextContents(), ["first"]);
  await editor.press("Enter");
  await becomes(editor.rows, ["gem"]);
});

demoTest("a namesake asks before it takes a sprite's place", async (editor) => {
  await editor.drop(editor.canvas, [editor.copySprite("props/gem.png", "../good.png")]);
  await becomes(editor.selected, ["good"]);
  const size = () => editor.packed().frames.good.sourceSize;
  const before = size();
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="5" height="3"><path d="M0 0h5v3z"/></svg>';
  const other = editor.write("../good.svg", svg);
  await editor.drop(editor.canvas, [other]);
  await editor.page.getByText("good.svg in place of sprites/good.png").waitFor();
  await editor.click("Keep the old");
  await toastOf(editor, "note").getByText("Nothing was copied.").waitFor();
  assert.ok(!existsSync(editor.path("sprites/good.svg")));
  assert.deepEqual(size(), before);
  await editor.drop(editor.canvas, [other]);
  await editor.click("Use the new");
  await toastOf(editor, "check").waitFor();
  await editor.settled();
  assert.deepEqual(size(), { w: 5, h: 3 });
  if (!HAS_FOLDERS) {
    return;
  }

  editor.copySprite("props/gem.png", "../elsewhere/good.png");
  await editor.settled();
  await editor.click("Add");
  await editor.page.getByRole("menuitem", { name: "In place…" }).click();
  await editor.type("Folder", editor.path("../elsewhere"));
  await editor.click("Use the new");
  await becomes(() => editor.page.getByRole("dialog").count(), 0);
  assert.deepEqual(size(), before);
});

editorTest("no green tick for what gave no sprite", async (editor) => {
  editor.copySprite("props/gem.png", "sprites/gem.png");
  editor.write("inlay.json", '{"input": "sprites", "exclude": "*_wip.png"}');
  editor.write("../empty/notes.txt", "");
  await editor.start();
  await editor.drop(editor.canvas, [editor.copySprite("props/key.png", "../key_wip.png")]);
  await toastOf(editor, "note").getByText("an exclusion hides it").waitFor();
  if (!HAS_FOLDERS) {
    return;
  }
  await editor.click("Add");
  await editor.page.getByRole("menuitem", { name: "In place…" }).click();
  await editor.type("Folder", editor.path("../empty"));
  await toastOf(editor, "note").getByText("No sprite was added").waitFor();
});

demoTest("one page of several is not taken for the whole atlas", async (editor) => {
  const words = ["sprites/slime", "--prefix", "old_", "--format", "starling", "-o", "../old/game-1"];
  editor.inlay("pack", ...words);
  await editor.drop(editor.canvas, [editor.path("../old/game-1.xml"), editor.path("../old/game-1.png")]);
  await editor.click("Add only this page");
  await editor.page.getByText("Added 4 sprites from game-1.xml.").waitFor();
});
