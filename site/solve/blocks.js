// Python's blocks as nodes: sentences, formulas, tables and the picture. No mathematics is here.

import { html, minus, replace, shift, svg } from "../playground/widget/browser/dom.js";
import { axes, icon, paths, star, stroke } from "../playground/widget/browser/plane.js";
import { SVM, drawPoints } from "../playground/widget/browser/svm.js";

// Without its other packages, MathJax cannot make a link or load anything.
window.MathJax = { tex: { packages: ["base", "ams"] }, options: { enableMenu: false }, svg: { fontCache: "none" }, startup: { typeset: false } };
const mathJax = new Promise((load) => document.head.append(html("script", { src: "tex-svg.js", load })))
  .then(() => MathJax.startup.promise)
  .then(() => MathJax.startup.document.updateDocument()); // which adds its style sheet

function formula(latex, display) {
  const node = html(display ? "div" : "span", { class: display ? "wide formula" : "formula" });
  mathJax.then(() => node.append(MathJax.tex2svg(latex, { display })));
  return node;
}

// Words and formulas take turns. A comma or a full stop stays on the line of its formula.
function sentence(parts) {
  const stop = (i) => (i ? parts[i].match(/^[.,:;)]*/)[0] : "");
  return html("p", {}, parts.map((part, i) =>
    i % 2 ? html("span", { class: "whole" }, formula(part, false), stop(i + 1)) : part.slice(stop(i).length)));
}

function table({ title, columns, rows }) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, minus(cell))));
  return html("div", { class: "wide table" },
    html("table", {}, title && html("caption", {}, title), html("thead", {}, row("th", columns)), html("tbody", {}, rows.map((cells) => row("td", cells)))));
}

const SYMBOLS = {
  feasible: () => svg("rect", { class: "feasible", x: -20, y: -20, width: 40, height: 40 }),
  forbidden: () => svg("rect", { class: "forbidden", x: -20, y: -10, width: 40, height: 20 }),
  optimum: star,
  point: () => svg("circle", { class: "iterate", r: 13 }),
};

function drawGraph(node, scene) {
  const marks = scene.marks.map(({ at, kind }) => svg("g", { transform: shift(at) }, SYMBOLS[kind]()));
  replace(node,
    axes(node, scene.size, scene.ticks, scene.axes),
    svg("svg", { width: scene.size[0], height: scene.size[1] }, paths(scene.paths)), // which clips them
    marks,
    scene.numbers.map(([[x, y], label]) => svg("text", { class: "number", x, y: y + 10, "text-anchor": "middle" }, label)));
  return scene.legend.map(([kind, words]) => [SYMBOLS[kind]?.() ?? stroke(kind), words]);
}

function picture(scene) {
  const node = svg("svg", { class: "picture", role: "img", "aria-label": scene.description });
  if (scene.classes) drawPoints(node, scene);
  const legend = scene.classes ? SVM.legend(scene).filter(Boolean) : drawGraph(node, scene);
  return html("figure", { class: "svmqp-playground" }, node,
    html("figcaption", { class: "legend" }, legend.map(([shape, words]) => html("span", {}, icon(shape), words))));
}

const TICKS = { right: "✓", wrong: "✗", follows: "→", unchecked: "?" };

const BLOCKS = {
  verdict: ({ tone, words }) => html("h2", { class: `verdict ${tone}` }, minus(words)),
  caption: (words) => html("p", { class: "caption" }, words),
  text: (words) => html("p", {}, minus(words)),
  sentence,
  formula: (latex) => formula(latex, true),
  table,
  image: ({ src, alt }) => html("img", { src, alt }),
  picture,
  mistake: ({ words, line }) =>
    html("div", { class: "mistake" }, words, line && html("pre", {}, line[0], html("mark", {}, line[1]), line[2])),
  line: ({ verdict, words, text, reading, hint }) =>
    html("div", { class: `line ${verdict}` },
      html("span", { class: "tick", "aria-hidden": true }, TICKS[verdict]),
      html("div", {}, html("code", {}, text), reading && html("p", { class: "caption" }, `Read as: ${reading}`), html("p", {}, html("b", {}, words), hint && ` ${hint}`))),
};

// Each block is a pair: its kind, and its content.
export const nodesOf = (blocks) => blocks.map(([kind, content]) => BLOCKS[kind](content));
export const show = (node, blocks) => replace(node, nodesOf(blocks));
