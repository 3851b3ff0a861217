// Draws the scene that Python computed, and reports what the user does. No mathematics is here.
// Every string goes in as text or as an attribute, never as markup.

const SYMBOLS = { C: "C", gamma: "γ", degree: "degree", coef0: "r" };
const MENUS = { margin: "Margin", kernel: "Kernel", backend: "Back-end" };
const HINT = "Click to add a point, Shift-click for the other class. Drag to move, right-click to remove.";
const REACH = 24; // how near a point the pointer must be, in the drawing's units
const PATIENCE_MS = 400; // after this long without an answer, the picture is marked as out of date
const LOST_MS = 60000; // after this long, an answer counts as lost, and no longer holds events back
const PLAY_MS = 350;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const replace = (node, ...children) => node.replaceChildren(...children.flat().filter(Boolean));
const unique = () => Math.random().toString(36).slice(2);
const side = (sign) => (sign > 0 ? "positive" : "negative");
const shift = ([x, y]) => `translate(${x} ${y})`;
const minus = (figures) => figures.replace(/-(?=\d)/g, "−");

// ---- Talking to Python ----

// One message is under way at a time. While it is, a newer position of the same drag or slider
// replaces the older one, so that Python never works through a backlog.
function connect(model, root) {
  let queue = [];
  let ticket = null;
  let sentAt = 0;
  let timer;

  function flush() {
    if (!queue.length || (ticket && performance.now() - sentAt < LOST_MS)) return;
    const events = queue;
    [queue, ticket, sentAt] = [[], unique(), performance.now()];
    clearTimeout(timer);
    timer = setTimeout(() => root.classList.add("waiting"), PATIENCE_MS);
    root.setAttribute("aria-busy", true);
    model.send({ ticket, events });
  }

  return {
    idle: () => !ticket,
    send(event) {
      const last = queue.at(-1);
      if (event.gesture && last?.gesture === event.gesture && last.type === event.type) queue.pop();
      queue.push(event);
      flush();
    },
    received(scene) {
      if (scene.ticket !== ticket) return; // the answer to another view of this widget
      ticket = null;
      clearTimeout(timer);
      root.classList.remove("waiting");
      root.setAttribute("aria-busy", false);
      flush();
    },
  };
}

// ---- Drawing ----

function marker(sign, r) {
  const shape = sign > 0 ? ["circle", { r }] : ["path", { d: `M0 ${-1.35 * r}L${1.2 * r} ${0.75 * r}H${-1.2 * r}Z` }];
  return svg(shape[0], { ...shape[1], class: `marker ${side(sign)}` });
}

const ring = (role, r) => svg("circle", { class: `ring ${role}`, r });
const star = () => svg("path", { class: "star", d: "M0-26 7-9 25-8 11 4 15 21 0 11-15 21-11 4-25-8-7-9Z" });
const icon = (...shapes) => svg("svg", { class: "icon", viewBox: "-22 -22 44 44" }, shapes);

// What comes last in an SVG lies on top.
const markedLast = (nodes, marked) => [...nodes.filter((_, i) => !marked.includes(i)), ...marked.map((i) => nodes[i])];

// Sets up a plot of the given size, with room for its ticks and the names of its axes.
function axes(node, [width, height], ticks, names, digits = 2) {
  const left = 52 + 15 * Math.max(digits, ...ticks[1].map(([, label]) => label.length));
  node.setAttribute("viewBox", `${-left} -6 ${width + left + 8} ${height + 84}`);
  const text = (label, x, y, anchor, more = {}) => svg("text", { x, y, "text-anchor": anchor, ...more }, label);
  return [
    ...ticks[0].flatMap(([x, label]) => [svg("path", { class: "grid", d: `M${x} 0V${height}` }), text(minus(label), x, height + 30, "middle")]),
    ...ticks[1].flatMap(([y, label]) => [svg("path", { class: "grid", d: `M0 ${y}H${width}` }), text(minus(label), -10, y + 9, "end")]),
    svg("rect", { class: "frame", width, height }),
    text(names[0], width / 2, height + 67, "middle", { class: "name" }),
    text(names[1], -height / 2, 26 - left, "middle", { class: "name", transform: "rotate(-90)" }),
  ];
}

function drawPicture(node, scene) {
  const r = scene.points.length > 150 ? 8 : 12;
  const names = [scene.axes[0] + (scene.stretched ? "  (the axes differ in scale)" : ""), scene.axes[1]];
  const point = ({ at, sign, role, weight }, i) =>
    svg("g", { class: "point", "data-point": i, transform: shift(at) },
      svg("circle", { class: scene.marked.includes(i) ? "halo marked" : "halo", r: r + 21 }),
      role && ring(role, r + 5 + 7 * Math.sqrt(weight)),
      marker(sign, r));
  replace(node,
    axes(node, scene.size, scene.ticks, names),
    Object.entries(scene.paths).map(([kind, d]) => svg("path", { class: kind, d })),
    markedLast(scene.points.map(point), scene.marked),
    scene.shared && svg("g", { transform: shift(scene.shared) }, star()),
    scene.numbers.map(([[x, y], label]) => svg("text", { class: "number", x: x + 26, y: y - 26 }, label)));
}

