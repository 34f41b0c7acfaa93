// Answers from what the library said at the build (site/stored.py). Rows are picked, never computed.

/** @typedef {Record<string, any>} Json */

/** @type {Map<string, Promise<Json | undefined>>} */
const files = new Map();

/** @param {string} game @param {string} decks */
async function answersOn(game, decks) {
  const name = `${game}_${decks}.json`;
  if (!/^[a-z-]+_\d?\.json$/.test(name)) return undefined;
  if (!files.has(name)) {
    const reading = fetch(new URL(`stored/${name}`, import.meta.url)).then((file) => file.json());
    files.set(
      name,
      reading.catch(() => undefined),
    );
  }
  const answers = await files.get(name);
  return answers?.game === game && answers.decks === decks ? answers : undefined;
}

/** The assumptions that bear on any of these bets. @param {Json} answers @param {string[]} keys */
function assumptionsOf({ live, bets }, keys) {
  const labels = keys.flatMap((key) => bets[key].facts);
  const rows = live.assumptions.rows.filter((/** @type {string[]} */ [label]) =>
    labels.includes(label),
  );
  return { ...live.assumptions, rows };
}

/** @param {Json} answers @param {string[]} keys */
function liveScreen(answers, keys) {
  const { live } = answers;
  const ifChosen = (/** @type {string} */ option, /** @type {string} */ key) =>
    keys.includes(key) ? option : "";
  return {
    ...live,
    bets: live.bets.filter((/** @type {Json} */ { key }) => keys.includes(key)),
    assumptions: assumptionsOf(answers, keys),
    command: live.command.replace(/ --bet (\S+)/g, ifChosen),
  };
}

/** @param {Json} answers @param {string[]} keys */
function embedScreen(answers, keys) {
  const chosen = keys.map((key) => answers.bets[key]);
  const table = { ...answers.table, rows: chosen.map(({ row }) => row) };
  const notes = chosen.flatMap(({ notes }) => notes);
  return { blocks: [table, ...notes], assumptions: assumptionsOf(answers, keys) };
}

/**
 * The screen for a request that names only a game, its decks and catalog bets; else undefined.
 * @param {string} path
 * @param {Json} request
 */
export async function storedScreen(path, { game = "punto-banco", decks = "", ...rest }) {
  const isLive = path === "page/live" && !rest.cards;
  const allowed = isLive ? ["cards", "also"] : path === "page/embed" ? ["bets"] : undefined;
  if (!allowed || Object.keys(rest).some((keyword) => !allowed.includes(keyword))) return undefined;
  const answers = await answersOn(game, decks);
  if (!answers) return undefined;
  const mainBets = answers.table.rows.map((/** @type {string[]} */ [key]) => key);
  /** @type {string[]} */
  const keys = isLive ? [...answers.usual, ...(rest.also ?? [])] : (rest.bets ?? mainBets);
  if (!keys.every((key) => Object.hasOwn(answers.bets, key))) return undefined;
  if (isLive) return liveScreen(answers, keys);
  return new Set(keys).size === keys.length ? embedScreen(answers, keys) : undefined;
}
