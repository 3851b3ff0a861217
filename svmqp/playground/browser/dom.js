// Building nodes. Every string goes in as text or as an attribute, never as markup.

export function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const replace = (node, ...children) => node.replaceChildren(...children.flat().filter(Boolean));
export const unique = () => Math.random().toString(36).slice(2);
// "undo" or "redo" for the keys that mean it.
export function historyKey({ ctrlKey, metaKey, shiftKey, key }) {
  if (!(ctrlKey || metaKey)) return null;
  return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
}
export const shift = ([x, y]) => `translate(${x} ${y})`;
export const minus = (figures) => figures.replace(/(?<![\d\p{L}])-(?=\d)|(?<=\de)-(?=\d)/gu, "−");
