// Takes the pictures of docs/first-steps.md from build/web, with the demo's art.
import { fileURLToPath } from "node:url";
import { launchBrowser } from "../../tests/editor/launch.js";
import { serveSite } from "../../tests/editor/site.js";

const [browser, site] = await Promise.all([launchBrowser(), serveSite()]);
try {
  const page = await browser.newPage({ viewport: { width: 1100, height: 640 }, reducedMotion: "reduce" });
  /** @type {(role: any, name: string) => Promise<void>} */
  const click = (role, name) => page.getByRole(role, { name }).first().click();
  /** @param {string} name @param {string} ready a selector */
  const take = async (name, ready) => {
    await page.waitForSelector(ready);
    await page.mouse.move(700, 20);
    await page.screenshot({
      path: fileURLToPath(new URL(`../../docs/first-steps/${name}.png`, import.meta.url)),
    });
  };
  await page.goto(site.address);
  await take("start", ".welcome");
  await click("button", "Try the demo");
  await take("atlas", '.figures [aria-busy="false"]');
  await page.getByLabel("Search sprites").fill("walk");
  await click("treeitem", "hero/walk_1");
  await click("tab", "Sprite");
  await take("pivot", ".facts:not([hidden])");
  await click("tab", "Animation");
  await take("animation", ".timeline:not([hidden])");
  await click("button", "Export Pack + Data");
  await take("export", '.export-preview[aria-busy="false"]');
} finally {
  await browser.close();
  await site.stop();
}
