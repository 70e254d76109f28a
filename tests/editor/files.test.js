// Art coming in, and atlases going out.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { becomes, demoSprite, demoTest, folderTest, serverTest } from "./editor.js";

/** Whether a frame of an exported page has the pixels of its source, as the browser decodes both. */
function holdsSprite(page, image, frame, source) {
  return page.evaluate(
    async ([image, { frame, spriteSourceSize }, source]) => {
      const cut = async (bytes, { x, y, w, h }) => {
        const context = new OffscreenCanvas(w, h).getContext("2d");
        context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), -x, -y);
        return context.getImageData(0, 0, w, h).data.join();
      };
      return (await cut(image, frame)) === (await cut(source, spriteSourceSize));
    },
    [[...image], frame, [...readFileSync(source)]],
  );
}

serverTest("from nothing to an export: create, drop, select, set pivots, undo", async (editor) => {
  await editor.start();
  const { page } = editor;
  await page.getByRole("button", { name: "New project" }).click();
  await editor.type("Folder", editor.folder);
  await page.getByRole("heading", { name: "Drop images or folders here" }).waitFor();
  editor.folder = editor.path("my-atlas");

  await editor.drop(editor.role("tree", "Sprites"), [demoSprite("slime")]);
  await becomes(editor.selected, ["slime/hop_1", "slime/hop_2", "slime/hop_3", "slime/hop_4"]);
  await editor.drop(editor.canvas, [demoSprite("props/gem.png"), demoSprite("props/key.png")]);
  await becomes(editor.selected, ["gem", "key"]);

  await editor.row("slime/").click();
  await editor.click("BC: Bottom center");
  await editor.row("gem").click();
  await editor.click("C: Center");
  await editor.click("TL: Top left");
  await editor.press("Control+z");
  await editor.row("key").click();
  await editor.role("radio", "0–1").click();
  await editor.type("Pivot X", "0.25");
  await editor.type("Pivot Y", "0.75");

  await editor.click("Export Pack + Data");
  await editor.role("textbox", "Folder").fill(editor.path("out"));
  await editor.type("Name", "MyAtlas");
  await page.getByText(/Exported MyAtlas/).waitFor();

  const { frames, meta } = editor.json("out/MyAtlas.json");
  assert.equal(meta.image, "MyAtlas.png");
  assert.equal(Object.keys(frames).length, 6);
  assert.deepEqual(frames["slime/hop_3"].pivot, { x: 0.5, y: 1 });
  assert.deepEqual(frames.gem.pivot, { x: 0.5, y: 0.5 });
  assert.deepEqual(frames.key.pivot, { x: 0.25, y: 0.75 });
  const image = editor.read("out/MyAtlas.png");
  for (const [name, frame] of Object.entries(frames)) {
    const source = demoSprite(`${name.includes("/") ? "" : "props/"}${name}.png`);
    assert.ok(await holdsSprite(page, image, frame, source), name);
  }
  editor.inlay("pack", "-o", "again/MyAtlas");
  for (const file of ["MyAtlas.png", "MyAtlas.json"]) {
    assert.ok(editor.read(`out/${file}`).equals(editor.read(`again/${file}`)), file);
  }
});

demoTest("a bad file is reported and the rest load; nothing is replaced unasked", async (editor) => {
  const files = [editor.write("../broken.png", "not a picture"), editor.write("../notes.txt", "")];
  await editor.drop(editor.canvas, [...files, editor.copySprite("props/gem.png", "../new.png")]);
  const report = await editor.role("dialog", "2 files could not be added").textContent();
  assert.match(report, /broken\.png/);
  assert.match(report, /notes\.txt/);
  await editor.click("Close");
  await becomes(editor.selected, ["new"]);
  assert.ok(!existsSync(editor.path("sprites/broken.png")));

  const other = editor.copySprite("props/key.png", "../new.png");
  const holds = (name) => editor.read("sprites/new.png").equals(readFileSync(demoSprite(name)));
  await editor.drop(editor.canvas, [other]);
  await editor.click("Keep the old");
  await editor.page.getByText("Nothing was copied.").waitFor();
  assert.ok(holds("props/gem.png"));

  await editor.click("Add");
  const chooser = editor.page.waitForEvent("filechooser");
  await editor.page.getByRole("menuitem", { name: "Images…" }).click();
  await (await chooser).setFiles(other);
  await editor.click("Replace");
  await becomes(() => holds("props/key.png"), true);
});

demoTest("an export asks before replacing files that are not its own", async (editor) => {
  editor.write("dist/mine.json", "precious");
  await editor.settled();
  await editor.press("Control+e");
  await editor.type("Name", "mine");
  await editor.role("dialog", "Replace 1 file?").getByRole("button", { name: "Cancel" }).click();
  assert.equal(String(editor.read("dist/mine.json")), "precious");
  assert.ok(!existsSync(editor.path("dist/mine.png")));

  await editor.role("checkbox", "Make this the project’s output").check();
  await editor.click("Export");
  await editor.click("Replace");
  await editor.page.getByText(/Exported mine/).waitFor();
  await editor.settled();
  assert.ok("hero/idle_1" in editor.json("dist/mine.json").frames);
  assert.equal(editor.json("inlay.json").output, "dist/mine");
});

folderTest("sprites are added in place, taken out and put back", async (editor) => {
  editor.copySprite("props/gem.png", "../elsewhere/ruby.png");
  editor.copyDemo();
  await editor.start();
  await editor.click("Add");
  await editor.page.getByRole("menuitem", { name: "In place…" }).click();
  await editor.click("Parent folder");
  await editor.click("elsewhere");
  await editor.role("button", "ruby.png").waitFor();
  await editor.page.getByRole("dialog").getByRole("button", { name: "Add", exact: true }).click();
  await becomes(editor.selected, ["ruby"]);
  assert.ok(!existsSync(editor.path("sprites/ruby.png")));

  await editor.show("props/key", "Atlas");
  await editor.click("Take out of the atlas");
  await becomes(editor.rows, []);
  assert.ok(!("props/key" in editor.packed().frames) && existsSync(editor.path("sprites/props/key.png")));
  await editor.page.getByText("Taken out").click();
  await editor.page.getByRole("button", { name: /Put back .*key/ }).click();
  await becomes(editor.selected, ["props/key"]);
  assert.ok("props/key" in editor.packed().frames);
});

serverTest("a folder is opened from the empty state, and changes on disk show up", async (editor) => {
  editor.copySprite("props/gem.png", "../art/gem.png");
  await editor.start();
  await editor.page.getByRole("button", { name: /^Open/ }).click();
  await editor.type("Folder", editor.path("../art"));
  await becomes(editor.rows, ["gem"]);

  editor.copySprite("props/key.png", "../art/key.png");
  await becomes(editor.rows, ["gem", "key"]);
  editor.write("../art/torn.png", "not a picture");
  await editor.role("region", "Messages").getByText("torn.png").first().waitFor();
});
