// Talking to Python. One message is under way at a time. While it is, a newer position of the same
// drag or slider replaces the older one, so that Python never works through a backlog.

import { unique } from "./dom.js";

const PATIENCE_MS = 400; // after this long without an answer, the picture is marked as out of date
const DOUBT_MS = 5000; // this long after a solve's time limit, the user is told what to do
const LOST_MS = 60000; // this long after it, an answer counts as lost, and no longer holds events back

const NO_ANSWER = "Python does not answer. If nothing else is running, Save, and then";
const GONE = "Python was restarted, and has forgotten this picture. Save still works. To go on,";

// `tell` takes the words to lay over the picture, and "" to clear them.
export function connect(model, root, tell, remedy) {
  let queue = [];
  let ticket = null;
  let sentAt = 0;
  let timers = [];
  let gone = false;

  function settle(words) {
    timers.forEach(clearTimeout);
    ticket = null;
    root.setAttribute("aria-busy", false);
    tell(words);
  }

  function flush() {
    const seconds = model.get("_scene").time_limit;
    if (!queue.length || (ticket && performance.now() - sentAt < 1000 * seconds + LOST_MS)) return;
    const events = queue;
    [queue, ticket, sentAt] = [[], unique(), performance.now()];
    timers.forEach(clearTimeout);
    timers = [
      setTimeout(tell, PATIENCE_MS, `Waiting for Python. A solve may take up to ${seconds} s.`),
      setTimeout(tell, 1000 * seconds + DOUBT_MS, `${NO_ANSWER} ${remedy}.`),
    ];
    root.setAttribute("aria-busy", true);
    model.send({ ticket, events });
  }

  return {
    idle: () => !ticket,
    send(event) {
      if (gone) return;
      const last = queue.at(-1);
      if (event.gesture && last?.gesture === event.gesture && last.type === event.type) queue.pop();
      queue.push(event);
      flush();
    },
    received(scene) {
      if (gone || scene.ticket !== ticket) return; // the answer to another view of this widget
      settle("");
      flush();
    },
    lost() {
      gone = true;
      settle(`${GONE} ${remedy}.`);
    },
  };
}
