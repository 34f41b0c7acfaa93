// Answers one job at a time, away from the page's own thread.

import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";
import { library } from "./python.js";

const WASM = "pyodide.asm.wasm";
const EMPTY_MODULE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
const FORBIDDEN =
  "This page's Content Security Policy forbids WebAssembly. Its script-src needs 'wasm-unsafe-eval'.";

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

// Pyodide only logs a download that fails, or whose type is not application/wasm, and then waits
// for ever. So its large files are fetched here, and handed to it.
async function start() {
  await WebAssembly.compile(EMPTY_MODULE);
  const [wasm, stdlib] = await Promise.all([read(WASM), read("python_stdlib.zip")]);
  postMessage({ stage: "Starting Python" });
  const indexURL = new URL(".", import.meta.url).href;
  const stdLibURL = URL.createObjectURL(new Blob([stdlib]));
  const fromTheNetwork = fetch;
  globalThis.fetch = async (address, how) =>
    String(address).endsWith(WASM)
      ? new Response(wasm, { headers: { "Content-Type": "application/wasm" } })
      : fromTheNetwork(address, how);
  return library(loadPyodide, read, { indexURL, stdLibURL, createPyodideModule });
}

const started = start();
// A failure is told to the job that waits for the start, which may not have come yet.
started.catch(() => {});

addEventListener("message", async ({ data: { path, body } }) => {
  try {
    const answer = await started;
    postMessage({ stage: "Working" });
    const content = body instanceof Blob ? new Uint8Array(await body.arrayBuffer()) : body;
    const job = { path, body: content };
    postMessage({ reply: await answer(job, (early) => postMessage({ early })) });
  } catch (error) {
    const isForbidden = error instanceof WebAssembly.CompileError && /policy|CSP/i.test(`${error}`);
    postMessage(isForbidden ? { refusal: FORBIDDEN } : { failure: String(error) });
  }
});
