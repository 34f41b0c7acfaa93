// `ask`, for other sites' scripts. Its address never changes, so it looks up the current release.

/** @typedef {typeof import("./ask.js")} Release */

/** @type {Promise<Release> | undefined} */
let held;

/** @returns {Promise<Release>} */
async function current() {
  const named = await fetch(new URL("release.txt", import.meta.url), { cache: "no-cache" });
  return import(new URL(`${await named.text()}/ask.js`, import.meta.url).href);
}

/** @param {string} question @param {object} [options] */
export async function ask(question, options) {
  try {
    return await (await (held ??= current())).ask(question, options);
  } catch (error) {
    if (Object.hasOwn(Object(error), "field")) throw error;
    // It was no refusal, so the release's files may be gone.
    return (await (held = current())).ask(question, options);
  }
}
