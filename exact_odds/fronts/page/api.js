// Asks the library. Of a panel's questions, only the last one is ever answered on screen.

import { byId, el, fill, markInvalid, markValid, sentence } from "./dom.js";
import { send, WORDS } from "./transport.js";

/** @import { Sending } from "./transport.js" */
/** @typedef {{kind: string, text?: string, label?: string, columns?: string[], rows?: string[][], numeric?: boolean[], sizes?: number[], losses?: number}} Block */
/** @typedef {{assumptions: Block, command: string}} Cited */
/** @typedef {Record<string, any>} Fields A bet, or one of its lines, shaped like the file. */
/** @typedef {Record<string, {name: string, fields: Fields}>} Bets */
/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string[]} hands
 * @property {boolean} draws
 * @property {Record<string, string>} usual What each rule is if it is left empty.
 * @property {Bets} bets
 * @property {string[]} main_bets The keys of those on a hand, the usual one first.
 * @property {Bets} examples
 */
/**
 * @typedef {object} Catalog
 * @property {string} version
 * @property {Record<string, Game>} games
 * @property {Record<string, string>} tableaux
 * @property {Record<string, string[]>} systems A name and a rule.
 */

export const TYPING_MS = 200;
const SLOW_MS = 300;
const RETRY_MS = 5000;
const UNREADABLE =
  "cannot be read: it is a folder, or it has changed since it was chosen. Choose the file again.";

/** The questions that got no answer at all. @type {Map<object, () => void>} */
const unanswered = new Map();
let nextTry = 0;

/** The files that were refused for having changed since they were chosen. @type {WeakSet<File>} */
export const changedFiles = new WeakSet();

/** @param {string} name Of a file that the address names. */
export function chooseAgain(name) {
  return `An address cannot hold a file. Choose ${name} again.`;
}

/** @param {object} asker @param {() => void} [again] Left out, it has been answered. */
export function setUnanswered(asker, again) {
  if (again) unanswered.set(asker, again);
  else unanswered.delete(asker);
  byId("offline").hidden = !unanswered.size;
  clearTimeout(nextTry);
  if (unanswered.size && WORDS.command) nextTry = setTimeout(retryIfServed, RETRY_MS);
}

/** So that the banner goes when the server is back. */
function retryIfServed() {
  post("page/amount", { text: "1", mark: "." }).then(retry, () => {
    nextTry = setTimeout(retryIfServed, RETRY_MS);
  });
}

/** Null if it cannot be read. Firefox reads a changed file, but would send it at its old size. @param {File} file */
async function sizeNow(file) {
  let size = 0;
  const counting = new WritableStream({ write: (chunk) => void (size += chunk.length) });
  return file
    .stream()
    .pipeTo(counting)
    .then(
      () => size,
      () => null,
    );
}

export function retry() {
  for (const again of [...unanswered.values()]) again();
}

class Refusal extends Error {
  /** @param {{error: string, field: string | null, key?: unknown[], reason?: string}} problem */
  constructor({ error, field, key = [], reason = error }) {
    super(error);
    this.reason = reason;
    const named = `[data-field="${[field, ...key].join(".")}"], [data-state="${field}"]`;
    this.field = document.querySelector(`:is(#rules, main > section:not([hidden])) :is(${named})`);
  }
}

/** @param {string} path @param {object} request @param {Sending} how */
export async function post(path, request, how = {}) {
  if (request instanceof File && (await sizeNow(request)) !== request.size) {
    changedFiles.add(request);
    throw new Refusal({ error: `${request.name}: it ${UNREADABLE}`, field: null });
  }
  const response = await send(
    path,
    request instanceof Blob ? request : JSON.stringify(request),
    how,
  );
  if (response.status === 503) throw new Error("the server is stopping");
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/**
 * The path and the request for a question that may come with a file.
 * @param {string} path
 * @param {Record<string, unknown>} keywords
 * @param {File} [file]
 * @returns {[string, object]}
 */
export function asking(path, keywords, file) {
  if (!file) return [path, keywords];
  const pairs = Object.entries({ name: file.name, ...keywords }).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => [key, String(each)]),
  );
  return [`${path}?${new URLSearchParams(pairs)}`, file];
}

/** @template Answer */
export class Panel {
  /** @type {AbortController | undefined} */
  #current;
  /** @type {unknown[]} */
  #asked = [];
  /** @type {Element | null} */
  #invalid = null;

