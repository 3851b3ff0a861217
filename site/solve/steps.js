// A list of steps that open one at a time. Those that are still closed appear only on paper.

import { html, replace } from "../playground/widget/browser/dom.js";
import { nodesOf } from "./blocks.js";

// `changed(left)` hears how many steps are still closed.
export function stepList(node, changed) {
  let [steps, shown, filled] = [[], 0, 0];

  function nodeOf({ section, title }, i) {
    const hasSections = steps.some((step) => step.section !== section);
    const heading = hasSections && section !== steps[i - 1]?.section && html("h3", {}, section);
    const number = steps.slice(0, i + 1).filter((step) => step.title).length;
    return html("div", { class: "step closed", tabindex: -1 }, heading,
      title && html("h4", {}, html("span", {}, String(number)), title));
  }

  // Typesetting takes time, so a step waits until it is opened or printed.
  function fill(count) {
    for (; filled < count; filled++) node.children[filled].append(...nodesOf(steps[filled].blocks));
  }

  function open(count) {
    shown = Math.min(count, steps.length);
    fill(shown);
    [...node.children].forEach((step, i) => step.classList.toggle("closed", i >= shown));
    changed(steps.length - shown);
  }

  return {
    set(next, count) {
      [steps, filled] = [next, 0];
      replace(node, steps.map(nodeOf));
      open(count);
    },
    // The button that was pressed may be gone after the last step, so that step takes the focus.
    more(count, button) {
      const first = node.children[shown];
      open(shown + count);
      if (shown === steps.length) first?.focus();
      else button.scrollIntoView({ block: "nearest" });
    },
    fillAll: () => fill(steps.length),
    isEmpty: () => !steps.length,
  };
}
