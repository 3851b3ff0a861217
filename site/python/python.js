// A page's connection to Python, which runs in worker.js.

import download from "./download.js";

const megabytes = (bytes) => Math.round(bytes / 1e6);

// Starts the module of svmqp.web that has this name. `progress(words, share)` hears what is being
// loaded, and `failed(words)` that Python has ended. `ask` gives a promise of the reply.
export function startPython(name, { progress, failed }) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name });
  const waiting = [];
  let ended = false;

  function stop() {
    ended = true;
    worker.terminate();
  }

  function fail(reason) {
    stop();
    failed(`Python does not run: ${reason.trim().split("\n").at(-1)}. Check the connection and reload the page, or try a newer browser.`);
  }

  function show(loaded) {
    const words = `Downloading Python: ${megabytes(loaded)} of ${megabytes(download.bytes)} MB`;
    progress(loaded < download.bytes ? words : "Starting Python. It runs on this device.", loaded / download.bytes);
  }

  worker.onerror = (error) => fail(error.message ?? "its worker could not be loaded");
  worker.onmessage = ({ data }) => {
    if (ended) return;
    if (data.reply) waiting.shift()(data.reply);
    else if (data.failure) fail(data.failure);
    else if (data.fetching === "sympy") progress("Loading the algebra package SymPy. This happens only once.");
    else if (data.loaded) show(data.loaded);
  };
  show(0);
  return {
    stop,
    ask: (request) => new Promise((resolve) => {
      waiting.push(resolve);
      worker.postMessage(request);
    }),
  };
}
