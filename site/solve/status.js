// Asks Python, says what it is doing, and lets the visitor stop it.

import { startPython } from "../python/python.js";

const PATIENCE_MS = 400;

// `stopped` is called when the visitor stops a computation. What was asked before gets no reply.
export function watchedPython({ status, words, progress, stop }, stopped) {
  let [python, waiting, timer] = [null, 0, null];
  const state = document.body.dataset;

  function say(text, share) {
    [status.hidden, words.textContent] = [!text, text];
    stop.hidden = state.state !== "ready";
    // A bar without a value would be animated, which slows Python down on a weak device.
    progress.hidden = share === undefined;
    progress.value = share ?? 0;
  }

  function count(by) {
    waiting += by;
    document.body.setAttribute("aria-busy", waiting > 0);
    clearTimeout(timer);
    if (state.state !== "ready") return;
    if (waiting) timer = setTimeout(() => status.hidden && say("Working…"), PATIENCE_MS);
    else say("");
  }

  function start() {
    state.state = "loading";
    count(-waiting);
    python = startPython("solve", {
      progress: say,
      failed(text) {
        state.state = "failed";
        say(text);
      },
    });
    ask({ do: "start" });
  }

  async function ask(request) {
    count(1);
    const reply = await python.ask(request);
    if (state.state === "loading") status.hidden = true;
    state.state = "ready";
    count(-1);
    return reply;
  }

  // A worker cannot be interrupted, so a new one takes its place. Python keeps nothing of value.
  stop.onclick = () => {
    python.stop();
    start();
    stopped();
  };
  start();
  return ask;
}
