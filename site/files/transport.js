// How a question reaches the library on the static site: through a worker, and never the network.

import { news, run } from "./engine.js";

/** @typedef {import("./engine.js").Sending} Sending */

export const WORDS = {
  logs: "It never leaves this browser.",
  formats:
    "CSV, text, JSON, xlsx or SQLite, up to 100 MB. For Parquet, install baccarat-odds or export as CSV.",
  failure:
    "The calculator could not be downloaded, or it ran out of memory. Your input is kept. Check the connection, or ask for less.",
  command: "",
};
const ANSWERED_AHEAD = ["page/catalog", "page/questions"];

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

let isKept = false;

/** Only after the first answer, so that the rest of the site does not hold it up. */
function keepForOffline() {
  if (isKept || !document.querySelector("link[rel=manifest]")) return;
  isKept = true;
  navigator.serviceWorker?.register("offline.js").catch(() => {}); // as in a private window
}

/** @param {string} path @param {Blob | string} body A file, or JSON. @param {Sending} how */
export async function send(path, body, how) {
  if (ANSWERED_AHEAD.includes(path))
    return fetch(new URL(`${path.replace("page/", "")}.json`, import.meta.url), how).then(asJson);
  const reply = await run(path, body, how);
  keepForOffline();
  return new Response(reply.body, {
    status: reply.status,
    headers: { "Content-Type": reply.type },
  });
}

/** Hosts differ in the type that they give it. @param {Response} response */
async function asJson(response) {
  return Response.json(await response.json());
}
