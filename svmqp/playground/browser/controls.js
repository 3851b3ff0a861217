// The controls. Each is built once, so that it keeps its focus while scenes come and go.
// Each is { node, update(scene) }.

import { historyKey, html, replace, unique } from "./dom.js";
import { icon } from "./plane.js";
import { marker } from "./svm.js";

export const SLIDERS = { C: "C", gamma: "γ", degree: "degree", coef0: "r", P11: "P₁₁", P22: "P₂₂", P12: "P₁₂" };
const MENUS = { scene: "Problem", margin: "Margin", kernel: "Kernel", backend: "Solver" };
const PLAY_MS = 350;
const FAR = 1e6; // more steps than any walk has
const MOST_BYTES = 400004; // enough of a file for Python to see that it is too long

export const button = (label, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, label);

function setOptions(select, options) {
  if (JSON.stringify([...select.options].map((option) => option.value)) === JSON.stringify(options)) return;
  replace(select, options.map((value) => html("option", { value }, value)));
}

export function menu(name, send) {
  const select = html("select", { "aria-label": MENUS[name], change: () => send({ type: "set", name, value: select.value }) });
  const node = html("label", {}, MENUS[name], select);
  return {
    node,
    update({ menus: { [name]: setting }, step }) {
      node.hidden = !setting || (name === "backend" && Boolean(step));
      if (!setting) return;
      setOptions(select, setting.options);
      select.value = setting.value;
    },
  };
}

export function slider(name, send) {
  let log = false;
  let gesture = unique();
  let [typing, current] = [false, null];
  const setTyping = (now) => box.classList.toggle("typing", (typing = now));
  // The box grows with its text. Any value of the slider fits the least width, so a drag moves nothing.
  const fit = () => (box.style.width = `${Math.max(box.value.length, log ? 6 : name === "degree" ? 1 : 4) + 1.5}ch`);
  const show = (exact) => {
    const value = Number(exact.toPrecision(12));
    box.value = Math.abs(value) >= 1e6 || (value && Math.abs(value) < 1e-3) ? value.toExponential() : value;
    fit();
  };
  const range = html("input", {
    type: "range",
    "aria-label": SLIDERS[name],
    input() {
      const value = log ? Number((10 ** range.valueAsNumber).toPrecision(2)) : range.valueAsNumber;
      show(value);
      send({ type: "set", name, value, gesture });
    },
    change: () => (gesture = unique()),
  });
  const commit = () => {
    if (typing) send({ type: "set", name, value: box.value });
    setTyping(false);
  };
  const revert = () => {
    setTyping(false);
    show(current);
  };
  const box = html("input", {
    type: "text",
    autocapitalize: "off",
    "aria-label": `Value of ${SLIDERS[name]}`,
    input() {
      setTyping(true);
      fit();
    },
    // The box's own history would bring back an old value beside the answer for the new one.
    beforeinput(event) {
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      if (typing) revert();
      else send({ type: event.inputType === "historyUndo" ? "undo" : "redo" });
    },
    keydown(event) {
      if (event.key === "Enter") commit();
      if (!typing || !(event.key === "Escape" || historyKey(event))) return;
      event.preventDefault();
      event.stopPropagation();
      revert();
    },
    blur: commit,
  });
  const node = html("label", { class: `slider ${name}` }, SLIDERS[name], range, box);
  return {
    node,
    update({ sliders: { [name]: setting } }) {
      node.hidden = !setting;
      if (!setting) return;
      [log, current] = [setting.log, setting.value];
      Object.assign(range, { min: setting.low, max: setting.high, step: setting.step });
      range.value = log ? Math.log10(setting.value) : setting.value;
      if (!typing) show(setting.value);
    },
  };
}

export function presets(send) {
  const select = html("select", {
    "aria-label": "Example",
    change() {
      send({ type: "preset", name: select.value });
      select.selectedIndex = 0; // so that the same preset can be loaded again
    },
  });
  return { node: select, update: (scene) => setOptions(select, ["Example…", ...scene.presets]) };
}

