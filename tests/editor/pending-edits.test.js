// The notes by which the static site makes an edit after its tab has closed.
import assert from "node:assert/strict";
import { test } from "node:test";

test("an earlier tab's edit stays noted until it has been made", async (context) => {
  const storage = Object.create({
    getItem: (key) => storage[key] ?? null,
    removeItem: (key) => delete storage[key],
  });
  for (const [name, value] of [
    ["location", { href: "http://127.0.0.1/" }],
    ["localStorage", storage],
  ]) {
    Object.defineProperty(globalThis, name, { value, configurable: true });
    context.after(() => delete globalThis[name]);
  }
  const { forgetAnswered, noteAnswer, takeOverEdits } =
    await import("../../editor/browser/page/pending-edits.js");
  Object.assign(storage, { "inlay / edit game 1": "{}", "inlay / edit game 2": "{}" });

  const [first] = takeOverEdits("game");
  noteAnswer(first.ticket, true);
  // As after any request that is answered between the two.
  forgetAnswered("game");
  assert.deepEqual(Object.keys(storage), ["inlay / edit game 2"]);
});
