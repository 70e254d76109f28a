// Selecting sprites, and editing their logic data and the settings.
import assert from "node:assert/strict";
import { becomes, demoTest, editorTest } from "./editor.js";
import { HOST } from "./launch.js";

const HERO = [144, 120];
const GUIDE_GREEN = [0x4a, 0xde, 0x80, 255];

function assertNear(actual, expected) {
  assert.ok(
    Math.hypot(actual[0] - expected[0], actual[1] - expected[1]) <= 1.5,
    `${actual} is not at ${expected}`,
  );
}

demoTest("the list and the atlas select together", async (editor) => {
  await editor.row("fx/glow").click();
  await editor.row("fx/spark_2").click({ modifiers: ["Shift"] });
  await editor.row("hero/attack_1").click({ modifiers: ["Control"] });
  assert.deepEqual(await editor.selected(), ["fx/glow", "fx/spark_1", "fx/spark_2", "hero/attack_1"]);
  assert.ok((await editor.rows()).length < 30, "only rows near the screen exist");

  await editor.press("Home");
  await editor.press("ArrowLeft");
  await editor.press("ArrowDown");
  await editor.press("ArrowDown");
  assert.deepEqual((await editor.rows()).slice(0, 2), ["fx/", "hero/"]);
  assert.deepEqual(await editor.selected(), ["hero/attack_1"]);

  const { frames, meta } = editor.packed();
  const { frame, spriteSourceSize } = frames["props/tree"];
  const onPage = (x, y) => editor.place([frame.x + x, frame.y + y], [meta.size.w, meta.size.h]);
  await editor.page.mouse.click(...(await onPage(frame.w / 2, frame.h / 2)));
  await becomes(editor.selected, ["props/tree"]);
  await editor.settled();
  const [x, y] = editor.pivot("props/tree");
  assertNear(await editor.crosshair(), await onPage(x - spriteSourceSize.x, y - spriteSourceSize.y));

  await editor.type("Search sprites", "CHEST pro");
  assert.deepEqual(await editor.rows(), ["props/", "props/chest", "props/chest_open"]);
});

demoTest("a pivot is dragged, nudged, undone, and there after a reload", async (editor) => {
  const original = editor.read("inlay.json");
  await editor.show("hero/idle_2", "Sprite");
  assertNear(await editor.crosshair(), await editor.place([60, 108], HERO));
  await editor.drag(await editor.crosshair(), [10.4, -20.1]);
  assert.deepEqual(editor.pivot("hero/idle_2"), [70.5, 88]);
  await editor.role("radio", "1 px").click();
  await editor.drag(await editor.crosshair(), [5.3, 0]);
  assert.deepEqual(editor.pivot("hero/idle_2"), [76, 88]);

  for (const keys of ["ArrowRight", "Shift+ArrowUp", "Alt+ArrowDown"]) {
    await editor.press(keys);
  }
  await editor.settled();
  assert.deepEqual(editor.pivot("hero/idle_2"), [77, 78.5]);
  assert.deepEqual(editor.pivot("hero/idle_1"), [60, 108]);

  // On the static site, the steps to undo end with the tab.
  if (HOST === "server") {
    await editor.page.reload();
    await editor.settled();
  }
  assertNear(await editor.crosshair(), await editor.place([77, 78.5], HERO));
  for (let step = 0; step < 5; step++) {
    await editor.press("Control+z");
  }
  await editor.settled();
  assert.ok(editor.read("inlay.json").equals(original));
  await editor.click("Redo");
  await becomes(() => editor.role("spinbutton", "Pivot X").inputValue(), "70.5");
});

demoTest("a value still being typed goes to its own sprite, also when the window closes", async (editor) => {
  await editor.row("fx/glow").click();
  await editor.role("spinbutton", "Pivot X").fill("7");
  await editor.row("fx/spark_1").click();
  await editor.settled();
  await editor.role("spinbutton", "Pivot Y").fill("9");
  await Promise.all([editor.page.waitForEvent("close"), editor.page.close({ runBeforeUnload: true })]);
  if (HOST === "web") {
    await editor.openTab();
  }
  await becomes(
    () => ["fx/glow", "fx/spark_1"].map((name) => editor.pivot(name)),
    [
      [7, 40],
      [24, 9],
    ],
  );
});

demoTest("points and boxes are named, moved, resized and removed", async (editor) => {
  const saved = (name = "hero/attack_2") => editor.packed().frames[name];
  await editor.show("hero/attack_2", "Sprite");
  await editor.drag(await editor.place([90, 78], HERO), [-4, -30]);
  await editor.drag(await editor.place([127, 83], HERO), [3, 7]);
  await editor.drag(await editor.place([55, 60], HERO), [-10, -2]);
  assert.deepEqual(saved().points, { hand: { x: 86, y: 48 } });
  assert.deepEqual(saved().boxes, {
    body: { x: 32, y: 38, w: 38, h: 68 },
    hit: { x: 93, y: 73, w: 37, h: 17 },
  });
  await editor.press("Delete");

  await editor.role("switch", "Edit the whole animation").check();
  await editor.click("Add a point");
  for (const key of "e y e Tab Tab 1 2 Tab 3 4 Enter".split(" ")) {
    await editor.press(key);
  }
  await editor.settled();
  assert.deepEqual(Object.keys(saved().boxes), ["hit"]);
  assert.deepEqual(saved("hero/attack_4").points, { hand: { x: 83, y: 83 }, eye: { x: 12, y: 34 } });
  assert.equal(saved("hero/idle_1").points, undefined);
});

