// Draws the scene that Python computed, and reports what the user does. No mathematics is here.
//
// `render({ model, el })` puts the playground into the element `el`. Of `model` it needs:
//   get("_scene")                      the latest scene
//   send(message)                      to be passed to Python's Board.answer, whose reply is the next scene
//   on and off("change:_scene", draw)  to call `draw` when there is a new scene
// anywidget gives such a model, and a web page can make one round a worker.

import { SLIDERS, fullScreen, keeping, menu, presets, showing, slider, stepping, tools, typedConstraint, undoing } from "./browser/controls.js";
import { html, minus, replace, shift, svg } from "./browser/dom.js";
import { reviveMessages, watchKernel } from "./browser/jupyter.js";
import { connect } from "./browser/link.js";
import { icon } from "./browser/plane.js";
import { guard, listen } from "./browser/pointer.js";
import { QP } from "./browser/qp.js";
import { SVM } from "./browser/svm.js";

function introduction({ title, problem, experiment }) {
  return [
    html("div", {}, html("b", { class: "title" }, title), problem.map((line) => html("span", { class: "problem" }, line))),
    html("div", { class: "experiment" }, html("b", {}, "Try this: "), experiment),
  ];
}

function checkList(checks) {
  const cell = (text, kind = "") => html("td", { class: kind }, text);
  const row = ({ name, formula, residual, passed }) =>
    html("tr", { class: passed ? "passed" : "failed" },
      cell(passed ? "✓" : "✗", "tick"), cell(name), html("td", { class: "formula" }, formula, residual && html("b", {}, ` ${minus(residual)}`)));
  return checks.map(row);
}

function render({ model, el }) {
  const state = { scene: null, view: null, tool: 1, drag: null, pointed: undefined };
  const root = html("div", { class: "svmqp-playground", tabindex: -1, "aria-busy": false });
  const [intro, headline, legend, sentence, figures, letters, caption, notes, table, rows, refusal, wait] =
    ["intro", "headline", "legend", "sentence", "figures", "letters", "caption", "notes", "matrix", "multipliers", "refusal", "wait"]
      .map((kind) => html("div", { class: kind }));
  const [tally, checks] = [html("summary"), html("table", { class: "checks" })];
  const checked = html("details", { class: "checked" }, tally, checks);
  const picture = svg("svg", { class: "picture", role: "img" });
  const staircase = svg("svg", { class: "staircase", role: "img", "aria-label": "α against yf" });
  const parts = { picture, staircase, table, rows };
  for (const node of [refusal, wait]) node.setAttribute("role", "alert");

  const tell = (text) => {
    wait.textContent = text;
    root.classList.toggle("waiting", Boolean(text));
  };
  const link = connect(model, root, tell, model.widget_manager ? "run this cell again" : "reload the page");
  const { send } = link;
  const walk = stepping(link, state);
  const [price, ...shapes] = Object.keys(SLIDERS).map((name) => slider(name, send));
  const bars = [
    [menu("scene", send), presets(send), tools(state), undoing(send), keeping(state, send), fullScreen(root)],
    [menu("margin", send), price, menu("kernel", send), ...shapes],
    [walk, menu("backend", send)],
  ];
  const [typed, outside] = [typedConstraint(send), showing(send)];
  const bar = (kind, controls) => html("div", { class: `bar ${kind}` }, controls.map((control) => control.node));
  root.append(
    html("div", { class: "sheet" },
      intro,
      bar("editing", bars[0]),
      bar("settings", bars[1]),
      headline,
      html("div", { class: "left" }, html("div", { class: "stage" }, picture, outside.node, refusal, wait), legend, caption),
      html("div", { class: "right" }, bar("solving", bars[2]), sentence, notes, rows, typed.node, figures, checked, staircase, letters),
      table));

  function highlight() {
    const { scene, view, drag, pointed } = state;
    const found = scene.points.findIndex((point) => point.key === pointed);
    const i = scene.points[found]?.row ?? found;
    for (const node of root.querySelectorAll(".lit")) node.classList.remove("lit");
    for (const node of root.querySelectorAll(`[data-point="${i}"]`)) node.classList.add("lit");
    for (const node of root.querySelectorAll(".point.lit")) [...node.parentNode.querySelectorAll(".point")].at(-1).after(node);
    if (drag?.at && view === SVM) picture.querySelector(".lit")?.setAttribute("transform", shift(drag.at));
    picture.style.cursor = i < 0 ? "crosshair" : state.tool === 0 ? "pointer" : drag ? "grabbing" : "grab";
    if (i < 0) replace(caption, html("span", { class: "hint" }, matchMedia("(pointer: coarse)").matches ? view.touchHint : view.hint));
    else replace(caption, html("div", {}, minus(scene.captions[i])), scene.rows && html("div", {}, minus(scene.rows[i])));
  }

  function draw() {
    const scene = model.get("_scene");
    const view = { SVM, QP }[scene.menus.scene.value];
    const focused = root.contains(document.activeElement) && document.activeElement;
    if (view !== state.view) for (const node of Object.values(parts)) replace(node);
    Object.assign(state, { scene, view });
    link.received(scene);
    // While newer events are under way, the controls are ahead of this scene.
    for (const control of link.idle() ? [...bars.flat(), typed, outside] : [walk, outside]) control.update(scene);
    picture.setAttribute("aria-label", view.name);
    view.draw(parts, scene, send);
    headline.className = `headline ${scene.verdict.tone}`;
    headline.textContent = scene.verdict.headline;
    refusal.textContent = scene.refusal;
    replace(legend, view.legend(scene).filter(Boolean).map(([shape, label]) => html("span", {}, icon(shape), label)));
    replace(intro, introduction(scene.introduction));
    replace(letters, scene.introduction.letters.map((line) => html("div", {}, line)));
    sentence.textContent = minus(scene.verdict.sentence);
    replace(figures, scene.figures.map(([name, value]) => html("div", {}, html("span", {}, name), html("b", {}, minus(value)))));
    replace(checks, checkList(scene.checks));
    tally.textContent = `Checks: ${scene.checks.filter(({ passed }) => passed).length} of ${scene.checks.length} pass`;
    checked.hidden = !scene.checks.length;
    replace(notes, scene.notes.map((note) => html("div", {}, minus(note))));
    // A control that is disabled, hidden or removed drops the focus, and Ctrl+Z would go elsewhere.
    if (focused && (focused.disabled || !focused.isConnected || focused.closest("[hidden]"))) root.focus({ preventScroll: true });
    highlight();
  }

  guard(root, send);
  listen(parts, state, send, highlight);
  const unwatch = watchKernel(model, () => {
    walk.stop();
    link.lost();
  });
  reviveMessages(model);
  model.on("change:_scene", draw);
  draw();
  el.append(root);
  return () => {
    walk.stop();
    unwatch();
    model.off("change:_scene", draw);
  };
}

export default { render };
