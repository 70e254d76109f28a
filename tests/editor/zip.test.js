// Zips as people make them. These need no browser, so they run in one of the four runs.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { zipSync } from "fflate";
import { readZip } from "../../editor/browser/worker/zip.js";
import { BROWSER, HOST } from "./launch.js";

const zipTest = (title, body) => HOST === "web" && BROWSER === "chromium" && test(title, body);
const zipOf = (...names) =>
  Buffer.from(zipSync(Object.fromEntries(names.map((name) => [name, Uint8Array.of(7)]))));
const read = (zip, language = "en") =>
  readZip(new File([zip], "art.zip"), (name) => name.endsWith(".png"), language);
const namesIn = async (zip, language) => (await read(zip, language)).files.map(({ name }) => name);

/** With these bytes as its one name, which is not marked as UTF-8. */
function zipWithName(bytes) {
  const standIn = "x".repeat(bytes.length);
  const text = zipOf(`${standIn}.png`).toString("latin1");
  return Buffer.from(text.replaceAll(standIn, Buffer.from(bytes).toString("latin1")), "latin1");
}

zipTest("a zip's clutter is left out, its backslashes are folders, and no name leads out", async () => {
  const clutter = ["__MACOSX/a/._b.png", "a/.DS_Store", "node_modules/c.png", "a/empty/"];
  const { files, skipped } = await read(
    zipOf("a\\b.png", "./c.png", "/d.png", "C:\\e.png", "a/../../f.png", ...clutter),
  );
  assert.deepEqual(
    files.map(({ name }) => name),
    ["a/b.png", "c.png", "d.png", "e.png"],
  );
  assert.deepEqual(files[0].body, Uint8Array.of(7));
  assert.deepEqual(skipped, ["a/../../f.png"]);
});

zipTest("a zip's names are read as UTF-8, marked or not, or else in the user's code page", async () => {
  assert.deepEqual(await namesIn(zipOf("héro.png", "勇者.png")), ["héro.png", "勇者.png"]);
  assert.deepEqual(await namesIn(zipWithName(Buffer.from("héro"))), ["héro.png"]);
  assert.deepEqual(await namesIn(zipWithName([0x68, 0x82, 0x72, 0xe1])), ["hérß.png"]);
  assert.deepEqual(await namesIn(zipWithName([0x83, 0x5c, 0x8e, 0xd2]), "ja-JP"), ["ソ者.png"]);
});

zipTest("a zip that is too large, locked or cut short is refused by name", async () => {
  // Deflate gives up to 1,032 bytes for one, so the list's sizes are ones that a real zip could have.
  const bomb = Buffer.from(zipSync({ "a.png": randomBytes(1_100_000) }));
  bomb.writeUInt32LE(2 ** 30 + 1, bomb.lastIndexOf("PK\x01\x02", "latin1") + 24);
  const locked = zipOf("a.png");
  locked[6] |= 1;
  await assert.rejects(read(bomb), /art\.zip: .*over 1 GiB/);
  await assert.rejects(read(locked), /art\.zip: .*password/);
  await assert.rejects(read(zipOf("a.png").subarray(0, 60)), /art\.zip: cannot be read as a zip/);
});
