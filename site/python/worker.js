// Runs a module of svmqp.web in Pyodide, off the page's thread. The worker's name is that module's.
// It answers each request with { reply }, and also posts { loaded }, { fetching } and { failure }.

import download from "./download.js";

let loaded = 0;
const fail = (error) => postMessage({ failure: String(error.message ?? error) });

async function count(body) {
  const reader = body.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    postMessage({ loaded: (loaded += part.value.length) });
  }
}

// Pyodide reports no progress, and waits for ever for a file that does not come. So watch its fetch.
const plainFetch = fetch;
self.fetch = async (address, options) => {
  try {
    const response = await plainFetch(address, options);
    if (!response.ok) throw new Error(`status ${response.status}`);
    count(response.clone().body).catch(fail);
    return response;
  } catch (error) {
    fail(`${address} could not be fetched: ${error.message}`);
    throw error;
  }
};

// An import cannot wait for a promise, but a worker may block.
function fetchNow(address) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  try {
    request.open("GET", address, false);
    request.send();
    if (request.status === 200) return request.response;
    throw new Error(`status ${request.status}`);
  } catch (error) {
    fail(`${address} could not be fetched: ${error.message}`);
    throw error;
  }
}

// Python asks this finder last, so only for a module that is missing.
const ON_FIRST_NEED = `
import importlib.machinery, site, sys

class OnFirstNeed:
    def find_spec(self, name, path=None, target=None):
        if install(name):
            importlib.machinery.PathFinder.invalidate_caches()
            return importlib.machinery.PathFinder.find_spec(name, path)

sys.meta_path.append(OnFirstNeed())
site.getsitepackages()[0]`;

async function start() {
  const files = Promise.all(download.wheels.map(async (name) => (await fetch(name)).arrayBuffer()));
  const { loadPyodide } = await import(new URL("pyodide.mjs", new URL(download.pyodide, location.href)));
  const python = await loadPyodide({ stdLibURL: download.stdlib });
  const extractDir = python.runPython(ON_FIRST_NEED);
  // loadPackage would link each of SciPy's libraries now. Unpacked, they are linked when imported.
  const unpack = (wheel) => python.unpackArchive(wheel, "zip", { extractDir });
  python.globals.set("install", (name) => {
    if (!Object.hasOwn(download.later, name)) return false;
    postMessage({ fetching: name });
    unpack(fetchNow(download.later[name]));
    return true;
  });
  (await files).forEach(unpack);
  const { answer } = python.pyimport(`svmqp.web.${self.name}`);
  // Into the browser's cache, so that no solve spends its time limit on a download.
  const rare = download.later["scipy.optimize"];
  if (rare) plainFetch(rare).then((response) => response.blob()).catch(() => {});
  return answer;
}

const started = start();

self.onmessage = async ({ data }) => {
  try {
    postMessage({ reply: JSON.parse((await started)(JSON.stringify(data))) });
  } catch (error) {
    fail(error);
  }
};
