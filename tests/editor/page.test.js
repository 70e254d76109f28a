// The page as a whole: names as text, access, themes, and who may talk to the server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { becomes, demoTest, editorTest, serverTest } from "./editor.js";
import { BROWSER, HOST } from "./launch.js";

const MARKUP = '<img src=x onerror="document.title=1">&amp;';

editorTest("names are shown as text, and a warning leads to its sprite", async (editor) => {
  const frame = `${MARKUP}/${MARKUP}_1`;
  editor.copySprite("props/gem.png", `art/${frame}.png`);
  editor.copySprite("props/key.png", `art/${MARKUP}/${MARKUP}_2.png`);
  // Two marks on a nine-patch's guide earn a warning.
  await editor.paint(`art/${MARKUP}.9.png`, 9, [
    [1, 1, 7, 7],
    [2, 0, 1, 1],
    [5, 0, 1, 1],
  ]);
  editor.write(
    "inlay.json",
    JSON.stringify({ input: "art", rules: [{ match: "**", points: { [MARKUP]: [1, 2] } }] }),
  );
  await editor.start();

  await editor.page.locator(".problems-button").click();
  await editor.role("region", "Messages").getByRole("button", { name: MARKUP, exact: true }).first().click();
  await becomes(editor.selected, [MARKUP]);
  await editor.row(frame).click();
  for (const view of ["Sprite", "Animation"]) {
    await editor.role("tab", view).click();
    await editor.role("heading", frame).waitFor();
    assert.equal(await editor.role("textbox", "Name of the point").inputValue(), MARKUP);
  }
  assert.equal(await editor.row(`${MARKUP}/`).locator(".label").textContent(), MARKUP);
  assert.equal(await editor.page.locator("img[onerror]").count(), 0);
});

demoTest("every control has a name, in each view and dialog", async (editor) => {
  const nameless =
    /^\s*- (button|textbox|searchbox|spinbutton|combobox|switch|checkbox|radio|tab|treeitem|application|dialog)(?![a-z]| ").*/gm;
  await editor.row("hero/attack_2").click();
  for (const summary of await editor.page.locator(".group:not([open]) summary").elementHandles()) {
    await summary.click();
  }
  await editor.canvas.focus();
  for (const keys of [
    "1",
    "2",
    "3",
    "Control+e",
    "Escape",
    ...(HOST === "server" ? ["Control+o", "Escape"] : []),
    "?",
  ]) {
    await editor.press(keys);
    await editor.settled();
    const outline = await editor.page.locator("body").ariaSnapshot();
    assert.match(outline, /- button "/);
    assert.equal(outline.match(nameless), null);
  }
  await editor.role("dialog", "Keyboard shortcuts").waitFor();
});

demoTest("the theme follows the system until one is chosen; a stopped server is reported", async (editor) => {
  const isDark = () =>
    editor.page.evaluate(() => getComputedStyle(document.documentElement).colorScheme === "dark");
  assert.equal(await isDark(), false);
  const systemCanChange = BROWSER === "chromium";
  if (systemCanChange) {
    await editor.page.emulateMedia({ colorScheme: "dark" });
    await becomes(isDark, true);
  }
  await editor.click("Dark theme");
  await editor.page.reload();
  await editor.settled();
  assert.equal(await isDark(), !systemCanChange);

  if (HOST === "server") {
    await editor.server.stop();
    await editor.page.getByText("inlay has stopped").waitFor();
  }
});

serverTest("an address without the token, and a page of another origin, get nothing", async (editor) => {
  editor.copyDemo();
  await editor.start();
  const { address } = editor.server;
  const original = editor.read("inlay.json");
  const visitor = await editor.page.context().browser().newPage();
  assert.equal((await visitor.goto(new URL("/state", address).href)).status(), 403);

  const neighbour = createServer((_, answer) => answer.end("another site")).listen(0, "127.0.0.1");
  await once(neighbour, "listening");
  await visitor.goto(`http://127.0.0.1:${neighbour.address().port}/`).finally(() => neighbour.close());
  const body = JSON.stringify({ edits: [{ op: "option", name: "padding", value: 7 }] });
  const send = ([url, body]) =>
    fetch(url, { method: "POST", body }).then(
      (answer) => answer.status,
      () => "refused",
    );
  assert.equal(await visitor.evaluate(send, [`${address}edit`, body]), "refused");
  await visitor.close();
  assert.ok(editor.read("inlay.json").equals(original));

  assert.equal(await editor.page.evaluate(send, [`${address}edit`, body]), 200);
  assert.equal(editor.json("inlay.json").padding, 7);
});

editorTest("the figures are those of the variant on show", async (editor) => {
  await editor.paint("sprites/block.png", 16, [[0, 0, 16, 16]]);
  editor.write("inlay.json", '{"input": "sprites", "scale": [1, 0.5]}');
  await editor.start();
  const memory = () => editor.page.locator('dt:text("GPU memory") + dd').textContent();
  const whole = await memory();
  await editor.role("tab", "atlas@0.5x.png").click();
  await becomes(memory, "256 B");
  assert.notEqual(whole, "256 B");
});
