// Writes the static site to build/site/.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import * as pagefind from "pagefind";
import { loadPyodide } from "pyodide";

const root = resolve(dirname(fileURLToPath(import.meta.url)), "..");
const [site, scripts] = [join(root, "build", "site"), join(root, "build", "scripts")];
const release = join(site, "release");
const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");

function runPython(words, env = {}) {
  execFileSync(python, words, { stdio: "inherit", cwd: root, env: { ...process.env, ...env } });
}

/** A folder of build/ that is named after the file that says what goes in it. */
function folderFor(name, file) {
  const digest = createHash("sha256")
    .update(readFileSync(join(root, file)))
    .digest("hex");
  return `${name}-${digest.slice(0, 10)}`;
}

/** Only Pyodide's own Python can compile the modules that it will run. */
async function bundlePython() {
  const wheels = folderFor("wheels", "site/requirements.txt");
  const platform = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"];
  const download = ["download", "--quiet", "--no-deps", "--only-binary", ":all:", ...platform];
  runPython(["-m", "pip", ...download, "-r", "site/requirements.txt", "-d", `build/${wheels}`]);
  const pyodide = await loadPyodide();
  pyodide.mountNodeFS("/project", root);
  pyodide.runPython(`
import runpy, warnings
warnings.simplefilter("ignore", SyntaxWarning)
runpy.run_path("/project/site/bundles.py")["build"]("${wheels}")
`);
  for (const name of ["pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"])
    copyFileSync(join(root, "node_modules", "pyodide", name), join(release, name));
  // Stock nginx has no type for .mjs, and a browser runs no module without one.
  for (const name of ["pyodide", "pyodide.asm"])
    copyFileSync(join(root, "node_modules", "pyodide", `${name}.mjs`), join(release, `${name}.js`));
}

/** One script and one style sheet for a page, since each further file costs a round trip. */
function bundleScripts() {
  const bundle = (outdir, names) =>
    buildSync({
      entryPoints: names.map((name) => join(scripts, name)),
      outdir,
      bundle: true,
      minify: true,
      format: "esm",
      target: "safari16.4",
      external: ["./pyodide.js", "./pyodide.asm.js"],
    });
  bundle(release, ["main.js", "embed.js", "ask.js", "worker.js", "python.js", "calculator.css"]);
  bundle(site, ["plain.js", "plain.css", "odds.js", "fresh.js"]);
}

function writePages() {
  const tools = join(root, "build", folderFor("tools", "pyproject.toml"));
  if (!existsSync(tools)) runPython(["-m", "pip", "install", "-q", "--target", tools, ".[site]"]);
  runPython(["site/build.py"], { PYTHONPATH: [root, tools].join(delimiter) });
}

async function indexForSearch() {
  const { index } = await pagefind.createIndex();
  await index.addDirectory({ path: site });
  const { errors } = await index.writeFiles({ outputPath: join(site, "search") });
  await pagefind.close();
  if (errors.length) throw new Error(errors.join("\n"));
}

for (const folder of [site, scripts]) rmSync(folder, { recursive: true, force: true });
mkdirSync(release, { recursive: true });
// The site's own files come second, so that its transport.js replaces the served page's.
for (const folder of ["exact_odds/fronts/page", "site/files"])
  cpSync(join(root, folder), scripts, { recursive: true });
await bundlePython();
bundleScripts();
writePages();
await indexForSearch();
console.log("Wrote build/site/");
