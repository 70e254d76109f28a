// Collision outlines: their limit, and their vertices.
import assert from "node:assert/strict";
import { demoTest, editorTest } from "./editor.js";

const SIZE = [64, 64];
const SQUARE = [
  [8, 8],
  [48, 8],
  [48, 48],
  [8, 48],
];

const outlinesOf = (editor, name = "block") => editor.packed().frames[name].outlines;

async function toggle(editor) {
  await editor.role("switch", "Collision outline").click();
  await editor.settled();
}

function blockTest(title, body) {
  editorTest(title, async (editor) => {
    await editor.paint("sprites/block.png", 64, [[8, 8, 40, 40]]);
    await editor.start(["sprites"]);
    await editor.show("block", "Sprite");
    await toggle(editor);
    assert.deepEqual(outlinesOf(editor), [SQUARE]);
    await body(editor);
  });
}

demoTest("an outline's limit is set, and outlasts switching off and a reload", async (editor) => {
  const traced = outlinesOf(editor, "props/rock");
  await editor.show("props/rock", "Sprite");
  await toggle(editor);
  assert.equal(outlinesOf(editor, "props/rock"), undefined);
  await editor.page.reload();
  await editor.settled();
  await toggle(editor);
  assert.deepEqual(outlinesOf(editor, "props/rock"), traced);
  assert.equal(await editor.role("spinbutton", "Most vertices").inputValue(), "8");
  await editor.type("Most vertices", "5");
  assert.equal(outlinesOf(editor, "props/rock").flat().length, 5);
  await editor.type("Most vertices", "2");
  assert.match(await editor.page.locator(".refusal").textContent(), /from 3 to 1024/);
});

blockTest("vertices are dragged, added and removed with the mouse", async (editor) => {
  await editor.drag(await editor.place([48, 8], SIZE), [6, -4]);
  // Firefox's driver makes two single clicks of a double one.
  const [clientX, clientY] = await editor.place([20, 48], SIZE);
  await editor.canvas.dispatchEvent("dblclick", { clientX, clientY });
  await editor.settled();
  await editor.role("radio", "1 px").click();
  await editor.drag(await editor.place([20, 48], SIZE), [0, -8]);
  const drawn = [
    [
      [8, 8],
      [54, 4],
      [48, 48],
      [20, 40],
      [8, 48],
    ],
  ];
  assert.deepEqual(outlinesOf(editor), drawn);

  await editor.drag(await editor.place([20, 40], SIZE), [0, -38]);
  assert.match(await editor.page.locator(".refusal").textContent(), /cross or touch itself/);
  await editor.press("Escape");
  await editor.role("tab", "Sprite").click();
  await toggle(editor);
  await toggle(editor);
  assert.deepEqual(outlinesOf(editor), drawn);

  await editor.click("Remove the vertex");
  await editor.settled();
  assert.deepEqual(outlinesOf(editor), [drawn[0].toSpliced(3, 1)]);
  await editor.click("Trace again");
  await editor.settled();
  assert.deepEqual(outlinesOf(editor), [SQUARE]);
});

blockTest("vertices are chosen, moved, added and removed with the keyboard", async (editor) => {
  await editor.canvas.focus();
  for (const keys of ["n", "]", "v", "Shift+ArrowRight", "[", "Delete"]) {
    await editor.press(keys);
  }
  await editor.type("Vertex Y", "2");
  assert.deepEqual(outlinesOf(editor), [
    [
      [8, 2],
      [58, 28],
      [48, 48],
      [8, 48],
    ],
  ]);
  await editor.canvas.press("Delete");
  await editor.canvas.press("Delete");
  assert.match(await editor.page.locator(".refusal").textContent(), /needs three vertices/);
  await editor.settled();
  assert.equal(outlinesOf(editor)[0].length, 3);
});
