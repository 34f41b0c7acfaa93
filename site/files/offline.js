// A service worker: it keeps one whole release, and serves only from that.

const RELEASE = "@RELEASE";
const FILES = ["@FILES"];

const worker = /** @type {any} */ (self);
const { scope } = worker.registration;
const CACHE = `${scope} ${RELEASE}`;

async function keep() {
  const cache = await caches.open(CACHE);
  // A release's own files never change. The others may be stale in the browser's cache.
  const fresh = (/** @type {string} */ file) =>
    new Request(file, { cache: file.startsWith(RELEASE) ? "default" : "reload" });
  await cache.addAll(FILES.map(fresh));
  for (const entrance of ["index.html", "embed.html", "odds.js"]) {
    const text = await (await cache.match(entrance))?.text();
    if (!text?.includes(RELEASE)) throw new Error("the site changed while it was being kept");
  }
}

/** This runs only once no page of the release before is open. */
async function dropOthers() {
  for (const name of await caches.keys())
    if (name.startsWith(`${scope} `) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {Request} request */
async function kept(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  return (await caches.match(address, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keep()));
addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropOthers()));
addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.url.startsWith(scope)) event.respondWith(kept(event.request));
});
