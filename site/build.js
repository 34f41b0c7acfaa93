// Writes the static site to build/site/.
// build.py does the work inside Pyodide, so that its Python is the one that compiles the modules.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { createHash } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";

const root = resolve(dirname(fileURLToPath(import.meta.url)), "..");
const pins = join(root, "site", "requirements.txt");
const digest = createHash("sha256").update(readFileSync(pins)).digest("hex").slice(0, 10);
const wheels = `wheels-${digest}`;
const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
const platform = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"];
const download = ["download", "--quiet", "--no-deps", "--only-binary", ":all:", ...platform];

rmSync(join(root, "build", "site"), { recursive: true, force: true });
mkdirSync(join(root, "build", wheels), { recursive: true });
execFileSync(python, ["-m", "pip", ...download, "-r", pins, "-d", join(root, "build", wheels)], {
  stdio: "inherit",
});
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/project", root);
pyodide.runPython(`
import runpy, sys, warnings
warnings.simplefilter("ignore", SyntaxWarning)
sys.dont_write_bytecode = True
sys.path.insert(0, "/project/site")
runpy.run_path("/project/site/build.py")["build"]("${wheels}")
`);
console.log("Wrote build/site/");
