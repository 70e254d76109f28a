// Several tabs, refusals, warnings, exporting, and a small window.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { becomes, demoTest, editorTest } from "./editor.js";

/** A test that gets the editor running on two atlases. */
function atlasesTest(title, body) {
  editorTest(title, async (editor) => {
    for (const name of ["hero/idle_1", "hero/idle_2", "props/gem", "props/key"]) {
      editor.copySprite(`${name}.png`, `art/${name}.png`);
    }
    const atlases = ["hero", "props"].map((name) => ({ name, input: `art/${name}` }));
    editor.write("inlay.json", JSON.stringify({ output: "dist/", atlases }));
    await editor.start();
    await body(editor);
  });
}

async function showAtlas(editor, name) {
  await editor.page.getByRole("button", { name: /^Atlas: / }).click();
  await editor.role("menuitemradio", name).click();
  await editor.role("button", `Atlas: ${name}`).waitFor();
}

const status = (editor) => editor.page.locator(".problems-button").textContent();

atlasesTest("seven tabs work, each with its own atlas", async (editor) => {
  const first = editor.page;
  await editor.press("Control+e");
  for (let tabs = 1; tabs < 7; tabs++) {
    await editor.openTab();
  }
  const last = editor.page;
  await showAtlas(editor, "props");
  await editor.type("Padding", "5");
  assert.equal(editor.json("inlay.json").atlases[1].padding, 5);

  editor.page = first;
  await first.bringToFront();
  await editor.click("Export");
  await first.getByText(/Exported hero/).waitFor();
  await editor.settled();
  assert.deepEqual(Object.keys(editor.json("dist/hero.json").frames), ["idle_1", "idle_2"]);

  // The first tab held the stream of events.
  await first.close();
  editor.page = last;
  await last.bringToFront();
  editor.copySprite("props/key.png", "art/props/lock.png");
  await becomes(editor.rows, ["gem", "key", "lock"]);
});

atlasesTest("undo shows the atlas and the sprite that it changes", async (editor) => {
  await showAtlas(editor, "props");
  await editor.row("key").click();
  await editor.click("TL: Top left");
  await showAtlas(editor, "hero");
  await editor.click("Undo");
  await editor.page.getByText("Undid the change to “key”, in the atlas “props”.").waitFor();
  await becomes(editor.selected, ["key"]);
});

demoTest("a refusal stands beside its control, in the screen's words", async (editor) => {
  const refusal = editor.page.locator(".refusal");
  await editor.type("Padding", "2,5");
  assert.match(await refusal.textContent(), /“2,5” is not a number/);
  assert.equal(await editor.role("spinbutton", "Padding").inputValue(), "2");

  await editor.page.getByText("Page images", { exact: true }).click();
  const control = editor.role("combobox", "Pixel format");
  await control.scrollIntoViewIfNeeded();
  await control.selectOption("bc7");
  await refusal.getByText("“Texture” ktx2").waitFor();
  assert.doesNotMatch(await refusal.textContent(), /--/);
  await becomes(() => control.inputValue(), "auto");
  const [note, box] = [await refusal.boundingBox(), await control.boundingBox()];
  assert.ok(Math.min(Math.abs(note.y - box.y - box.height), Math.abs(box.y - note.y - note.height)) < 10);
});

editorTest("the warnings hold what stops an export, and faults in the art", async (editor) => {
  editor.copySprite("props/gem.png", "art/gem.png");
  editor.write("inlay.json", '{"input": "art"}');
  await editor.start();
  await becomes(() => status(editor), "No warnings");
  await editor.role("tab", "Sprite").click();
  editor.copySprite("props/gem.png", "art/twin.png");
  editor.write("inlay.json", '{"input": "art", "budget": "bytes=10", "dedupe": false}');
  await becomes(() => status(editor), "1 error1 warning");
  assert.match(await editor.role("region", "Messages").textContent(), /over the budget.*duplicate/);
});

demoTest("cancelling an export writes nothing and changes nothing", async (editor) => {
  // These exporters keep the export busy for long enough.
  const format = ["a", "b", "c"].map((name) => `${name}.lua`);
  for (const file of format) {
    editor.write(
      file,
      `return {extension = ".${file[0]}", write = function() for i = 1, 4e7 do end return "" end}`,
    );
  }
  editor.write("inlay.json", JSON.stringify({ input: "sprites/props", format, jobs: 1 }));
  await editor.row("gem").waitFor();
  const before = editor.read("inlay.json");
  await editor.press("Control+e");
  await editor.role("checkbox", "Make this the project’s output").check();
  await editor.role("textbox", "Name").fill("late");
  await editor.page.evaluate(async () => {
    const [cancel, accept] = document.querySelectorAll("dialog footer button");
    accept.click();
    await new Promise((resume) => setTimeout(resume, 20));
    cancel.click();
  });
  await editor.settled();
  assert.ok(!existsSync(editor.path("late.png")));
  assert.ok(editor.read("inlay.json").equals(before));
  await editor.press("Control+e");
  await editor.click("Export");
  await editor.page.getByText(/Exported 4 files/).waitFor();
});

demoTest("at 800 by 500, nothing is out of reach, and a format is previewed", async (editor) => {
  await editor.page.setViewportSize({ width: 800, height: 500 });
  const cutOff = (selector) =>
    editor.page.$$eval(selector, (controls) =>
      controls
        .filter((each) => each.checkVisibility())
        .filter((each) => {
          const { x, y, width, height } = each.getBoundingClientRect();
          return !each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        })
        .map((each) => each.ariaLabel ?? each.textContent),
    );
  await editor.row("hero/attack_2").click();
  for (const view of ["Sprite", "Animation", "Atlas"]) {
    await editor.role("tab", view).click();
    assert.equal(await editor.page.evaluate(() => document.documentElement.scrollWidth), 800);
    assert.deepEqual(await cutOff(":is(.top-bar, .panel-header) button"), []);
  }
  await editor.role("switch", "Rotate").click();
  await editor.settled();
  await editor.press("Control+e");
  await editor.role("combobox", "Format").selectOption("css");
  await editor.role("region", "Preview").getByText("pack the sprites differently").waitFor();
  assert.deepEqual(await cutOff("dialog footer button"), []);
});

demoTest("sprites move to a new atlas, which is renamed and removed", async (editor) => {
  const fromMenu = async (item) => {
    await editor.page.getByRole("button", { name: /^Atlas: / }).click();
    await editor.role("menuitem", item).click();
  };
  await editor.show("props/key", "Atlas");
  await fromMenu("Move the selection to another atlas…");
  await editor.type("Name of the new atlas", "items");
  await editor.click("Show");
  await becomes(editor.rows, ["props/", "props/key"]);

  await fromMenu("Rename this atlas…");
  await editor.type("Name", "a/b");
  await editor.page.getByText("cannot name an atlas").waitFor();
  await editor.type("Name", "loot");
  editor.inlay("pack", "--atlas", "loot", "--format", "json-hash");
  assert.deepEqual(Object.keys(editor.json("dist/loot.json").frames), ["props/key"]);

  await fromMenu("Remove this atlas…");
  await editor.click("Remove");
  await editor.row("hero/").waitFor();
  await editor.click("Undo");
  await editor.role("button", "Atlas: loot").waitFor();
});