demoTest("a nine-slice's guides are dragged, and stay within the sprite", async (editor) => {
  const borders = () => editor.packed().frames["ui/panel"].borders;
  await editor.show("ui/panel", "Sprite");
  await editor.click("TL: Top left");
  await editor.settled();
  const [[x, y], zoom] = [await editor.crosshair(), await editor.zoom()];
  await editor.drag([x + 20 * zoom, y + 48 * zoom], [6.2, 0]);
  await editor.type("Bottom border", "500");
  assert.deepEqual(borders(), { left: 26, top: 20, right: 20, bottom: 75 });
  assert.ok(await editor.find(GUIDE_GREEN));
  await editor.role("switch", "Nine-slice").click();
  await editor.settled();
  assert.equal(borders(), undefined);
  assert.equal(await editor.find(GUIDE_GREEN), null);
});

demoTest("the player plays, and a frame is lined up about a pivot that stands still", async (editor) => {
  const position = () => editor.page.locator(".counter").textContent();
  await editor.show("hero/walk_3", "Animation");
  await editor.click("Next frame");
  assert.equal(await position(), "4 / 8");
  await editor.settled();
  const origin = await editor.crosshair();
  await editor.drag([origin[0], origin[1] - 60], [4, -2]);
  assert.deepEqual(editor.pivot("hero/walk_4"), [56, 110]);
  assert.deepEqual(await editor.crosshair(), origin);

  await editor.role("switch", "Edit the whole animation").check();
  await editor.canvas.press("ArrowLeft");
  await editor.type("Frames a second", "5");
  assert.deepEqual(
    [editor.pivot("hero/walk_4"), editor.pivot("hero/walk_8")],
    [
      [57, 110],
      [61, 108],
    ],
  );
  assert.equal(editor.packed().playback["hero/walk"].fps, 5);

  const played = await editor.page.locator(".counter").evaluateHandle((counter) => {
    const shown = [];
    const note = () => counter.textContent === shown.at(-1) || shown.push(counter.textContent);
    note();
    new MutationObserver(note).observe(counter, { childList: true, characterData: true, subtree: true });
    return shown;
  });
  await editor.canvas.press("Space");
  await becomes(async () => (await played.jsonValue()).slice(0, 3), ["4 / 8", "5 / 8", "6 / 8"]);
  await editor.click("Pause");

  await editor.click("Centroid");
  await editor.settled();
  const pivots = new Set([1, 2, 3, 4].map((number) => String(editor.pivot(`hero/walk_${number}`))));
  assert.ok(pivots.size === 1 && !pivots.has("61,108"), "the frames share one found pivot");
});

demoTest("settings redraw the atlas and its figures; a refused one is put back", async (editor) => {
  const figures = () => editor.role("region", "Figures").textContent();
  await editor.type("Padding", "9");
  assert.equal(editor.json("inlay.json").padding, 9);
  const { w, h } = editor.packed().meta.size;
  assert.ok((await figures()).includes(`${w} × ${h}`));
  await becomes(async () => /File size\d+ KiB/.test(await figures()), true);

  await editor.type("Max size", "8");
  await editor.page.locator(".refusal").waitFor();
  assert.equal(await editor.role("combobox", "Max size").inputValue(), "4096");
  await editor.type("Max size", "512");
  await editor.role("tab", "Page 2").click();
  assert.match(await figures(), /Page 2 of \d/);
  await editor.click("Reset Padding");
  await becomes(() => "padding" in editor.json("inlay.json"), false);
});

editorTest("a sprite looks the same when it is stored turned or diced", async (editor) => {
  editor.copyDemo();
  editor.inlay("pack", "--rotate", "-o", "../turned");
  const [name] = Object.entries(editor.json("../turned.json").frames).find(([, frame]) => frame.rotated);
  const picture = () =>
    editor.canvas.evaluateHandle(
      (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data,
    );
  await editor.start();
  await editor.show(name, "Sprite");
  const upright = await picture();
  await editor.role("tab", "Atlas").click();
  await editor.role("switch", "Rotate").click();
  await editor.role("tab", "Sprite").click();
  await editor.page.getByText(", turned").waitFor();
  await editor.settled();
  // The browser rounds half-clear pixels a little differently when it turns them.
  const alike = (turned, upright) => turned.every((value, index) => Math.abs(value - upright[index]) <= 2);
  assert.ok(await (await picture()).evaluate(alike, upright));

  await editor.role("tab", "Atlas").click();
  await editor.role("combobox", "Shape").selectOption("dice");
  await editor.role("tab", "Sprite").click();
  await editor.page.getByText(/in \d+ pieces/).waitFor();
  await editor.settled();
  assert.ok(await (await picture()).evaluate(alike, upright));
});
