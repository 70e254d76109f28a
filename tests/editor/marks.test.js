// Edits that reach several sprites change what the screen says, and nothing else.
import assert from "node:assert/strict";
import { becomes, demoTest, editorTest } from "./editor.js";

const HERO = [144, 120];
const ATTACK = [1, 2, 3, 4].map((number) => `hero/attack_${number}`);

const saved = (editor, names, key) => {
  const { frames } = editor.packed();
  return names.map((name) => frames[name][key]);
};
const focused = (editor) => editor.page.evaluate(() => document.activeElement.ariaLabel);

async function showWholeAttack(editor, name) {
  await editor.show(name, "Sprite");
  await editor.role("switch", "Edit the whole animation").check();
}

demoTest("a whole-animation drag moves each frame's own mark, and adds none", async (editor) => {
  await showWholeAttack(editor, "hero/attack_2");
  await editor.drag(await editor.place([90, 78], HERO), [-2, -20]);
  assert.deepEqual(
    saved(editor, ATTACK, "points").map(({ hand }) => [hand.x, hand.y]),
    [
      [80, 49],
      [88, 58],
      [88, 66],
      [81, 63],
    ],
  );
  await editor.drag(await editor.place([127, 83], HERO), [3, 7]);
  await editor.press("ArrowLeft");
  await editor.settled();
  await editor.role("group", "box hit").getByLabel("Y").fill("70");
  await editor.press("Enter");
  await editor.settled();
  assert.deepEqual(
    saved(editor, ATTACK, "boxes").map(({ hit }) => hit && Object.values(hit)),
    [undefined, [92, 70, 37, 17], [90, 70, 35, 27], undefined],
  );
});

demoTest("a rename that would overwrite another frame's mark is refused", async (editor) => {
  const original = editor.read("inlay.json");
  await showWholeAttack(editor, "hero/attack_1");
  await editor.type("Name of the box", "hit");
  assert.match(await editor.page.locator(".refusal").textContent(), /attack_2 already has a box named “hit”/);
  assert.ok(editor.read("inlay.json").equals(original));
});

demoTest("a point added while playing goes to the frame on show", async (editor) => {
  await editor.show("hero/walk_1", "Animation");
  await editor.type("Frames a second", "2");
  await editor.canvas.press("Space");
  await editor.page.locator(".counter", { hasText: "2 / 8" }).waitFor();
  await editor.click("Add a point");
  await editor.settled();
  const shown = parseInt(await editor.page.locator(".counter").textContent());
  const pointed = Object.entries(editor.packed().frames).filter(([, frame]) => frame.points?.point);
  assert.deepEqual(
    pointed.map(([name]) => name),
    [`hero/walk_${shown}`],
  );
  assert.notEqual(shown, 1);
});

demoTest("copying one sprite's data leaves the others with no more", async (editor) => {
  await showWholeAttack(editor, "hero/attack_1");
  await editor.click("Copy this one’s data to all");
  await editor.settled();
  for (const key of ["boxes", "points"]) {
    const [first, ...others] = saved(editor, ATTACK, key);
    assert.deepEqual(others, [first, first, first]);
  }
});

demoTest("nine-slices that differ show as mixed, and take a typed value", async (editor) => {
  await editor.show("ui/panel", "Sprite");
  await editor.type("Search sprites", "ui/");
  await editor.row("ui/panel").click();
  await editor.row("ui/button").click({ modifiers: ["Control"] });
  const left = editor.role("spinbutton", "Left border");
  assert.deepEqual([await left.inputValue(), await left.getAttribute("placeholder")], ["", "Mixed"]);
  await editor.type("Left border", "16");
  const borders = saved(editor, ["ui/panel", "ui/button"], "borders");
  assert.deepEqual(
    borders.map(({ left, top }) => [left, top]),
    [
      [16, 20],
      [16, 16],
    ],
  );
});

demoTest("a search finds a file's name, and what it hides is not taken out", async (editor) => {
  const before = Object.keys(editor.packed().frames);
  await editor.row("hero/").click();
  await editor.role("searchbox", "Search sprites").fill("walk_3.PNG");
  assert.deepEqual(await editor.rows(), ["hero/", "hero/walk_3"]);
  await editor.click("Take out of the atlas");
  await editor.settled();
  assert.deepEqual(
    Object.keys(editor.packed().frames),
    before.filter((name) => name !== "hero/walk_3"),
  );

  await editor.type("Search sprites", "glow");
  await editor.role("searchbox", "Search sprites").fill("cloud");
  await editor.click("Take out of the atlas");
  assert.match(await editor.page.locator(".refusal").textContent(), /search hides/);
});

editorTest("Feet on a selected cycle is shared, and stays when one frame is moved", async (editor) => {
  const names = [4, 10, 25].map((_, index) => `walk_${index}`);
  for (const [index, x] of [4, 10, 25].entries()) {
    await editor.paint(`sprites/${names[index]}.png`, 32, [[x, 8, 4, 20]]);
  }
  await editor.start(["sprites"]);
  await editor.show("walk_0", "Sprite");
  await editor.type("Search sprites", "walk");
  await editor.press("Control+a");
  await editor.click("Feet");
  await editor.page.locator(".pivot").getByText("Shared", { exact: true }).waitFor();
  await editor.row("walk_2").click();
  await editor.type("Pivot X", "20");
  assert.deepEqual(
    names.map((name) => editor.pivot(name)),
    [
      [15, 28],
      [15, 28],
      [20, 28],
    ],
  );
});

demoTest("the pivot is a key away from the canvas, and keeps the focus", async (editor) => {
  await editor.show("hero/idle_2", "Sprite");
  await editor.role("radio", "0–1").click();
  await editor.canvas.press("p");
  assert.equal(await focused(editor), "Pivot X");
  await editor.press("Tab");
  await editor.press("ArrowUp");
  await becomes(() => editor.pivot("hero/idle_2"), [60, 109.2]);

  await editor.press("Escape");
  await editor.press("Shift+Tab");
  await editor.press("Shift+Tab");
  assert.equal(await focused(editor), "Edit the whole animation");

  await editor.role("button", "Remove the pivot").press("Enter");
  await editor.settled();
  assert.equal(await focused(editor), "C: Center");
  await editor.press("ArrowDown");
  await editor.press("Enter");
  await becomes(() => editor.pivot("hero/idle_2"), [72, 120]);
});
