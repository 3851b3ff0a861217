// Runs host.py in Pyodide, off the page's thread. It posts { loaded }, { scene } or { failure }.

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

async function start() {
  const files = Promise.all([...download.wheels, "host.py"].map(async (name) => (await fetch(name)).arrayBuffer()));
  const { loadPyodide } = await import(new URL("pyodide.mjs", new URL(download.pyodide, location.href)));
  const python = await loadPyodide({ stdLibURL: download.stdlib });
  const wheels = await files;
  python.FS.writeFile("host.py", new Uint8Array(wheels.pop()));
  // loadPackage would link each of SciPy's libraries now. Unpacked, they are linked when imported.
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const wheel of wheels) python.unpackArchive(wheel, "zip", { extractDir });
  return python.pyimport("host").Host();
}

const host = start();

self.onmessage = async ({ data: { link, message } }) => {
  try {
    const ready = await host;
    postMessage({ scene: JSON.parse(message ? ready.answer(JSON.stringify(message)) : ready.open(link)) });
  } catch (error) {
    fail(error);
  }
};
