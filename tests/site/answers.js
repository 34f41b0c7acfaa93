// Reads [question, request] pairs as JSON, and prints the built site's answers.

import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { loadPyodide } from "pyodide";

const site = process.argv[2];
const release = join(
  site,
  readdirSync(site).find((name) => name.startsWith("r-")),
);
const { library } = await import(pathToFileURL(join(release, "python.js")));
const answer = await library(
  loadPyodide,
  async (name) => new Uint8Array(await readFile(join(release, name))),
);
const found = [];
for (const [path, request] of await json(process.stdin)) {
  const { status, body } = await answer({ path, body: JSON.stringify(request) });
  found.push([status, new TextDecoder().decode(body)]);
}
process.stdout.write(JSON.stringify(found));
