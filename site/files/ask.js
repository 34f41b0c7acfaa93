// The HTTP API, without a server.

import { run } from "./engine.js";

/**
 * Gives the question's JSON, or a Blob for a report. An error has the API's message and `field`.
 * @param {string} question Such as "edges".
 * @param {object} options Such as {decks: 6}.
 */
export async function ask(question, options = {}) {
  const { status, body, type } = await run(question, JSON.stringify(options));
  if (type !== "application/json") return new Blob([body], { type });
  const answer = JSON.parse(new TextDecoder().decode(body));
  if (status !== 200) throw Object.assign(new Error(answer.error), answer);
  return answer;
}
