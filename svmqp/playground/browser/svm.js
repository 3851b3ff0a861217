// The first scene: points with their classifier, the staircase, and G.

import { html, minus, replace, shift, svg } from "./dom.js";
import { axes, labels, paths, star, stroke } from "./plane.js";

export function marker(sign, r) {
  const shape = sign > 0 ? ["circle", { r }] : ["path", { d: `M0 ${-1.35 * r}L${1.2 * r} ${0.75 * r}H${-1.2 * r}Z` }];
  return svg(shape[0], { ...shape[1], class: `marker ${sign > 0 ? "positive" : "negative"}` });
}

const ring = (role, r) => svg("circle", { class: `ring ${role}`, r });

// What comes last in an SVG lies on top.
const markedLast = (nodes, marked) => [...nodes.filter((_, i) => !marked.includes(i)), ...marked.map((i) => nodes[i])];

export function drawPoints(node, scene) {
  const r = scene.radius;
  const names = [scene.axes[0] + (scene.stretched ? "  (the axes differ in scale)" : ""), scene.axes[1]];
  const point = ({ at, sign, role, weight }, i) =>
    svg("g", { class: "point", "data-point": i, transform: shift(at) },
      svg("circle", { class: scene.marked.includes(i) ? "halo marked" : "halo", r: 2.5 * r }),
      role && ring(role, r * (1.45 + 0.55 * Math.sqrt(weight))),
      marker(sign, r));
  const obstacles = scene.points.map(({ at }) => [...at, 1.5 * r]);
  if (scene.shared) obstacles.push([...scene.shared, 32]);
  node.style.setProperty("--fine", r / 12);
  replace(node,
    axes(node, scene.size, scene.ticks, names),
    paths(scene.paths),
    markedLast(scene.points.map(point), scene.marked),
    labels(scene.numbers, obstacles, scene.size, 20),
    scene.shared && svg("g", { transform: shift(scene.shared) }, star()));
}

function drawStaircase(node, { staircase, points, marked }) {
  if (!staircase) return replace(node);
  const point = (at, i) =>
    svg("g", { class: "point", "data-point": i, transform: shift(at) },
      svg("circle", { class: marked.includes(i) ? "halo marked" : "halo", r: 21 }),
      svg("g", { class: staircase.offenders.includes(i) ? "offender" : "" }, marker(points[i].sign, 9)));
  replace(node,
    axes(node, staircase.size, staircase.ticks, [staircase.offenders.length ? "yf  (hollow: violates KKT)" : "yf", "α"], 5),
    svg("path", { class: "stairs", d: staircase.path }),
    markedLast(staircase.places.map(point), marked));
}

function matrix({ matrix: G, points }) {
  if (!G) return [];
  const row = (cells, i) =>
    html("tr", { "data-point": i % points.length }, html("th", {}, G.names[i]),
      cells.map((cell) => html("td", { class: cell === "0" ? "zero" : "" }, minus(cell))));
  return html("table", {}, html("tr", {}, [G.title, ...G.columns].map((name) => html("th", {}, name))), G.cells.map(row));
}

export const SVM = {
  name: "The points and their classifier",
  stepping: ["Step through SMO", "Leave SMO"],
  hint: "Click to add a point, Shift-click for the other class. Drag to move, right-click to remove.",
  touchHint: "Tap to add a point of the chosen class. Drag to move. Erase, then tap, to remove.",
  draw({ picture, staircase, table }, scene) {
    drawPoints(picture, scene);
    drawStaircase(staircase, scene);
    replace(table, matrix(scene));
  },
  legend(scene) {
    const has = (role) => scene.points.some((point) => point.role === role);
    return [
      [marker(1, 17), scene.classes[1]],
      [marker(-1, 17), scene.classes[0]],
      scene.paths.boundary && [stroke("boundary"), "f = 0"],
      (scene.paths["margin positive"] || scene.paths["margin negative"]) && [stroke("margin"), "f = ±1"],
      has("free") && [ring("free", 17), "support vector"],
      has("bound") && [ring("bound", 17), "α = C"],
      scene.shared && [star(), "in both hulls"],
      scene.marked.length && [svg("circle", { class: "halo marked", r: 20 }), scene.step ? "the pair" : "in the weighted means"],
    ];
  },
};
