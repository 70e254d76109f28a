// Starts the editor and a browser. The benchmark uses it too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

export const LAPTOP = { width: 1366, height: 768 };

/** TEST_BROWSER is `chromium`, the default, or `firefox`. CHROMIUM and FIREFOX name their programs. */
export const BROWSER = process.env.TEST_BROWSER ?? "chromium";

/** TEST_HOST is `server`, for `inlay edit`, which is the default, or `web`, for the static site. */
export const HOST = process.env.TEST_HOST ?? "server";

export const onPath = (...names) =>
  process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath("chromium"),
      args: ["--disable-gpu"],
      ignoreDefaultArgs: ["--hide-scrollbars"],
    }),
  // This channel drives a stock Firefox, by WebDriver BiDi.
  firefox: (downloadsPath) =>
    firefox.launch({
      downloadsPath,
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
      firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
    }),
};

/** Firefox saves downloads in that folder, and tells Playwright of none that a page makes from a blob. */
export const launchBrowser = (name = BROWSER, downloads = undefined) => LAUNCHERS[name](downloads);

export async function startEditor(program, folder, words = []) {
  // Recent projects must not reach the user's own list.
  const state = join(folder, "../.state");
  const env = { ...process.env, XDG_STATE_HOME: state };
  const child = spawn(program, ["edit", "--no-open", ...words], { cwd: folder, env });
  let said = "";
  child.stderr.on("data", (text) => (said += text));
  const closed = once(child, "close");
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), closed.then(() => [])]);
  if (!address) {
    throw new Error(`inlay edit ended: ${said}`);
  }
  const stop = async () => {
    child.kill();
    await closed;
    return said;
  };
  return { address, pid: child.pid, stop };
}
