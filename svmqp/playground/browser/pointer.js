// The mouse, a pen or a finger in the picture, and the keys.

import { fill, historyKey, unique } from "./dom.js";

// How near a point the pointer must be: in the drawing's units, and for a finger in pixels.
const REACH = 24;
const FINGER = 20;
const TAP = 10; // a finger that moves further than this many pixels is swiping

function placeOf(event, node) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(node.getScreenCTM().inverse());
  return [x, y];
}

const reachOf = (event, node) => Math.max(REACH, event.pointerType === "touch" ? FINGER / node.getScreenCTM().a : 0);

// The distance to a segment. A point is a segment with both ends in one place.
function distance([x, y], [a, b], [c, d] = [a, b]) {
  const share = Math.min(Math.max(((x - a) * (c - a) + (y - b) * (d - b)) / ((c - a) ** 2 + (d - b) ** 2 || 1), 0), 1);
  return Math.hypot(a + share * (c - a) - x, b + share * (d - b) - y);
}

function nearest(segments, event, node) {
  const at = placeOf(event, node);
  const distances = segments.map((ends) => distance(at, ...ends));
  const least = Math.min(...distances);
  return least <= reachOf(event, node) ? distances.lastIndexOf(least) : -1;
}

export function listen({ picture, staircase, table, rows }, state, send, highlight) {
  const keyOf = (i) => state.scene.points.find((point, j) => (point.row ?? j) === Number(i))?.key;
  const keyAt = (event) => {
    const { points, walls = [] } = state.scene;
    const found = points[nearest(points.map(({ at }) => [at]), event, picture)];
    return (found ?? walls[nearest(walls.map(({ ends }) => ends), event, picture)])?.key;
  };
  const pointAt = (key) => {
    if (!state.drag) state.pointed = key;
    highlight();
  };
  // Adds or removes a point, and gives the key of the one that may now be dragged.
  const press = (event, gesture) => {
    const [key, at] = [keyAt(event), placeOf(event, picture)];
    if (event.button === 2 || state.tool === 0) return void (key && send({ type: "remove", key }));
    if (key || at.some((value, axis) => value < 0 || value > state.scene.size[axis])) return key;
    send({ type: "add", key: gesture, at, sign: event.shiftKey ? -state.tool : state.tool, gesture });
    return gesture;
  };
  // A finger that comes down beside the points may be starting a swipe or a pinch. Only a tap acts.
  let tap = null;
  const release = (event) => {
    const isTap = tap && event.type === "pointerup" && distance([event.clientX, event.clientY], tap) < TAP;
    if (isTap) pointAt(press(event, unique()));
    if (event.isPrimary) state.drag = null;
    tap = null;
    highlight();
  };
  // A finger on a point drags it. Anywhere else, it scrolls or zooms the page as usual.
  picture.addEventListener("touchstart", (event) => state.drag && event.preventDefault(), { passive: false });
  fill(picture, {
    pointerdown(event) {
      // No mouse event follows now, so a notebook cannot take Shift-click for a selection of cells.
      event.preventDefault();
      picture.closest("[tabindex]").focus({ preventScroll: true });
      tap = null;
      if (!event.isPrimary || event.button === 1) return;
      if (event.pointerType === "touch" && (state.tool === 0 || !keyAt(event))) return void (tap = [event.clientX, event.clientY]);
      const gesture = unique();
      const key = press(event, gesture);
      if (!key) return;
      pointAt(key);
      state.drag = { key, gesture, from: placeOf(event, picture), at: null };
      picture.setPointerCapture(event.pointerId);
    },
    pointermove(event) {
      const { drag, scene } = state;
      if (!event.isPrimary) return;
      if (tap && distance([event.clientX, event.clientY], tap) >= TAP) tap = null;
      if (!drag) return pointAt(keyAt(event));
      const at = placeOf(event, picture);
      // A hand that trembles during a click must not move the point.
      if (!drag.at && distance(at, drag.from) < reachOf(event, picture) / 5) return;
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
  });
  const onStairs = (event) => pointAt(keyOf(nearest(state.scene.staircase?.places.map((at) => [at]) ?? [], event, staircase)));
  const onRow = (event) => pointAt(keyOf(event.target.closest("tr")?.dataset.point));
  fill(staircase, { pointermove: onStairs, pointerdown: onStairs });
  for (const node of [table, rows]) fill(node, { pointermove: onRow, pointerdown: onRow });
  // A finger leaves as soon as it lifts, and what it pointed at should stay lit.
  for (const node of [picture, staircase, table, rows]) fill(node, { pointerleave: (event) => event.pointerType !== "touch" && pointAt() });
}

export function guard(root, send) {
  let firstClicked = null;
  // A click can bring another button under the pointer, which the second half of a double click must not press.
  root.addEventListener("click", (event) => {
    const clicked = event.target.closest("button");
    if (event.detail < 2) firstClicked = clicked;
    else if (clicked !== firstClicked) event.stopPropagation();
  }, { capture: true });
  fill(root, {
    mousedown: (event) => event.shiftKey && event.stopPropagation(),
    keydown(event) {
      const command = event.ctrlKey || event.metaKey;
      const undo = historyKey(event);
      // JupyterLab would take an arrow or a letter for a command on the cell. It keeps Ctrl+S and Shift+Enter.
      if (undo || !(command || (event.shiftKey && event.key === "Enter"))) event.stopPropagation();
      if (!undo || (event.target.matches(".free") && event.target.value)) return;
      event.preventDefault();
      send({ type: undo });
    },
  });
}
