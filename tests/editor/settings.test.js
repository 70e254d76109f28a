// The atlas's settings, and those of a selection, a folder or a working file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { becomes, demoTest, editorTest } from "./editor.js";

const KNIGHT = readFileSync(new URL("../samples/knight.aseprite", import.meta.url));
const project = (members) => JSON.stringify({ version: 1, input: "sprites", ...members }, null, 2);
const refusal = (editor) => editor.page.locator(".refusal").textContent();
const packing = (editor) => editor.role("region", "Packing");

async function startWith(editor, members) {
  for (const name of ["hero/idle_1.png", "hero/idle_2.png", "props/chest.png"]) {
    editor.copySprite(name, `sprites/${name}`);
  }
  editor.write("inlay.json", project(members));
  await editor.start();
}

editorTest("a number that is mistyped is refused, and the old value stays", async (editor) => {
  await startWith(editor, { padding: 3 });
  await editor.page.getByText("Variants", { exact: true }).click();
  const original = editor.read("inlay.json");
  for (const [label, text, value, words] of [
    ["Padding", "abc", "3", /not a number/],
    ["Padding", "2,5", "3", /not a number/],
    ["Padding", "2.5", "3", /whole number/],
    ["Max size", "2,5", "4096", /not a size/],
    ["Add to Scale", "0,5", "", /not a number/],
  ]) {
    await editor.type(label, text);
    await becomes(async () => words.test(await refusal(editor)), true);
    await becomes(() => editor.page.getByLabel(label, { exact: true }).inputValue(), value);
  }
  assert.deepEqual(editor.read("inlay.json"), original);
});

editorTest("a scale is added to the full size", async (editor) => {
  await startWith(editor, {});
  await editor.page.getByText("Variants", { exact: true }).click();
  await editor.type("Add to Scale", "0.5");
  editor.inlay("pack");
  assert.deepEqual(
    [editor.json("atlas.json").meta.scale, editor.json("atlas@0.5x.json").meta.scale],
    ["1", "0.5"],
  );
  await editor.click("Remove 0.5");
  await becomes(() => editor.json("inlay.json").scale, undefined);
});

editorTest("a reset goes back to the value that atlases share", async (editor) => {
  await startWith(editor, { padding: 6, atlases: [{ name: "a", padding: 10 }, { name: "b" }] });
  await editor.click("Reset Padding");
  await becomes(() => editor.role("spinbutton", "Padding").inputValue(), "6");
  assert.deepEqual(editor.json("inlay.json").atlases[0], { name: "a" });
  assert.equal(await editor.role("button", "Reset Padding").count(), 0);
  assert.equal(await editor.page.evaluate(() => document.activeElement.ariaLabel), "Padding");
});

editorTest("settings go to a sprite or a folder, and show as mixed where they differ", async (editor) => {
  await startWith(editor, {});
  await editor.page.setViewportSize({ width: 800, height: 500 });
  await editor.row("hero/idle_1").click();
  await editor.role("radio", "Whole atlas").press("ArrowRight");
  const [trim, extrude] = [
    packing(editor).getByRole("switch", { name: "Trim" }),
    packing(editor).getByRole("spinbutton"),
  ];
  await trim.press("Space");
  await extrude.fill("2");
  await extrude.press("Enter");
  await becomes(() => editor.json("inlay.json").rules, [{ match: "hero/idle_1", trim: false, extrude: 2 }]);

  await editor.row("hero/").click();
  await becomes(() => trim.evaluate((input) => input.indeterminate), true);
  assert.equal(await extrude.getAttribute("placeholder"), "Mixed");
  assert.match(await packing(editor).textContent(), /folder “hero”: 2 sprites/);
  await extrude.fill("9000");
  await extrude.press("Enter");
  assert.doesNotMatch(await refusal(editor), /--/);
  await extrude.fill("1");
  await extrude.press("Enter");
  await editor.type("Page group", "near");
  await editor.click("Reset Trim");
  await becomes(() => editor.json("inlay.json").rules, [{ match: "hero/**", extrude: 1, group: "near" }]);
});

demoTest("a search narrows a folder's settings to the sprites on show", async (editor) => {
  await editor.type("Search sprites", "idle_1");
  await editor.row("hero/").click();
  await editor.role("radio", "Selection").click();
  await packing(editor).getByRole("switch", { name: "Trim" }).click();
  await editor.settled();
  const whole = Object.entries(editor.packed().frames).filter(
    ([name, { trimmed }]) => name.startsWith("hero/") && !trimmed,
  );
  assert.deepEqual(
    whole.map(([name]) => name),
    ["hero/idle_1"],
  );
});

editorTest("layers and tags are chosen for a file, whose sprites stay selected", async (editor) => {
  editor.write("sprites/knight.aseprite", KNIGHT);
  editor.write("sprites/squire.aseprite", KNIGHT);
  await startWith(editor, {});
  await editor.row("knight_0").click();
  await editor.role("radio", "Selection").click();
  const add = async (label, text) => {
    await editor.role("region", "Layers and tags").getByLabel(`Add to ${label}`, { exact: true }).fill(text);
    await editor.press("Enter");
    await editor.settled();
  };
  await add("Exclude layers", "hta");
  assert.match(await refusal(editor), /no layer “hta”/);
  await add("Exclude layers", "*");
  await becomes(async () => /would give no sprite/.test(await refusal(editor)), true);
  assert.equal(editor.json("inlay.json").rules, undefined);
  await add("Tags", "jump");
  await becomes(editor.selected, ["knight_2", "knight_3"]);
  assert.deepEqual(editor.json("inlay.json").rules, [{ match: "knight", tags: ["jump"] }]);

  await editor.row("squire_0").click({ modifiers: ["Control"] });
  await becomes(() => editor.page.locator(".chips .partial").textContent(), "jump1 of 2");
  await editor.click("Remove jump");
  await becomes(() => "knight_0" in editor.packed().frames, true);
});

editorTest("a setting shows what the format makes of it, until it is set", async (editor) => {
  await startWith(editor, { format: "libgdx" });
  await editor.page.getByText("Page images", { exact: true }).click();
  const bleed = editor.role("switch", "Bleed");
  const tags = () => editor.page.locator(".option .tag:visible").allTextContents();
  assert.deepEqual([await bleed.isChecked(), await tags()], [true, ["Auto"]]);
  await bleed.click();
  await becomes(tags, []);
  assert.deepEqual([await bleed.isChecked(), editor.json("inlay.json").bleed], [false, false]);
});

editorTest("trimming a selection is refused with a format that cannot trim", async (editor) => {
  await startWith(editor, { format: "tiled" });
  await editor.show("chest", "Sprite");
  await packing(editor).getByRole("switch", { name: "Trim" }).click();
  assert.match(await refusal(editor), /tiled cannot express trimming/);
  assert.equal(editor.json("inlay.json").rules, undefined);
});

editorTest("typing one fraction of a pivot leaves the other", async (editor) => {
  await startWith(editor, { pivot: "10px,31px" });
  await editor.show("idle_1", "Sprite");
  const pivot = () => editor.packed().frames["hero/idle_1"].pivot;
  const { y } = pivot();
  await editor.role("radio", "0–1").click();
  await editor.type("Pivot X", "0.25");
  assert.deepEqual(pivot(), { x: 0.25, y });
});
