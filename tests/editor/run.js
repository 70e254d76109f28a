// run.js HOST... BROWSER...: runs the tests on each host in each browser, side by side, since they mostly wait.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const words = process.argv.slice(2);
const hosts = words.filter((word) => ["server", "web"].includes(word));
const browsers = words.filter((word) => !hosts.includes(word));
if (hosts.length === 0 || browsers.length === 0) {
  throw new Error("name at least one host (server, web) and one browser (chromium, firefox)");
}

async function run(host, browser) {
  const env = { ...process.env, TEST_HOST: host, TEST_BROWSER: browser };
  const all = fileURLToPath(new URL("all.js", import.meta.url));
  const child = spawn(process.execPath, ["--test-reporter=spec", all], { env });
  const said = [];
  [child.stdout, child.stderr].forEach((stream) => stream.on("data", (text) => said.push(text)));
  const [status] = await once(child, "close");
  console.log(`On the ${host} host, in ${browser}:\n${Buffer.concat(said)}`);
  process.exitCode ||= status === 0 ? 0 : 1;
}

await Promise.all(hosts.flatMap((host) => browsers.map((browser) => run(host, browser))));
