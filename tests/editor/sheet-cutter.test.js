// The sheet cutter, by pointer and by keyboard.
import assert from "node:assert/strict";
import { becomes, editorTest } from "./editor.js";

const SIDE = 64;
const SPOTS = [
  [2, 2, 10, 10],
  [14, 2, 10, 10],
  [40, 40, 20, 20],
];

const cutter = (editor) => editor.page.getByRole("dialog", { name: /^Cut / });
const summary = (editor) => cutter(editor).getByRole("status").textContent();
const refusal = (editor) => editor.page.locator(".refusal").textContent();
const type = (editor, label, text) => cutter(editor).getByLabel(label, { exact: true }).fill(text);
const names = (editor) => Object.keys(editor.packed().frames);

async function open(editor, spots = SPOTS) {
  await editor.paint("sprites/sheet.png", SIDE, spots);
  editor.copySprite("hero/attack_1.png", "sprites/hero.png");
  editor.write("inlay.json", '{ "version": 1, "input": "sprites" }');
  await editor.start();
  await editor.row("sheet").click();
  await editor.click("Cut into sprites");
  await cutter(editor).waitFor();
  await editor.settled();
}

async function accept(editor) {
  await editor.click("Cut");
  await cutter(editor).waitFor({ state: "detached" });
  await editor.settled();
}

/** Where the window shows a point of the fitted picture. */
async function place(editor, point) {
  const box = await cutter(editor).getByRole("application").boundingBox();
  const zoom = parseFloat(await editor.page.locator(".cutter-zoom").textContent()) / 100;
  return [
    box.x + box.width / 2 + (point[0] - SIDE / 2) * zoom,
    box.y + box.height / 2 + (point[1] - SIDE / 2) * zoom,
  ];
}

async function drag(editor, from, to) {
  const { mouse } = editor.page;
  await mouse.move(...(await place(editor, from)));
  await mouse.down();
  await mouse.move(...(await place(editor, to)), { steps: 3 });
  await mouse.up();
}

editorTest("a grid follows what is typed, and cuts only its picture", async (editor) => {
  await open(editor, [[0, 0, SIDE, SIDE]]);
  await becomes(() => summary(editor), "16 sprites: sheet_0 … sheet_15");
  await type(editor, "Cell width", "30");
  await type(editor, "Cell height", "64");
  await type(editor, "Margin across", "1");
  await type(editor, "Spacing across", "2");
  await becomes(() => summary(editor), "2 sprites: sheet_0 … sheet_1");
  await type(editor, "Cell width", "99");
  await editor.press("Enter");
  assert.match(await refusal(editor), /whole number from 1 to 64/);
  await type(editor, "Margin down", "5");
  await cutter(editor)
    .getByText(/no room for 30x64 .* “Cell size”, “Margin” and “Spacing”/)
    .waitFor();
  await type(editor, "Margin down", "0");
  await accept(editor);
  assert.deepEqual(editor.json("inlay.json").rules, [
    { match: "sheet", grid: "30x64", "grid-margin": "1x0", "grid-spacing": "2x0" },
  ]);
  assert.deepEqual(names(editor), ["hero", "sheet_0", "sheet_1"]);
  await editor.press("Control+z");
  await becomes(() => names(editor), ["hero", "sheet"]);
});

editorTest("islands merge over a gap, and a colour key is picked from the picture", async (editor) => {
  await open(editor);
  await editor.role("radio", "Islands").click();
  await becomes(() => summary(editor), "3 sprites: sheet_0 … sheet_2");
  await type(editor, "Gap", "2");
  await becomes(() => summary(editor), "2 sprites: sheet_0 … sheet_1");
  await editor.click("Pick the colour key from the picture");
  await editor.page.mouse.click(...(await place(editor, [30, 30])));
  assert.match(await refusal(editor), /not opaque/);
  await editor.page.mouse.click(...(await place(editor, [50, 50])));
  assert.equal(await editor.role("textbox", "Colour key").inputValue(), "#000000");
  await becomes(() => summary(editor), "No sprites.");
  await editor.click("Remove the colour key");
  await accept(editor);
  assert.deepEqual(editor.json("inlay.json").rules, [{ match: "sheet", islands: true, "island-gap": 2 }]);
});

editorTest("rectangles are drawn, named, moved and resized", async (editor) => {
  await open(editor);
  await editor.role("radio", "By hand").click();
  await drag(editor, [2, 2], [12, 12]);
  await editor.press("Enter");
  await editor.page.keyboard.type("door\n");
  await drag(editor, [30, 30], [50, 50]);
  await drag(editor, [40, 40], [45, 42]);
  await drag(editor, [55, 52], [70, 60]);
  await editor.press("Enter");
  await editor.page.keyboard.type("door\n");
  assert.match(await refusal(editor), /Another rectangle is called “door”/);
  await editor.press("Escape");
  await editor.click("Keep cutting");
  await accept(editor);
  assert.deepEqual(editor.json("inlay.json").rules[0].regions, {
    door: [2, 2, 10, 10],
    sprite1: [35, 32, 29, 28],
  });
  assert.deepEqual(names(editor), ["hero", "sheet/door", "sheet/sprite1"]);
});

editorTest("it works by keyboard in a small window", async (editor) => {
  await open(editor);
  await editor.page.setViewportSize({ width: 800, height: 500 });
  await editor.press("ArrowRight");
  await editor.press("ArrowRight");
  await editor.press("Tab");
  await editor.press("Enter");
  for (const text of ["coin", "", "0", "0", "5", "6"]) {
    await editor.page.keyboard.type(text);
    await editor.press("Tab");
  }
  await cutter(editor).getByRole("application").focus();
  await editor.press("ArrowRight");
  await editor.press("Shift+ArrowDown");
  for (const control of [editor.role("button", "Cut"), editor.role("button", "Fit the picture")]) {
    const { x, y, width, height } = await control.boundingBox();
    assert.ok(x + width <= 800 && y + height <= 500);
  }
  await accept(editor);
  assert.deepEqual(editor.json("inlay.json").rules[0].regions, { coin: [1, 10, 5, 6] });
});

editorTest("a dropped sheet that fits no page opens in the cutter", async (editor) => {
  await editor.paint("../wide.png", 128, [[0, 0, 128, 128]]);
  await editor.paint("sprites/dot.png", 8, [[0, 0, 8, 8]]);
  editor.write("inlay.json", '{ "version": 1, "input": "sprites", "max-size": 100 }');
  await editor.start();
  await editor.drop(editor.canvas, [editor.path("../wide.png")]);
  await cutter(editor).waitFor();
  await editor.click("Cancel");
  await editor.click("Cut it…");
  await accept(editor);
  assert.equal(names(editor).length, 17);
});
