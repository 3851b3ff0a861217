// What both scenes draw with: axes, and labels that keep out of the way.

import { minus, svg } from "./dom.js";

const DIGIT = 17.5; // the width of a tick's digit in a wide typeface, in the drawing's units

export const icon = (...shapes) => svg("svg", { class: "icon", viewBox: "-22 -22 44 44" }, shapes);
export const star = () => svg("path", { class: "star", d: "M0-26 7-9 25-8 11 4 15 21 0 11-15 21-11 4-25-8-7-9Z" });
export const stroke = (kind) => svg("path", { class: kind, d: "M-22 0H22" });
export const paths = (named) => Object.entries(named).map(([kind, d]) => svg("path", { class: kind, d }));

// Sets up a plot of the given size, with room for its ticks and the names of its axes.
export function axes(node, [width, height], ticks, names, digits = 2) {
  const left = 62 + DIGIT * Math.max(digits, ...ticks[1].map(([, label]) => label.length));
  node.setAttribute("viewBox", `${-left} -10 ${width + left + 10} ${height + 96}`);
  const text = (label, x, y, anchor, more = {}) => svg("text", { x, y, "text-anchor": anchor, ...more }, label);
  // A long name is set smaller, and never cut.
  const name = (label, room) => ({ class: "name", style: `font-size: ${Math.min(30, room / (0.7 * label.length))}px` });
  let free = -left;
  const across = ticks[0].filter(([x, label]) => {
    const half = (DIGIT * label.length) / 2;
    const fits = x - half >= free && x + half <= width + 10;
    if (fits) free = x + half + DIGIT;
    return fits;
  });
  return [
    ...across.flatMap(([x, label]) => [svg("path", { class: "grid", d: `M${x} 0V${height}` }), text(minus(label), x, height + 32, "middle")]),
    ...ticks[1].flatMap(([y, label]) => [svg("path", { class: "grid", d: `M0 ${y}H${width}` }), text(minus(label), -10, y + 9, "end")]),
    svg("rect", { class: "frame", width, height }),
    text(names[0], width / 2, height + 74, "middle", name(names[0], width)),
    text(names[1], -height / 2, 32 - left, "middle", { ...name(names[1], height), transform: "rotate(-90)" }),
  ];
}

// Each label goes to that side of its place which is clearest of the obstacles and the other labels.
export function labels(wanted, obstacles, [width, height], gap) {
  const taken = obstacles.map(([x, y, r]) => [x, y, r, r]);
  return wanted.map(([[x, y], label, kind = ""]) => {
    const [a, b] = [11 * label.length, 17];
    const clearance = ([u, v]) =>
      Math.min(12, u - a, v - b, width - u - a, height - v - b,
        ...taken.map(([s, t, c, d]) => Math.max(Math.abs(u - s) - a - c, Math.abs(v - t) - b - d)));
    const sides = [[1, -1], [-1, -1], [1, 1], [-1, 1], [1, 0], [-1, 0], [0, -1], [0, 1]];
    const places = [gap, gap + 22].flatMap((far) => sides.map(([i, j]) => [x + i * (far + a), y + j * (far + b)]));
    // A place further out must be clearly better, or the label would seem to name something else.
    const scores = places.map((place, k) => Math.min(clearance(place), k < 8 ? 12 : 0) - (k < 8 ? 0 : 6));
    const [u, v] = places[scores.indexOf(Math.max(...scores))];
    taken.push([u, v, a, b]);
    return svg("text", { class: `number ${kind}`, x: u, y: v + 11, "text-anchor": "middle" }, label);
  });
}
