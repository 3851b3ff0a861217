// What was typed, kept over a reload. Each tab has its own, and a new tab starts from the latest.

const KEY = "svmqp solve";
const VERSION = 1;
const PLACES = ["sessionStorage", "localStorage"];

// { problem, working, link, view, earlier }, or null.
export function recall() {
  for (const place of PLACES) {
    try {
      const { version, ...kept } = JSON.parse(window[place].getItem(KEY));
      if (version === VERSION && [kept.problem, kept.working].every((text) => typeof text === "string")) return kept;
    } catch {
      // Nothing is kept there, or the browser forbids storage.
    }
  }
  return null;
}

export function keep(state) {
  for (const place of PLACES) {
    try {
      window[place].setItem(KEY, JSON.stringify({ version: VERSION, ...state }));
    } catch {
      // The address still holds the problem.
    }
  }
}