function drawStaircase(node, { staircase, points, marked }) {
  node.style.display = staircase ? "" : "none";
  if (!staircase) return replace(node);
  const point = (at, i) =>
    svg("g", { class: "point", "data-point": i, transform: shift(at) },
      svg("circle", { class: marked.includes(i) ? "halo marked" : "halo", r: 21 }),
      svg("g", { class: staircase.offenders.includes(i) ? "offender" : "" }, marker(points[i].sign, 9)));
  replace(node,
    axes(node, staircase.size, staircase.ticks, [staircase.offenders.length ? "yf  (hollow points break a condition)" : "yf", "α"], 5),
    svg("path", { class: "stairs", d: staircase.path }),
    markedLast(staircase.places.map(point), marked));
}

function legend({ paths, points, shared, marked, step }) {
  const has = (role) => points.some((point) => point.role === role);
  const line = (kind) => svg("path", { class: kind, d: "M-22 0H22" });
  const entries = [
    paths.boundary && [line("boundary"), "f = 0"],
    (paths["margin positive"] || paths["margin negative"]) && [line("margin"), "f = ±1"],
    has("free") && [ring("free", 17), "support vector"],
    has("bound") && [ring("bound", 17), "α = C"],
    shared && [star(), "in both hulls"],
    marked.length && [svg("circle", { class: "halo marked", r: 20 }), step ? "the pair" : "in the weighted means"],
  ];
  return entries.filter(Boolean).map(([shape, label]) => html("span", {}, icon(shape), label));
}

function readout({ verdict, figures, checks }) {
  const cell = (text, kind = "") => html("td", { class: kind }, text);
  const check = ({ name, formula, residual, passed }) =>
    html("tr", { class: passed ? "passed" : "failed" },
      cell(passed ? "✓" : "✗", "tick"), cell(name), cell(formula, "formula"), cell(minus(residual), "residual"));
  return [
    html("div", { class: `headline ${verdict.tone}` }, verdict.headline),
    html("div", { class: figures.length ? "sentence" : "sentence alone" }, minus(verdict.sentence)),
    figures.length && html("div", { class: "figures" },
      figures.map(([name, value]) => html("div", {}, html("span", {}, name), html("b", {}, minus(value))))),
    checks.length && html("table", { class: "checks", title: "Each figure is a relative residual" }, checks.map(check)),
  ];
}

function matrix({ matrix: G, points }) {
  if (!G) return [];
  const row = (cells, i) =>
    html("tr", { "data-point": i % points.length }, html("th", {}, G.names[i]),
      cells.map((cell) => html("td", { class: cell === "0" ? "zero" : "" }, minus(cell))));
  return html("table", {}, html("tr", {}, [G.title, ...G.columns].map((name) => html("th", {}, name))), G.cells.map(row));
}

// ---- Controls. Each is built once, so that it keeps its focus while scenes come and go. ----

const button = (label, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, label);

function setOptions(select, options) {
  if (JSON.stringify([...select.options].map((option) => option.value)) === JSON.stringify(options)) return;
  replace(select, options.map((value) => html("option", { value }, value)));
}

function menu(name, send) {
  const select = html("select", { "aria-label": MENUS[name], change: () => send({ type: "set", name, value: select.value }) });
  return {
    node: html("label", {}, MENUS[name], select),
    update({ menus }) {
      setOptions(select, menus[name].options);
      select.value = menus[name].value;
    },
  };
}

function slider(name, send) {
  let log = false;
  let gesture = unique();
  let typing = false;
  const range = html("input", {
    type: "range",
    "aria-label": SYMBOLS[name],
    input() {
      const value = log ? Number((10 ** range.valueAsNumber).toPrecision(2)) : range.valueAsNumber;
      box.value = value;
      send({ type: "set", name, value, gesture });
    },
    change: () => (gesture = unique()),
  });
  const commit = () => {
    if (typing) send({ type: "set", name, value: box.value });
    typing = false;
  };
  const box = html("input", {
    type: "text",
    "aria-label": `Value of ${SYMBOLS[name]}`,
    input: () => (typing = true),
    keydown: (event) => event.key === "Enter" && commit(),
    blur: commit,
  });
  const node = html("label", { class: `slider ${name}` }, SYMBOLS[name], range, box);
  return {
    node,
    update({ sliders: { [name]: setting } }) {
      node.hidden = !setting;
      if (!setting) return;
      log = setting.log;
      Object.assign(range, { min: setting.low, max: setting.high, step: setting.step });
      range.value = log ? Math.log10(setting.value) : setting.value;
      const value = Number(setting.value.toPrecision(6));
      if (!typing) box.value = value >= 1e5 || (value > 0 && value < 1e-3) ? value.toExponential() : value;
    },
  };
}

