// A service worker. It keeps what has been fetched, and on request the rest of the calculator.

const RELEASE = "@RELEASE";
const FILES = ["@FILES"];
const ENTRANCES = ["./", "embed.html", "fresh.js", "icon.svg", "manifest.json"];

const worker = /** @type {any} */ (self);
const { scope } = worker.registration;
const CACHE = `${scope} ${RELEASE}`;

/** Hosts redirect between the spellings of a page's address, so all of them share one key. @param {string} address */
function keyOf(address) {
  return new URL(address, scope).href.replace(/[?#].*/, "").replace(/(index)?\.html$/, "");
}

/** @param {string} address @param {Response} response */
async function keep(address, response) {
  // A browser refuses a page that says it was redirected, and a copy does not say so.
  const copy = new Response(await response.blob(), { headers: response.headers });
  await (await caches.open(CACHE)).put(keyOf(address), copy);
}

/** A file that fails leaves the others kept. @returns {Promise<boolean>} Whether all are. */
async function keepTheRest() {
  let isWhole = true;
  for (const file of [...ENTRANCES, ...FILES]) {
    if (await caches.match(keyOf(file), { cacheName: CACHE })) continue;
    const cache = file.startsWith(RELEASE) ? "force-cache" : "no-cache";
    await fetch(file, { cache })
      .then((response) => (response.ok ? keep(file, response) : Promise.reject()))
      .catch(() => (isWhole = false));
  }
  for (const name of isWhole ? await caches.keys() : [])
    if (name.startsWith(`${scope} `) && name !== CACHE) await caches.delete(name);
  return isWhole;
}

/** A release's files never change, so a kept one will do. Any other is asked for first. @param {any} event */
async function answer(event) {
  const { url } = event.request;
  const kept = async () =>
    (await caches.match(keyOf(url), { cacheName: CACHE })) ?? caches.match(keyOf(url));
  const known = url.startsWith(`${scope}r-`) && (await kept());
  if (known) return known;
  try {
    const response = await fetch(event.request);
    if (response.status === 200) event.waitUntil(keep(url, response.clone()));
    return response;
  } catch {
    return (await kept()) ?? Response.error();
  }
}

addEventListener("install", () => worker.skipWaiting());
addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));
addEventListener("message", (/** @type {any} */ event) =>
  event.waitUntil(keepTheRest().then((isWhole) => event.source.postMessage({ isWhole }))),
);
addEventListener("fetch", (/** @type {any} */ event) => {
  const { url, method } = event.request;
  if (method === "GET" && url.startsWith(scope)) event.respondWith(answer(event));
});
