// How a question reaches the library: here, over HTTP. The static site has its own copy of this file.

/** @typedef {{signal?: AbortSignal, onEarly?: (answer: any) => void}} Sending */

/** @type {{logs: string, formats: string, failure: string, command: string}} */
export const WORDS = {
  logs: "It goes only to the server that shows this page, and is not kept.",
  formats:
    "CSV, text, JSON or SQLite, up to 100 MB; xlsx too if the extra “report” is installed, and Parquet with “parquet”.",
  failure: "The server is not answering. Your input is kept. Run this again:",
  command: `baccarat-odds serve --port ${location.port || 80}`,
};

/** @param {string} path @param {Blob | string} body A file, or JSON. @param {Sending} how */
export function send(path, body, { signal }) {
  const type = body instanceof Blob ? "application/octet-stream" : "application/json";
  return fetch(`api/${path}`, { method: "POST", headers: { "Content-Type": type }, body, signal });
}
