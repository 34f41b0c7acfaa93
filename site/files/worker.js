// Answers one job at a time, away from the page's own thread.

import { loadPyodide } from "./pyodide.mjs";
import { library } from "./python.js";

/** @param {string} name */
async function read(name) {
  postMessage({ loading: 1 });
  try {
    const response = await fetch(new URL(name, import.meta.url));
    if (!response.ok) throw new Error(`${name} could not be fetched`);
    return new Uint8Array(await response.arrayBuffer());
  } finally {
    postMessage({ loading: -1 });
  }
}

// Pyodide only logs a download that fails, and then waits for ever. So its largest is fetched here.
async function start() {
  const [, stdlib] = await Promise.all([read("pyodide.asm.wasm"), read("python_stdlib.zip")]);
  postMessage({ stage: "Starting Python" });
  const options = { stdLibURL: URL.createObjectURL(new Blob([stdlib])) };
  return library(loadPyodide, read, options);
}

const started = start();
// A failure is told to the job that waits for the start, which may not have come yet.
started.catch(() => {});

let isWarm = false;

addEventListener("message", async ({ data: { path, body } }) => {
  try {
    const answer = await started;
    postMessage({ stage: "Working" });
    const content = body instanceof Blob ? new Uint8Array(await body.arrayBuffer()) : body;
    const job = { path, body: content };
    postMessage({ reply: await answer(job, (early) => postMessage({ early })) });
    // The second shoe compiles the catalog for all later ones: better now than after a coup.
    if (path === "page/live" && !isWarm) {
      isWarm = true;
      await answer(job);
    }
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