function presets(send) {
  const select = html("select", {
    "aria-label": "Preset",
    change() {
      send({ type: "preset", name: select.value });
      select.selectedIndex = 0; // so that the same preset can be loaded again
    },
  });
  return { node: select, update: (scene) => setOptions(select, ["Preset…", ...scene.presets]) };
}

// What a click in the picture does: add a point of the sign +1 or −1, or for 0, remove one.
function tools(state) {
  const choose = (sign) => {
    state.tool = sign;
    buttons.forEach((node, i) => node.setAttribute("aria-pressed", [1, -1, 0][i] === sign));
  };
  const names = [html("span"), html("span")];
  const buttons = [
    button([icon(marker(1, 17)), names[1]], () => choose(1), { "aria-label": "Add positive points" }),
    button([icon(marker(-1, 17)), names[0]], () => choose(-1), { "aria-label": "Add negative points" }),
    button("Erase", () => choose(0)),
  ];
  choose(1);
  return {
    node: html("span", { class: "group tools" }, buttons),
    update: ({ classes }) => names.forEach((name, i) => (name.textContent = name.title = classes[i])),
  };
}

function undoing(send) {
  const [undo, redo] = ["Undo", "Redo"].map((label) => button(label, () => send({ type: label.toLowerCase() })));
  return {
    node: html("span", { class: "group" }, undo, redo),
    update: ({ can }) => ([undo.disabled, redo.disabled] = [!can.undo, !can.redo]),
  };
}

// Who solves: a back-end, or in its place SMO, one pair at a time.
function solving(link) {
  let timer = null;
  const step = (by) => link.send({ type: "step", by });
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(() => link.idle() && step(1), PLAY_MS) : null;
    play.textContent = playing ? "Pause" : "Play";
  };
  const start = button("Step through SMO", () => step(0));
  const backend = menu("backend", link.send);
  const [back, next, leap] = [["Back", -1], ["Next", 1], ["+10", 10]].map(([label, by]) => button(label, () => step(by)));
  const play = button("Play", () => setPlaying(!timer), { class: "play" });
  const leave = button("Leave SMO", () => (setPlaying(false), link.send({ type: "solve" })));
  return {
    node: html("span", { class: "group last" }, backend.node, start, back, next, leap, play, leave),
    stop: () => setPlaying(false),
    update(scene) {
      const now = scene.step;
      if (link.idle()) backend.update(scene);
      for (const node of [back, next, leap, play, leave]) node.hidden = !now;
      start.hidden = backend.node.hidden = Boolean(now);
      back.disabled = !now?.number;
      next.disabled = leap.disabled = play.disabled = Boolean(now?.last);
      if (!now || now.last) setPlaying(false);
    },
  };
}

// ---- The pointer ----

function placeOf(event, node) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(node.getScreenCTM().inverse());
  return [x, y];
}

function nearest(places, [x, y]) {
  const distances = places.map(([u, v]) => Math.hypot(u - x, v - y));
  const least = Math.min(...distances);
  return least <= REACH ? distances.lastIndexOf(least) : -1;
}

function listen({ picture, staircase, table }, state, send, highlight) {
  const keyOf = (i) => state.scene.points[i]?.key;
  const keyAt = (at) => keyOf(nearest(state.scene.points.map((point) => point.at), at));
  const pointAt = (key) => {
    if (!state.drag) state.pointed = key;
    highlight();
  };
  const release = () => {
    state.drag = null;
    highlight();
  };
  fill(picture, {
    pointerdown(event) {
      const at = placeOf(event, picture);
      const gesture = unique();
      let key = keyAt(at);
      if (event.button === 2 || state.tool === 0) return key && send({ type: "remove", key });
      if (event.button !== 0) return;
      if (!key) {
        if (at.some((value, axis) => value < 0 || value > state.scene.size[axis])) return;
        key = gesture;
        send({ type: "add", key, at, sign: event.shiftKey ? -state.tool : state.tool, gesture });
      }
      pointAt(key);
      state.drag = { key, gesture, from: at, at: null };
      picture.setPointerCapture(event.pointerId);
    },
    pointermove(event) {
      const at = placeOf(event, picture);
      const { drag, scene } = state;
      if (!drag) return pointAt(keyAt(at));
      // A hand that trembles during a click must not move the point.
      if (!drag.at && Math.hypot(at[0] - drag.from[0], at[1] - drag.from[1]) < 5) return;
      drag.at = at.map((value, axis) => Math.min(Math.max(value, 0), scene.size[axis]));
      send({ type: "move", key: drag.key, at: drag.at, gesture: drag.gesture });
      highlight();
    },
    pointerup: release,
    pointercancel: release,
    contextmenu(event) {
      event.preventDefault();
      event.stopPropagation();
    },
  }, []);
  staircase.addEventListener("pointermove", (event) =>
    pointAt(keyOf(nearest(state.scene.staircase.places, placeOf(event, staircase)))));
  table.addEventListener("pointermove", (event) => pointAt(keyOf(event.target.closest("tr")?.dataset.point)));
  for (const node of [picture, staircase, table]) node.addEventListener("pointerleave", () => pointAt(undefined));
}

