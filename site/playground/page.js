// Gives the widget's script the model that it expects, with a worker in place of a kernel.

import download from "./download.js";
import picture from "./picture.js";
import widget from "./widget.js";

const ADDRESS_MS = 300; // browsers limit how often a page may change its address

const [stage, status, words, progress, share] =
  ["stage", "status", "words", "progress", "share"].map((id) => document.getElementById(id));
const worker = new Worker("worker.js", { type: "module" });
let [scene, draw, timer] = [picture, null, null];

function enter(state) {
  document.body.dataset.state = state;
  stage.inert = share.disabled = state !== "ready";
  status.hidden = state === "ready";
}

function open() {
  if (document.body.dataset.state === "failed") return;
  clearTimeout(timer);
  document.body.classList.toggle("shared", location.hash.startsWith("#scene="));
  worker.postMessage({ link: location.hash });
}

function showProgress(loaded) {
  const megabytes = (bytes) => Math.round(bytes / 1e6);
  progress.value = loaded / download.bytes;
  words.textContent = loaded < download.bytes
    ? `Downloading Python: ${megabytes(loaded)} of ${megabytes(download.bytes)} MB`
    : "Starting Python. It runs on this device.";
}

function showFailure(reason) {
  worker.terminate();
  enter("failed");
  words.textContent = `Python does not run: ${reason.trim().split("\n").at(-1)}. `
    + "Check the connection and reload the page, or try a newer browser.";
}

function writeAddress() {
  history.replaceState(null, "", scene.link);
}

function showScene(next) {
  const changed = next.ticket && next.link !== scene.link;
  scene = next;
  enter("ready");
  draw();
  if (!changed) return;
  share.textContent = "Copy link";
  clearTimeout(timer);
  timer = setTimeout(writeAddress, ADDRESS_MS);
}

worker.onerror = (error) => showFailure(error.message ?? "its worker could not be loaded");
worker.onmessage = ({ data }) => {
  if (document.body.dataset.state === "failed") return;
  if (data.scene) showScene(data.scene);
  else if (data.failure) showFailure(data.failure);
  else showProgress(data.loaded);
};

share.onclick = async () => {
  writeAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    share.textContent = "Copied";
  } catch {
    prompt("Copy this link:", location.href); // a page without HTTPS has no clipboard
  }
};

addEventListener("hashchange", open);
enter("loading");
showProgress(0);
open();
widget.render({
  el: stage,
  model: {
    get: () => scene,
    send: (message) => worker.postMessage({ message }),
    on: (_, listener) => (draw = listener),
  },
});
