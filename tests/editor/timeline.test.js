// The timeline: making, naming, arranging and timing animations, and copying marks along them.
import assert from "node:assert/strict";
import { becomes, demoTest, editorTest } from "./editor.js";

const frame = (editor, number) => editor.role("button", `Frame ${number}`);
const refusal = (editor) => editor.page.locator(".refusal").textContent();

/** Each step as its sprite's number and its duration, as the command line packs it. */
function steps(editor, name = "hero/attack") {
  const { animations, playback } = editor.packed();
  return animations[name].map((sprite, i) => `${sprite.at(-1)}:${playback[name].durations[i]}`).join(" ");
}

/** Drags from the middle of one element to a place that is measured from the middle of another. */
async function drag(editor, from, to, [dx, dy] = [0, 0], beforeRelease = async () => {}) {
  const { mouse } = editor.page;
  const [start, end] = [await from.boundingBox(), await to.boundingBox()];
  await mouse.move(start.x + start.width / 2, start.y + start.height / 2);
  await mouse.down();
  await mouse.move(end.x + end.width / 2 + dx, end.y + end.height / 2 + dy, { steps: 4 });
  await beforeRelease();
  await mouse.up();
  await editor.settled();
}

async function pressAll(editor, ...keys) {
  for (const key of keys) {
    await editor.press(key);
  }
}

demoTest("frames are dragged to move, repeat and remove them, and keep their durations", async (editor) => {
  const { keyboard } = editor.page;
  await editor.show("hero/attack_1", "Animation");
  await drag(editor, frame(editor, 1), frame(editor, 3), [20, 0]);
  assert.equal(steps(editor), "2:60 3:60 1:140 4:120");
  await drag(editor, frame(editor, 4), frame(editor, 1), [-20, 0], () => keyboard.down("Control"));
  await keyboard.up("Control");
  assert.equal(steps(editor), "4:120 2:60 3:60 1:140 4:120");
  await drag(editor, frame(editor, 2), frame(editor, 2), [0, -150]);
  assert.equal(steps(editor), "4:120 3:60 1:140 4:120");
  await drag(editor, frame(editor, 1), frame(editor, 4), [0, 0], () => editor.press("Escape"));
  assert.equal(steps(editor), "4:120 3:60 1:140 4:120");
  assert.ok("hero/attack_2" in editor.packed().frames);
});

demoTest("the keyboard does the same, without waiting for answers", async (editor) => {
  await editor.show("hero/attack_1", "Animation");
  await frame(editor, 1).focus();
  await pressAll(editor, "Shift+ArrowRight", "Alt+ArrowRight", "Alt+ArrowRight", "Control+d");
  await becomes(() => steps(editor), "3:60 4:120 1:140 2:60 1:140 2:60");
  await editor.settled();
  await pressAll(editor, "Tab", "2", "5", "Enter");
  await editor.settled();
  await pressAll(editor, "Shift+Tab", "Home", "Delete", "Delete");
  await becomes(() => steps(editor), "1:140 2:60 1:25 2:25");
  await editor.settled();
  await pressAll(editor, "Control+a", "Delete");
  assert.match(await refusal(editor), /at least one frame/);
});

demoTest("an animation is made from a selection, added to, renamed and deleted", async (editor) => {
  await editor.type("Search sprites", "hero/idle");
  await editor.row("hero/idle_3").click();
  await editor.row("hero/idle_1").click({ modifiers: ["ControlOrMeta"] });
  await editor.click("Make an animation of the selection");
  await editor.type("Name", "hero/walk");
  assert.match(await editor.page.locator(".problem").textContent(), /already an animation "hero\/walk"/);
  await editor.type("Name", "<b>nod</b>");
  await editor.click("Add frames");
  await editor.type("Search", "hero/walk_8");
  assert.deepEqual(editor.packed().animations["<b>nod</b>"], ["hero/idle_3", "hero/walk_8", "hero/idle_1"]);
  await editor.press("Control+z");
  await becomes(() => editor.page.locator(".counter").textContent(), "2 / 2");

  await editor.role("combobox", "Animation").selectOption("hero/walk");
  await editor.click("Rename the animation");
  await editor.type("Name", "stroll");
  assert.equal(editor.packed().animations.stroll.length, 8);
  await editor.click("Delete the animation");
  await editor.settled();
  const { animations, frames } = editor.packed();
  assert.ok(!animations.stroll && !animations["hero/walk"] && frames["hero/walk_1"]);
});

