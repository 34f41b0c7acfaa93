// The library under Pyodide. It runs in a worker, and in Node for the tests.

/** @typedef {{status: number, body: Uint8Array<ArrayBuffer>, type: string, warnings: string[]}} Reply */
/** @typedef {{path: string, body: string | Uint8Array}} Job */

// An import of a bundle that is not here yet must pass every `except` on its way out.
const GLUE = `
import gc, json, sys
sys.path.insert(0, "/library")

class Missing(BaseException):
    pass

class Asker:
    def find_spec(self, name, *_):
        if name in HOMES:
            raise Missing(HOMES[name])

sys.meta_path.append(Asker())
gc.set_threshold(100_000)

def respond(path, body):
    try:
        from exact_odds.fronts.api import answer, uploaded
        route, _, query = path.partition("?")
        if isinstance(body, str):
            found = answer(route, body.encode(errors="replace"))
        else:
            found = answer(route, *uploaded(query, body.to_bytes()))
    except Missing as missing:
        return missing.args[0]
    return found.status, found.body, found.media_type, found.warnings
`;

/**
 * @param {(options: object) => Promise<any>} loadPyodide
 * @param {(name: string) => Promise<Uint8Array>} read Gives one of the release's files.
 * @param {object} options For Pyodide.
 */
export async function library(loadPyodide, read, options = {}) {
  const [pyodide, homes, core] = await Promise.all([
    loadPyodide(options),
    read("bundles.json"),
    read("core.zip"),
  ]);
  /** @param {Uint8Array} bundle */
  const unpack = (bundle) => {
    pyodide.unpackArchive(bundle, "zip", { extractDir: "/library" });
    pyodide.runPython("import importlib; importlib.invalidate_caches()");
  };
  let hasNumpy = false; // the main bets do without it, so they are shown first
  unpack(core);
  pyodide.runPython(`HOMES = ${new TextDecoder().decode(homes)}\n${GLUE}`);
  const respond = pyodide.globals.get("respond");
  /** @param {Job} job @returns {Reply | string} Or the name of a bundle that it needs. */
  function attempt({ path, body }) {
    const found = respond(path, body);
    if (typeof found === "string") return found;
    const [status, content, type, warnings] = found.toJs();
    found.destroy();
    return { status, body: content, type, warnings };
  }
  /** @param {Job} job @param {(early: Reply) => void} onEarly */
  return async function answer(job, onEarly = () => {}) {
    if (job.path === "page/live" && !hasNumpy) {
      const main = { ...JSON.parse(String(job.body)), main_only: true };
      const early = attempt({ ...job, body: JSON.stringify(main) });
      if (typeof early !== "string" && early.status === 200) onEarly(early);
    }
    for (;;) {
      const found = attempt(job);
      if (typeof found !== "string") return found;
      unpack(await read(`${found}.zip`));
      hasNumpy ||= found === "numpy";
    }
  };
}