  /**
   * @param {string} name Of the elements NAME-status and NAME-result, which need not be there.
   * @param {(answer: Answer) => void} show
   * @param {() => void} [onFailure]
   */
  constructor(name, show, onFailure = () => {}) {
    this.status = byId(`${name}-status`);
    this.result = document.getElementById(`${name}-result`) ?? el("div");
    this.status.setAttribute("aria-live", "polite");
    this.show = show;
    this.onFailure = onFailure;
  }

  /** Drop any question, and what was said of it. */
  clear() {
    this.#current?.abort();
    this.#asked = [];
    this.#say();
    this.result.hidden = false;
    setUnanswered(this);
  }

  /** Drop any question, and say why there is no answer. @param {Node} notice */
  withhold(notice) {
    this.clear();
    this.#withdraw(notice);
  }

  /**
   * Does nothing if that is already the question.
   * @param {string} path
   * @param {object} request
   * @param {number} delay For typing to pause.
   */
  ask(path, request, delay = 0) {
    const asked = [path, request instanceof Blob ? request : JSON.stringify(request)];
    if (asked.every((part, at) => part === this.#asked[at])) return;
    const isFirst = !this.#asked.length;
    this.#asked = asked;
    this.#run(path, request, isFirst ? 0 : delay);
  }

  /** @param {string} path @param {object} request @param {number} delay */
  async #run(path, request, delay) {
    this.#current?.abort();
    const { signal } = (this.#current = new AbortController());
    const again = () => this.#run(path, request, 0);
    const slow = setTimeout(() => signal.aborted || this.#working(again), delay + SLOW_MS);
    this.result.setAttribute("aria-busy", "true");
    /** @type {any} */
    let answer;
    try {
      if (delay) await new Promise((resume) => setTimeout(resume, delay));
      const onEarly = (/** @type {Answer} */ early) => signal.aborted || this.#showEarly(early);
      do {
        const asked = answer ? { ...request, carry: answer.carry } : request;
        const response = await post(path, asked, { signal, onEarly });
        const isJson = response.headers.get("Content-Type") === "application/json";
        answer = await (isJson ? response.json() : response.blob());
        if (answer.carry && !signal.aborted) this.#working(again, answer.progress);
      } while (answer.carry);
    } catch (error) {
      if (!signal.aborted) this.#fail(error, again);
      return;
    } finally {
      clearTimeout(slow);
    }
    if (signal.aborted) return;
    const warnings = /** @type {string[]} */ (answer.warnings ?? []);
    this.#say(...warnings.map((text) => el("p", { class: "notice" }, sentence(text))));
    this.result.hidden = false;
    setUnanswered(this);
    retry();
    this.show(answer);
  }

  /** @param {Node[]} notices */
  #say(...notices) {
    if (this.#invalid) markValid(this.#invalid);
    this.#invalid = null;
    this.result.classList.remove("stale");
    this.result.removeAttribute("aria-busy");
    fill(this.status, ...notices);
  }

  /** Part of the answer, while the rest is on its way. @param {Answer} answer */
  #showEarly(answer) {
    this.result.hidden = false;
    this.result.classList.remove("stale");
    this.show(answer);
  }

  /** @param {() => void} again @param {number} [done] The share of the work. */
  #working(again, done) {
    const id = `${this.status.id}-button`;
    const stop = () => {
      this.#current?.abort("stopped");
      const resume = el("button", { id, class: "slim", click: again }, "Start again");
      this.#withdraw(el("p", { class: "notice" }, "Stopped. ", resume));
    };
    const button = el("button", { id, class: "slim", click: stop }, "Stop");
    const bar = done !== undefined && el("progress", { value: done, "aria-label": "Done so far" });
    fill(this.status, el("p", { class: "working" }, "Working…", bar, button));
    this.result.classList.add("stale");
  }

  /** Figures for an earlier question must not pass for this one's. @param {Node} notice */
  #withdraw(notice) {
    this.#say(notice);
    this.result.hidden = true;
    this.onFailure();
  }

  /** @param {unknown} error @param {() => void} again */
  #fail(error, again) {
    const isRefusal = error instanceof Refusal;
    setUnanswered(this, isRefusal ? undefined : again);
    if (!isRefusal) return this.#withdraw(el("p", { class: "hint" }, "There is no answer yet."));
    const { field, reason } = error;
    this.#withdraw(el("p", { class: "notice bad" }, sentence(error.message)));
    if (field && !field.hasAttribute("aria-invalid")) markInvalid((this.#invalid = field), reason);
  }
}
