// The second scene: a QP in two variables, with its constraints, its path and its gradients.

import { html, minus, replace, shift, svg } from "./dom.js";
import { axes, labels, paths, star, stroke } from "./plane.js";

function arrow(kind, [x, y], [u, v]) {
  const length = Math.hypot(u - x, v - y);
  const head = Math.min(26, length);
  const turn = (180 / Math.PI) * Math.atan2(v - y, u - x);
  return svg("g", { class: `arrow ${kind}`, transform: `${shift([x, y])} rotate(${turn})` },
    svg("path", { d: `M0 0H${length - head}` }),
    svg("path", { class: "head", d: `M${length} 0l${-head} ${0.42 * head}v${-0.84 * head}Z` }));
}

const iterate = ({ verdict }) => (verdict.tone === "passed" ? star() : svg("circle", { class: "iterate", r: 13 }));

const HANDLES = {
  centre: () => svg("g", {}, svg("circle", { class: "handle", r: 15 }), svg("path", { class: "cross", d: "M-15 0H15M0-15V15" })),
  slide: () => svg("rect", { class: "handle", x: -11, y: -11, width: 22, height: 22 }),
  start: () => svg("path", { class: "handle", d: "M0-28 28 0 0 28-28 0Z" }),
  turn: () => svg("circle", { class: "handle", r: 10 }),
};

// A line as a row of small obstacles, for the labels to avoid.
function beads([[x, y], [u, v]]) {
  const count = Math.min(Math.ceil(Math.hypot(u - x, v - y) / 24), 60);
  return Array.from({ length: count }, (_, k) => [x + ((u - x) * k) / count, y + ((v - y) * k) / count, 4]);
}

function drawProgram(node, scene) {
  const line = ({ ends, role, row }) => svg("path", { class: `wall ${role}`, "data-point": row, d: `M${ends.flat().join(" ")}` });
  const handle = ({ at, kind, row }) =>
    svg("g", { class: "point", "data-point": row, transform: shift(at) }, svg("circle", { class: "halo", r: 24 }), HANDLES[kind]());
  const obstacles = [...scene.points.map(({ at }) => [...at, 16]), ...scene.lines.flatMap(beads)];
  if (scene.x) obstacles.push([...scene.x, 26]);
  const { trail, ...beneath } = scene.paths;
  node.style.removeProperty("--fine");
  replace(node,
    axes(node, scene.size, scene.ticks, scene.axes),
    // A nested svg clips what it holds to the frame.
    svg("svg", { width: scene.size[0], height: scene.size[1] },
      paths(beneath),
      scene.walls.map(line),
      trail && paths({ trail }),
      scene.arrows.map(({ kind, from, to }) => arrow(kind, from, to)),
    ),
    scene.points.map(handle),
    svg("svg", { width: scene.size[0], height: scene.size[1] }, scene.x && svg("g", { transform: shift(scene.x) }, iterate(scene))),
    labels(scene.numbers, obstacles, scene.size, 12));
}

function multipliers({ multipliers: rows }, send) {
  if (!rows.length) return [];
  const remove = (key, i) => html("button", { type: "button", "aria-label": `Remove constraint ${i + 1}`, click: () => send({ type: "remove", key }) }, "×");
  const row = ({ cells, role, key }, i) =>
    html("tr", { "data-point": i, class: role }, cells.map((cell) => html("td", {}, minus(cell))), html("td", {}, remove(key, i)));
  return html("table", {}, html("tr", {}, ["", "constraint", "slack", "λ", ""].map((name) => html("th", {}, name))), rows.map(row));
}

export const QP = {
  name: "The contours, the constraints and the gradients",
  stepping: ["Step through the method", "Leave the method"],
  hint: "Drag the centre or a line, or a round handle to turn it. Click to add a constraint, right-click to remove.",
  touchHint: "Drag the centre or a line, or a round handle to turn it. Tap to add a constraint.",
  draw({ picture, rows }, scene, send) {
    drawProgram(picture, scene);
    replace(rows, multipliers(scene, send));
  },
  legend(scene) {
    const has = (kind) => scene.arrows.some((other) => other.kind === kind);
    const sample = (kind) => arrow(kind, [-22, 0], [22, 0]);
    const walls = (role) => scene.walls.some((wall) => wall.role === role);
    return [
      [HANDLES.centre(), "centre"],
      scene.step && [svg("g", { transform: "scale(0.7)" }, HANDLES.start()), "start"],
      scene.step && [stroke("trail"), "the path so far"],
      scene.paths.feasible && [svg("rect", { class: "feasible", x: -20, y: -20, width: 40, height: 40 }), "feasible"],
      walls("active") && [stroke("wall active"), scene.step ? "working set" : "active"],
      walls("conflict") && [stroke("wall conflict"), "in conflict"],
      scene.x && [iterate(scene), "x"],
      has("gradient") && [sample("gradient"), "∇f"],
      has("push") && [sample("push"), "λᵢgᵢ"],
      has("pull") && [sample("pull"), "λᵢgᵢ with λᵢ < 0"],
    ];
  },
};