// What a click in the picture does: add with the sign +1 or −1, or for 0, remove.
export function tools(state) {
  const names = [html("span"), html("span")];
  const choose = (sign) => {
    state.tool = sign;
    for (const [other, node] of buttons) node.setAttribute("aria-pressed", other === sign);
  };
  const buttons = [
    [1, button([icon(marker(1, 17)), names[1]], () => choose(1), { "aria-label": "Add positive points" })],
    [-1, button([icon(marker(-1, 17)), names[0]], () => choose(-1), { "aria-label": "Add negative points" })],
    [1, button("Add", () => choose(1))],
    [0, button("Erase", () => choose(0))],
  ];
  choose(1);
  return {
    node: html("span", { class: "group tools" }, buttons.map(([, node]) => node)),
    update({ classes }) {
      buttons.slice(0, 3).forEach(([, node], i) => (node.hidden = i < 2 !== Boolean(classes)));
      if (classes) names.forEach((name, i) => (name.textContent = classes[i]));
      else if (state.tool < 0) choose(1);
    },
  };
}

export function undoing(send) {
  const [undo, redo] = ["Undo", "Redo"].map((label) => button(label, () => send({ type: label.toLowerCase() })));
  return {
    node: html("span", { class: "group" }, undo, redo),
    update: ({ can }) => ([undo.disabled, redo.disabled] = [!can.undo, !can.redo]),
  };
}

// Every scene brings its document, so Save needs no answer from Python.
export function keeping(state, send) {
  const save = button("Save", () => {
    const href = URL.createObjectURL(new Blob([state.scene.document, "\n"], { type: "application/json" }));
    html("a", { href, download: "playground.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  });
  const chooser = html("input", {
    type: "file",
    accept: ".json,application/json",
    hidden: "",
    async change() {
      const [file] = chooser.files;
      if (file) send({ type: "load", text: await file.slice(0, MOST_BYTES).text() });
      chooser.value = ""; // so that the same file can be loaded again
    },
  });
  return { node: html("span", { class: "group" }, save, button("Load", () => chooser.click()), chooser), update() {} };
}

// A constraint as one writes it on paper. The text stays until Python has accepted it.
export function typedConstraint(send) {
  let key = null;
  const box = html("input", { type: "text", class: "free", autocapitalize: "off", spellcheck: "false", placeholder: "x1 + 2 x2 <= 4", "aria-label": "New constraint" });
  const submit = (event) => {
    event.preventDefault();
    if (box.value.trim()) send({ type: "type", key: (key = unique()), text: box.value });
  };
  const node = html("form", { class: "typed", submit }, box, html("button", {}, "Add constraint"));
  return {
    node,
    update({ multipliers }) {
      node.hidden = !multipliers;
      if (key && multipliers?.some((row) => row.key.startsWith(key))) [box.value, key] = ["", null];
    },
  };
}

export function showing(send) {
  const node = html("div", { class: "outside" }, "The point x is outside the picture. ", button("Show it", () => send({ type: "show" })));
  return { node, update: ({ outside }) => (node.hidden = !outside) };
}

export function fullScreen(root) {
  const node = button("Full screen", () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()));
  return { node, update: () => (node.hidden = !document.fullscreenEnabled) };
}

// The plain algorithm in place of the back-end, a step at a time.
export function stepping(link, state) {
  let timer = null;
  const step = (by) => link.send({ type: "step", by });
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(() => link.idle() && step(1), PLAY_MS) : null;
    play.textContent = playing ? "Pause" : "Play";
  };
  const [back, ...forwards] = [["Back", -1], ["Next", 1], ["+10", 10], ["End", FAR]].map(([label, by]) => button(label, () => step(by)));
  const play = button("Play", () => setPlaying(!timer), { class: "play" });
  // The second click of a double click would undo the first.
  const toggle = button("", (event) => {
    if (event.detail > 1) return;
    setPlaying(false);
    if (state.scene.step) link.send({ type: "solve" });
    else step(0);
  });
  return {
    node: html("span", { class: "group" }, toggle, back, forwards, play),
    stop: () => setPlaying(false),
    update({ step: now, can }) {
      toggle.disabled = !can.step;
      toggle.textContent = state.view.stepping[now ? 1 : 0];
      for (const node of [back, ...forwards, play]) node.hidden = !now;
      for (const node of [...forwards, play]) node.disabled = Boolean(now?.last);
      back.disabled = !now?.number;
      if (!now || now.last) setPlaying(false);
    },
  };
}
