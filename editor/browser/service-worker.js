// Keeps one version of the site for use offline. Every file but the page has its content in its name, so a page
// can only ever get the files of its own version. A new version takes over, and clears the old, once no tab
// uses that.

/** @type {{version: string, script: string, files: {name: string, integrity: string}[]}} */
// @ts-expect-error packaging/web/build.js fills it in
const { version, script, files } = SITE_FILES; // eslint-disable-line no-undef

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const FAMILY = `inlay ${scope} `;
const CACHE = FAMILY + version;
const PATIENCE_MS = 2000;

// It fails, and is tried again at the next visit, if the server is in the middle of an update.
async function install() {
  const page = await fetch(scope, { cache: "no-cache" }).then((it) => (it.ok ? it : fetch("index.html")));
  const text = await page.text();
  if (!text.includes(script)) {
    throw new Error("the page is of another version");
  }
  const cache = await caches.open(CACHE);
  await cache.addAll(files.map(({ name, integrity }) => new Request(name, { integrity })));
  await cache.put(scope, new Response(text, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
}

async function activate() {
  const names = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(names.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The server's page is the newest, if it answers in time. @param {Request} request */
async function page(request) {
  const kept = await caches.match(scope, { cacheName: CACHE });
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  if (!kept) {
    return fresh;
  }
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([fresh.then((it) => (it.ok ? it : kept)).catch(() => kept), late]);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));

// Other pages below the scope, such as another copy of the editor, are left alone.
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.startsWith(scope) ? request.url.slice(scope.length).replace(/[?#].*/, "") : null;
  if (request.mode === "navigate" && (path === "" || path === "index.html")) {
    event.respondWith(page(request));
  } else if (request.method === "GET" && (path?.startsWith("assets/") || path === "logo.svg")) {
    event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
  }
});
