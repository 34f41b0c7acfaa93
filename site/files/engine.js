// Queues jobs for the worker. Python cannot be interrupted, so to stop a job is to start a new one.

/** @import { Reply } from "./python.js" */
/** @typedef {{signal?: AbortSignal, onEarly?: (answer: any) => void, isQuiet?: boolean}} Sending */
/** @typedef {{path: string, body: Blob | string, resolve: (reply: Reply) => void, reject: (error: unknown) => void} & Sending} Job */

// A new worker takes seconds, so a job that nobody awaits may have that long to finish.
const ABANDONED_MS = 5000;
const NO_WEBASSEMBLY =
  "This browser has no WebAssembly, or has it turned off. Use another, or read the Bets and the Results.";

/** It hears "status" events, whose detail says what is going on, or is empty. */
export const news = new EventTarget();

/** @type {Job[]} */
const queue = [];
/** @type {Job | undefined} */
let current;
/** @type {Worker | undefined} */
let worker;
let [downloads, stage, isWarm] = [0, "", false];

/** @param {string} error @returns {Reply} */
function refusing(error) {
  const body = new TextEncoder().encode(JSON.stringify({ error, field: null }));
  return { status: 500, body, type: "application/json", warnings: [] };
}

function tell() {
  const doing = downloads ? "Downloading the calculator" : isWarm ? "" : stage;
  const isAwaited = [current, ...queue].some((job) => job && !job.isQuiet);
  news.dispatchEvent(new CustomEvent("status", { detail: isAwaited ? doing : "" }));
}

function started() {
  const script = new URL("worker.js", import.meta.url);
  // A worker's script must be of the page's own origin, but it may import from another.
  const importer = new Blob([`import "${script}";`], { type: "text/javascript" });
  const source = script.origin === location.origin ? script : URL.createObjectURL(importer);
  const made = new Worker(source, { type: "module" });
  made.addEventListener("error", () => made === worker && fail("a file could not be fetched"));
  made.addEventListener("message", ({ data }) => made === worker && hear(data));
  [downloads, stage, isWarm] = [0, "Downloading the calculator", false];
  return made;
}

/** @param {{loading?: number, stage?: string, early?: Reply, reply?: Reply, refusal?: string, failure?: string}} said */
function hear({ loading = 0, stage: now = stage, early, reply, refusal, failure }) {
  if (refusal) reply = refusing(refusal);
  [downloads, stage] = [downloads + loading, now];
  if (early) current?.onEarly?.(JSON.parse(new TextDecoder().decode(early.body)));
  if (failure) return fail(failure);
  if (reply) {
    current?.resolve(reply);
    [current, isWarm] = [undefined, true];
    next();
  }
  tell();
}

function stop() {
  worker?.terminate();
  worker = current = undefined;
}

/** @param {string} cause */
function fail(cause) {
  const failed = [current, ...queue.splice(0)];
  stop();
  tell();
  for (const job of failed) job?.reject(new Error(`the calculator stopped: ${cause}`));
}

function next() {
  while (!current && queue.length) {
    const job = queue.shift();
    current = job?.signal?.aborted ? undefined : job;
  }
  if (!current) return;
  (worker ??= started()).postMessage({ path: current.path, body: current.body });
  tell();
}

/** @param {Job} job */
function abandon(job) {
  job.reject(job.signal?.reason);
  const restart = () => {
    if (current !== job) return;
    if (downloads || stage !== "Working") return void setTimeout(restart, ABANDONED_MS);
    stop();
    next();
    tell();
  };
  if (job.path === "page/live") return; // a key press is never worth it
  setTimeout(restart, job.signal?.reason === "stopped" ? ABANDONED_MS / 5 : ABANDONED_MS);
}

/** @param {string} path @param {Blob | string} body @param {Sending} how @returns {Promise<Reply>} */
export function run(path, body, how = {}) {
  return new Promise((resolve, reject) => {
    how.signal?.throwIfAborted();
    if (!globalThis.WebAssembly) return resolve(refusing(NO_WEBASSEMBLY));
    const job = { path, body, resolve, reject, ...how };
    how.signal?.addEventListener("abort", () => abandon(job));
    queue.push(job);
    if (current) tell();
    else next();
  });
}
