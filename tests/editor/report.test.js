// The page that `inlay pack --report` writes.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { becomes, serverTest } from "./editor.js";

serverTest("the report names what is under the pointer, and finds sprites", async (editor) => {
  const corners = [
    [0, 0, 2, 2],
    [14, 14, 2, 2],
  ];
  await editor.paint("art/Hollow & twin.png", 16, corners);
  await editor.paint("art/hollow.png", 16, corners);
  await editor.paint("art/solid.png", 12, [[0, 0, 12, 12]]);
  editor.inlay("pack", "art", "--report", "report.html");
  const page = await editor.visit(pathToFileURL(editor.path("report.html")).href);
  const names = (selector) => page.$$eval(selector, (shapes) => shapes.map(({ dataset }) => dataset.name));
  const tip = page.locator("#tip");

  await page.locator('path[data-name="solid"]').hover();
  await becomes(() => names(".lit"), ["solid"]);
  assert.match(await tip.textContent(), /^solid {2}\(12x12 at \d+,\d+\)$/);

  await page.locator("path").nth(1).hover();
  const listed = async () => (await tip.textContent()).split("\n").map((line) => line.split("  ")[0]);
  await becomes(async () => (await listed()).sort(), ["Hollow & twin", "hollow"]);

  await page.locator("tbody tr").hover();
  await becomes(() => tip.isVisible(), false);
  assert.match((await names(".lit")).join(), /^hollow( & twin)?$/i);

  await page.getByLabel("Find a sprite").fill("HOLL");
  await becomes(async () => (await names(".found")).sort(), ["Hollow & twin", "hollow"]);
  await page.getByLabel("Find a sprite").fill("");
  await becomes(() => names(".found"), []);
});
