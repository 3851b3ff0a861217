// `node bytecode.mjs PYODIDE WORK`: run WORK/bytecode.py in the Pyodide of that folder.

import { argv } from "node:process";
import { pathToFileURL } from "node:url";

const [folder, work] = argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const python = await loadPyodide();
python.mountNodeFS("/build", work);
python.runPython("import runpy; runpy.run_path('/build/bytecode.py', run_name='__main__')");
