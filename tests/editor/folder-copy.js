// Keeps a test's scratch folder and the browser's copy of it in step, so that a test reads and writes files in
// the same way on both hosts. The copy has the same paths.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { BROWSER } from "./launch.js";

let script;

export class FolderCopy {
  /** Of the browser's files, by path. */
  #stamps = {};
  #queue = Promise.resolve();

  constructor(editor) {
    this.editor = editor;
    this.site = new URL(editor.server.address).pathname;
    script ??= buildSync({
      entryPoints: [fileURLToPath(new URL("storage.browser.js", import.meta.url))],
      bundle: true,
      write: false,
      globalName: "storage",
    }).outputFiles[0].text;
  }

  /** Calls a function of storage.browser.js. */
  #call(name, ...values) {
    const call = `storage.${name}(...${JSON.stringify([this.site, ...values])})`;
    return this.editor.page.evaluate(`(() => { ${script}; return ${call}; })()`);
  }

  async open() {
    const { scratch, folder } = this.editor;
    await this.#call("create", folder, BROWSER === "chromium");
    const paths = readdirSync(scratch, { recursive: true }).map((name) => join(scratch, name));
    await this.push(...paths.filter((path) => statSync(path).isFile()));
  }

  push(...paths) {
    const files = paths.map((path) => [path, readFileSync(path, "base64")]);
    return (this.#queue = this.#queue.then(async () => {
      Object.assign(this.#stamps, Object.fromEntries(await this.#call("write", files)));
    }));
  }

  pull() {
    return (this.#queue = this.#queue.then(async () => {
      const files = await this.#call("read", this.#stamps);
      const before = Object.keys(this.#stamps);
      this.#stamps = Object.fromEntries(files);
      before.filter((path) => !(path in this.#stamps)).forEach((path) => rmSync(path, { force: true }));
      for (const [path, , base64] of files) {
        if (base64 !== null && path.startsWith(`${this.editor.scratch}/`)) {
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, base64, "base64");
        }
      }
    }));
  }

  stop = () => this.#queue.catch(() => {});
}
