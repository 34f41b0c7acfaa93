// How a question is answered on the static site: from what is stored, or else by Python in a worker.

import { news, run } from "./engine.js";
import { storedScreen } from "./stored.js";

/** @typedef {import("./engine.js").Sending} Sending */

export const WORDS = {
  logs: "It never leaves this browser.",
  formats:
    "CSV, text, JSON, xlsx or SQLite, up to 100 MB. For Parquet, export as CSV, or install baccarat-odds as the Manual says.",
  failure:
    "The calculator could not be downloaded, or it ran out of memory. Your input is kept. Check the connection, or ask for less.",
  command: "",
};
const ANSWERED_AHEAD = ["page/catalog", "page/questions"];
const JSON_TYPE = "application/json";
const IDLE_MS = 2000;
const isEmbed = !document.querySelector("link[rel=manifest]");

const status = document.createElement("p");
status.className = "working loading";
status.setAttribute("role", "status");
status.hidden = true;
document.querySelector("main")?.prepend(status);
news.addEventListener("status", (event) => {
  const { detail } = /** @type {CustomEvent<string>} */ (event);
  status.hidden = !detail;
  status.textContent = `${detail}… What you enter meanwhile is kept.`;
});

let [isKeeping, isWarming, hasAskedPython] = [false, false, false];

/** Have the service worker keep the whole calculator, and say when it has. */
async function keepForOffline() {
  const { serviceWorker } = navigator;
  if (isKeeping || isEmbed || !serviceWorker) return;
  isKeeping = true;
  serviceWorker.onmessage = ({ data: { isWhole } }) => {
    isKeeping = isWhole; // or else the next answer tries again
    const words = isWhole ? "Ready to use offline." : "Only part of it is kept for use offline.";
    document.getElementById("kept")?.replaceChildren(words);
  };
  serviceWorker.oncontrollerchange = () => serviceWorker.controller?.postMessage("keep");
  const registration = await serviceWorker.register("offline.js").catch(() => {}); // if private
  if (!registration?.installing) serviceWorker.controller?.postMessage("keep");
}

/** Start Python behind a stored answer, in two steps, so that a real question can come between. @param {object} request */
async function warmUp(request) {
  if (isWarming) return;
  isWarming = true;
  for (const step of [{ ...request, main_only: true }, request]) {
    if (hasAskedPython) return;
    await run("page/live", JSON.stringify(step), { isQuiet: true }).catch(() => {});
  }
  keepForOffline();
}

/** @param {BodyInit} body @param {string} type */
function responseWith(body, type, status = 200) {
  return new Response(body, { status, headers: { "Content-Type": type } });
}

/** @param {string} path @param {Blob | string} body A file, or JSON. @param {Sending} how */
export async function send(path, body, how) {
  if (ANSWERED_AHEAD.includes(path)) {
    const file = await fetch(new URL(`${path.replace("page/", "")}.json`, import.meta.url), how);
    if (!file.ok) dispatchEvent(new Event("files-missing"));
    setTimeout(() => isWarming || hasAskedPython || keepForOffline(), IDLE_MS);
    return responseWith(JSON.stringify(await file.json()), JSON_TYPE); // hosts differ in its type
  }
  const request = typeof body === "string" && JSON.parse(body);
  const screen = request && (await storedScreen(path, request));
  if (screen) {
    if (!isEmbed) setTimeout(warmUp, 0, request);
    return responseWith(JSON.stringify(screen), JSON_TYPE);
  }
  hasAskedPython = true;
  const reply = await run(path, body, how).catch((error) => {
    if (!how.signal?.aborted) dispatchEvent(new Event("files-missing"));
    throw error;
  });
  keepForOffline();
  return responseWith(reply.body, reply.type, reply.status);
}
