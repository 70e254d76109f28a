// A plain file server for build/web, with no special headers. The benchmark uses it too.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const SITE = process.env.INLAY_WEB ?? fileURLToPath(new URL("../../build/web", import.meta.url));

/** WebAssembly is left out, as many servers leave it. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/**
 * Each of `folders` lies under its own sub-path, and may be changed while it runs. Copying the whole site for
 * use offline takes time, so the service worker is served only if it is to be whole.
 */
export async function serveSite({ isWhole = false } = {}) {
  const folders = { "/tools/inlay/": SITE };
  /** The paths that were asked for. */
  const asked = [];
  const server = createServer(async (request, answer) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    asked.push(pathname);
    const base = Object.keys(folders).findLast((each) => pathname.startsWith(each));
    const name = pathname.slice(base?.length) || "index.html";
    const isServed = base && (isWhole || name !== "service-worker.js");
    const content = isServed ? await readFile(join(folders[base], name)).catch(() => null) : null;
    if (pathname === "/blank.html") {
      answer.setHeader("Content-Type", "text/html").end('<!doctype html><link rel="icon" href="data:,">');
    } else {
      answer.writeHead(content ? 200 : 404, {
        "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
      });
      answer.end(content);
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const stop = async () => {
    server.close();
    server.closeAllConnections();
  };
  return { address: `${origin}/tools/inlay/`, blank: `${origin}/blank.html`, folders, asked, stop };
}
