// The static site: how art comes in, and how the work goes out.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { becomes, demoSprite, siteTest } from "./editor.js";
import { BROWSER } from "./launch.js";

const TPS = readFileSync(new URL("../samples/game.tps", import.meta.url));
const sprite = (name) => readFileSync(demoSprite(`props/${name}.png`));
const dropOnWindow = (editor, ...paths) => editor.drop(editor.page.locator("body"), paths);
const place = (editor) => editor.page.locator(".place > span").textContent();

async function downloadProject(editor, folder) {
  await editor.page.getByRole("button", { name: /^Project / }).click();
  return editor.download(
    () => editor.page.getByRole("menuitem", { name: "Download the project" }).click(),
    folder,
  );
}

siteTest(
  "the demo opens in one click, and its export is what inlay pack makes of its zip",
  async (editor) => {
    await editor.page.getByRole("button", { name: "Try the demo" }).click();
    await editor.row("fx/glow").click();
    await editor.click("TL: Top left");
    await editor.settled();
    assert.equal(await place(editor), "In this browser");
    await editor.page.reload();
    await editor.settled();

    await editor.click("Export Pack + Data");
    assert.equal(await editor.role("textbox", "Folder").count(), 0);
    const exported = await editor.download(() => editor.click("Export"), "exported");
    assert.deepEqual(exported, ["demo.zip", ["demo.json", "demo.png"]]);
    assert.deepEqual(editor.json("exported/demo.json").frames["fx/glow"].pivot, { x: 0, y: 0 });

    assert.equal((await editor.download(() => editor.click("Download"), "zip"))[0], "demo-project.zip");
    editor.inlay("pack", "zip/demo/inlay.json", "-o", "again/demo");
    for (const name of exported[1]) {
      assert.ok(editor.read(`exported/${name}`).equals(editor.read(`again/${name}`)), name);
    }
  },
);

siteTest("of a whole game that is dropped, only what packing needs is taken", async (editor) => {
  editor.write("inlay.json", '{"input": "art", "exclude": "wip.png", "format": "tools/list.lua"}');
  editor.write("tools/list.lua", 'return {extension = ".txt", write = function() return "list" end}');
  for (const name of ["art/gem", "art/wip", "art/.old/gem", "docs/shot", "node_modules/kit/icon"]) {
    editor.write(`${name}.png`, sprite("gem"));
  }
  ["art/notes.txt", "music.ogg", ".git/HEAD"].forEach((name) => editor.write(name, "other"));
  await editor.page.getByRole("button", { name: "Try the demo" }).click();
  await editor.row("fx/glow").waitFor();
  await dropOnWindow(editor, editor.folder);
  await becomes(editor.rows, ["gem"]);
  assert.equal(await place(editor), BROWSER === "chromium" ? "In the folder “game”" : "In this browser");
  await editor.type("Padding", "7");

  const [, names] = await downloadProject(editor, "../zip");
  assert.deepEqual(names, ["game/art/gem.png", "game/art/wip.png", "game/inlay.json", "game/tools/list.lua"]);
  assert.equal(editor.json("../zip/game/inlay.json").padding, 7);
});

siteTest("a zip starts a project, and dropped again brings new art to the same pivots", async (editor) => {
  const zip = (files) => editor.write("Archive.zip", zipSync(files));
  const clutter = { "__MACOSX/<i>art/._gem.png": new Uint8Array(4) };
  await dropOnWindow(editor, zip({ "<i>art/gem.png": sprite("gem"), ...clutter }));
  await editor.row("gem").click();
  await editor.click("TL: Top left");
  await editor.click("Project <i>art");
  await editor.settled();
  await editor.page.getByRole("menuitem", { name: "Close the project" }).click();
  await editor.role("region", "Recent projects").getByText("<i>art", { exact: true }).waitFor();

  await dropOnWindow(editor, zip({ "<i>art/gem.png": sprite("heart"), "<i>art/key.png": sprite("key") }));
  await editor.click("Update it");
  await editor.click("Replace");
  await becomes(editor.rows, ["gem", "key"]);
  await downloadProject(editor, "zip");
  editor.folder = editor.path("zip/<i>art");
  assert.ok(editor.read("gem.png").equals(sprite("heart")));
  assert.deepEqual(editor.pivot("gem"), [0, 0]);

  await editor.click("Project <i>art");
  await editor.page.getByRole("menuitem", { name: "Close the project" }).click();
  await editor.click("Delete <i>art");
  await editor.role("dialog", "Delete “<i>art”?").getByRole("button", { name: "Delete" }).click();
  await editor.role("region", "Recent projects").waitFor({ state: "hidden" });
  await dropOnWindow(editor, editor.write("torn.zip", "not a zip"));
  await editor.page.getByText("torn.zip: cannot be read as a zip").waitFor();
});

siteTest("loose images and another tool's atlas make a project with no question", async (editor) => {
  editor.inlay("pack", demoSprite("slime"), "--format", "starling", "-o", "old");
  await dropOnWindow(editor, editor.path("old.xml"), editor.path("old.png"));
  await editor.page.getByText("Added 4 sprites from old.xml.").waitFor();
  await editor.drop(editor.canvas, [demoSprite("props/gem.png")]);
  await becomes(editor.selected, ["gem"]);
  await editor.page.reload();
  await becomes(editor.rows, ["gem", "hop_1", "hop_2", "hop_3", "hop_4"]);
});

siteTest("a folder with TexturePacker projects asks which, and converts it", async (editor) => {
  for (const name of ["art/héro/run_1", "art/héro/run_2", "art/coin", "panel"]) {
    editor.write(`${name}.png`, sprite("gem"));
  }
  ["game.tps", "menu.tps"].forEach((name) => editor.write(name, TPS));
  await dropOnWindow(editor, editor.folder);
  await editor.role("combobox", "Project").selectOption("menu.tps");
  await editor.click("Open");
  await editor.role("dialog", "Converted, with differences").waitFor();
  await editor.click("Close");
  await editor.row("panel.png").waitFor();
  await downloadProject(editor, "../zip");
  editor.inlay("pack", "../zip/game/menu.tps.inlay.json", "-o", "../packed/game");
  const data = readdirSync(editor.path("../packed")).find((name) => name.endsWith(".json"));
  assert.equal(Object.keys(editor.json(`../packed/${data}`).frames).length, 4);
});

siteTest("art that lies outside the dropped folder is said to be out of reach", async (editor) => {
  editor.write("inlay.json", '{"input": "../art"}');
  await dropOnWindow(editor, editor.folder);
  await editor.page.getByText("art lies outside “game”").waitFor();
});

siteTest("art that needs more than the first memory is packed", async (editor) => {
  for (const name of ["a", "b", "c"]) {
    await editor.paint(`${name}.png`, 2000, [[0, 0, 2000, 1000 + name.charCodeAt(0)]]);
  }
  await dropOnWindow(editor, editor.folder);
  await becomes(editor.rows, ["a", "b", "c"]);
});