// ---- The widget ----

function render({ model, el }) {
  const state = { scene: model.get("_scene"), tool: 1, drag: null, pointed: undefined };
  const root = html("div", { class: "svmqp-playground", tabindex: -1, "aria-busy": false });
  const link = connect(model, root);
  const { send } = link;

  const smo = solving(link);
  const fullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());
  const screen = { node: button("Full screen", fullScreen), update: () => (screen.node.hidden = !document.fullscreenEnabled) };
  const bars = [
    [presets(send), tools(state), undoing(send), smo, screen],
    [menu("margin", send), slider("C", send), menu("kernel", send), ...["gamma", "degree", "coef0"].map((name) => slider(name, send))],
  ];
  const picture = svg("svg", { class: "picture", role: "img", "aria-label": "The points and their classifier" });
  const staircase = svg("svg", { class: "staircase", role: "img", "aria-label": "α against yf" });
  const [key, words, caption, notes, table] = ["legend", "readout", "caption", "notes", "matrix"].map((kind) => html("div", { class: kind }));
  const bar = (controls) => html("div", { class: "bar" }, controls.map((control) => control.node));
  const keydown = (event) => {
    const command = event.ctrlKey || event.metaKey;
    const undo = command && event.key.toLowerCase() === "z";
    // JupyterLab would take an arrow or a letter for a command on the cell. It keeps Ctrl+S and Shift+Enter.
    if (undo || !(command || (event.shiftKey && event.key === "Enter"))) event.stopPropagation();
    if (!undo || event.target.type === "text") return;
    event.preventDefault();
    send({ type: event.shiftKey ? "redo" : "undo" });
  };
  root.addEventListener("keydown", keydown);
  root.append(
    html("div", { class: "sheet" },
      bars.map(bar),
      html("div", { class: "columns" },
        html("div", { class: "left" }, picture, key, html("div", { class: "wait" }, "Waiting for Python…")),
        html("div", { class: "right" }, words, staircase)),
      html("div", { class: "columns" }, caption, notes),
      table));

  function highlight() {
    const { scene, drag, pointed } = state;
    const i = scene.points.findIndex((point) => point.key === pointed);
    for (const node of root.querySelectorAll(".lit")) node.classList.remove("lit");
    for (const node of root.querySelectorAll(`[data-point="${i}"]`)) node.classList.add("lit");
    for (const node of root.querySelectorAll(".point.lit")) [...node.parentNode.querySelectorAll(".point")].at(-1).after(node);
    if (drag?.at) picture.querySelector(".lit")?.setAttribute("transform", shift(drag.at));
    picture.style.cursor = i < 0 ? "crosshair" : state.tool === 0 ? "pointer" : drag ? "grabbing" : "grab";
    if (i < 0) replace(caption, html("span", { class: "hint" }, HINT));
    else replace(caption, html("div", {}, minus(scene.captions[i])), scene.rows && html("div", {}, minus(scene.rows[i])));
  }

  function draw() {
    const scene = (state.scene = model.get("_scene"));
    link.received(scene);
    // While newer events are under way, the controls are ahead of this scene.
    for (const control of link.idle() ? bars.flat() : [smo]) control.update(scene);
    drawPicture(picture, scene);
    drawStaircase(staircase, scene);
    replace(key, legend(scene));
    replace(words, readout(scene));
    replace(notes, scene.refusal && html("div", { class: "refusal", role: "alert" }, scene.refusal),
      scene.notes.map((note) => html("div", {}, minus(note))));
    replace(table, matrix(scene));
    highlight();
  }

  listen({ picture, staircase, table }, state, send, highlight);
  model.on("change:_scene", draw);
  draw();
  el.append(root);
  return () => {
    smo.stop();
    model.off("change:_scene", draw);
  };
}

export default { render };
