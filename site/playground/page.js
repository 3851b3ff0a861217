// Gives the widget's script the model that it expects, with a worker in place of a kernel.

import { followAddress } from "../python/address.js";
import { startPython } from "../python/python.js";
import picture from "./picture.js";
import widget from "./widget/playground.js";

const [stage, status, words, progress, share] =
  ["stage", "status", "words", "progress", "share"].map((id) => document.getElementById(id));
let [scene, draw] = [picture, null];

function enter(state) {
  document.body.dataset.state = state;
  stage.inert = share.disabled = state !== "ready";
  status.hidden = state === "ready";
}

const python = startPython("playground", {
  progress(text, part = 1) {
    [words.textContent, progress.value] = [text, part];
  },
  failed(text) {
    enter("failed");
    words.textContent = text;
  },
});

async function send(request) {
  const next = await python.ask(request);
  if (next.ticket && next.link !== scene.link) setAddress(next.link);
  scene = next;
  enter("ready");
  draw();
}

function open() {
  document.body.classList.toggle("shared", location.hash.startsWith("#scene="));
  send({ link: location.hash });
}

const setAddress = followAddress(share, open);
enter("loading");
open();
widget.render({ el: stage, model: { get: () => scene, send, on: (_, listener) => (draw = listener) } });