demoTest("a count is played as engines play it, and then the animation stops", async (editor) => {
  await editor.show("hero/attack_1", "Animation");
  await editor.type("Repeat count", "1.5");
  assert.match(await refusal(editor), /whole number/);
  await editor.type("Repeat count", "3");
  await editor.role("combobox", "Direction").selectOption("pingpong");
  await editor.settled();
  const played = await editor.page.locator(".counter").evaluateHandle((counter) => {
    const shown = [];
    const note = () => counter.textContent[0] === shown.at(-1) || shown.push(counter.textContent[0]);
    note();
    new MutationObserver(note).observe(counter, { childList: true });
    return shown;
  });
  await editor.click("Play");
  await becomes(async () => (await played.jsonValue()).join(""), "1234321234");
  await editor.role("button", "Play").waitFor();
  assert.equal(await editor.page.locator(".counter").textContent(), "4 / 4");
  const exported = editor.packed().animations["hero/attack"].map((name) => name.at(-1));
  assert.equal(exported.join(""), "1234321234");
});

demoTest("tracks show which frames carry a mark, and copy it to a range", async (editor) => {
  const mark = (number) => editor.role("img", `Frame ${number} has the box hit`);
  const boxes = () =>
    [1, 2, 3, 4].map((number) => editor.packed().frames[`hero/attack_${number}`].boxes?.hit);
  await editor.show("hero/attack_1", "Animation");
  const before = boxes();
  const counts = await Promise.all([1, 2, 3, 4].map((number) => mark(number).count()));
  assert.deepEqual(counts, before.map(Boolean).map(Number));
  await drag(editor, mark(3), frame(editor, 2));
  assert.deepEqual(boxes(), [before[0], before[2], before[2], before[3]]);
  await editor.click("Copy the box hit to other frames");
  await editor.click("Copy");
  await editor.settled();
  assert.deepEqual(boxes(), Array(4).fill(before[2]));
});

editorTest("timing one frame leaves the others as they are, also after a file is added", async (editor) => {
  editor.copyDemo();
  editor.copySprite("hero/attack_4.png", "sprites/hero/attack_5.png");
  const animations = { "hero/attack": { durations: [140, 60, 60, 120] }, "hero/idle": { fps: 12.5 } };
  editor.write("inlay.json", JSON.stringify({ input: "sprites", animations }));
  await editor.start();
  await editor.show("hero/attack_5", "Animation");
  await editor.type("Duration of frame 5", "90");
  assert.equal(steps(editor), "1:140 2:60 3:60 4:120 5:90");
  await editor.type("Duration of frame 5", "0");
  assert.match(await refusal(editor), /more than 0 ms/);
  await editor.show("hero/idle_2", "Animation");
  await editor.type("This frame, in ms", "70");
  assert.equal(steps(editor, "hero/idle"), "1:80 2:70 3:80 4:80");
});

editorTest("a listed frame that is gone is counted, and can be forgotten", async (editor) => {
  editor.copySprite("hero/idle_1.png", "sprites/a.png");
  editor.write("inlay.json", JSON.stringify({ input: "sprites", animations: { nod: ["a", "gone"] } }));
  await editor.start();
  await editor.show("a", "Animation");
  await editor.page.getByText("It skips 1 frame that the atlas lacks.").waitFor();
  await editor.click("Forget");
  await becomes(() => editor.json("inlay.json").animations, { nod: ["a"] });
});

editorTest("a long animation with a long name fits a small window", async (editor) => {
  const name = "characters/enemies/forest/goblin_with_a_spear/attack_left";
  editor.copySprite("hero/idle_1.png", "sprites/a.png");
  const animations = { [name]: Array(3000).fill("a") };
  editor.write("inlay.json", JSON.stringify({ input: "sprites", animations }));
  await editor.start();
  await editor.page.setViewportSize({ width: 800, height: 500 });
  await editor.show("a", "Animation");
  await frame(editor, 1).press("End");
  for (const control of [frame(editor, 3000), editor.role("button", "Onion skin")]) {
    const { x, y, width, height } = await control.boundingBox();
    const stage = await editor.page.locator(".timeline").boundingBox();
    assert.ok(x >= stage.x && x + width <= stage.x + stage.width && y + height <= 500);
  }
  assert.ok((await editor.page.locator(".lane .frame").count()) < 50);
  const showsItsEnd = await editor.page.locator(".animation-chooser .label").evaluate((label) => {
    const range = document.createRange();
    range.selectNodeContents(label);
    return range.getBoundingClientRect().right <= label.getBoundingClientRect().right + 1;
  });
  assert.ok(showsItsEnd);
});
