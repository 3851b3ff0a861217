// The page's controls. Each request carries the problem's text to svmqp/web/solve.py.

import { html, replace } from "../playground/widget/browser/dom.js";
import { copy, followAddress } from "../python/address.js";
import { show } from "./blocks.js";
import menus from "./menus.js";
import { watchedPython } from "./status.js";
import { stepList } from "./steps.js";
import { keep, recall } from "./storage.js";

const TYPING_MS = 250;
const EARLIER = "Your earlier text";

const page = Object.fromEntries([...document.querySelectorAll("[id]")].map((node) => [node.id, node]));
const { problem, working } = page;
const kept = recall();
// `solved` is the text whose answer is shown, and `earlier` is the visitor's own, from before a menu replaced it.
const state = { view: "solve", solved: null, method: null, latex: "", earlier: kept?.earlier ?? null, isOwn: kept?.isOwn ?? false };
let [typingTimer, isReading] = [null, false];

const ask = watchedPython(page, () => {
  isReading = false;
  allowTyping(true);
  tell("The computation was stopped. Your text is kept.");
  problem.focus();
});
const setAddress = followAddress(page.share, openLink, save);
const steps = stepList(page.steps, (left) => (page.next.hidden = page.all.hidden = !left));
const hints = stepList(page.hints, (left) => (page.hint.hidden = !left && !hints.isEmpty()));

// The reply on the present text, or null if the text has changed meanwhile.
async function about(action, more = {}) {
  const text = problem.value;
  if (action !== "read" && page.reading.matches(".old")) read(); // first, because it is quick
  const reply = await ask({ do: action, problem: text, ...more });
  return text === problem.value ? reply : null;
}

function tell(words) {
  [page.notice.textContent, page.notice.hidden] = [words, !words];
}

// With the address that it was typed under, so that a reload is not taken for a new link.
function save() {
  const { view, earlier, isOwn } = state;
  keep({ problem: problem.value, working: working.value, link: location.hash, view, earlier, isOwn });
}

function fit(box) {
  box.rows = Math.min(Math.max(box.value.split("\n").length + 1, 5), 16);
}

function options(select, names, chosen) {
  replace(select, names.map((name) => html("option", {}, name)));
  if (names.includes(chosen)) select.value = chosen;
}

function listExamples() {
  options(page.examples, ["Examples…", ...(state.earlier ? [EARLIER] : []), ...Object.keys(menus.examples)]);
  page.examples.selectedIndex = 0;
}

// Only Solve shows the answer.
function enter(view = state.view) {
  state.view = view;
  const isFresh = state.solved === problem.value;
  page.solution.hidden = view !== "solve" || !isFresh;
  page.stale.hidden = view !== "solve" || isFresh;
  page.practice.hidden = view !== "practise";
  page.marking.hidden = view === "solve";
}

// On a phone the output lies below the input.
const reveal = (node) => node.getBoundingClientRect().top > 0.6 * innerHeight && node.scrollIntoView({ block: "start", behavior: "smooth" });
const widthInEm = () => page.output.clientWidth / 18 - 3;

async function read() {
  clearTimeout(typingTimer);
  if (isReading) return;
  isReading = true;
  const reply = await about("read");
  isReading = false;
  if (!reply) return read();
  show(page.reading, reply.blocks);
  page.reading.classList.remove("old");
  problem.setAttribute("aria-invalid", !reply.isRead);
  working.placeholder = reply.sample ?? "";
  page.share.disabled = !reply.link;
  setAddress(reply.link);
}

function changed() {
  fit(problem);
  tell("");
  page.reading.classList.add("old");
  for (const node of [page.marks, page.task]) replace(node);
  hints.set([], 0);
  enter();
  clearTimeout(typingTimer);
  typingTimer = setTimeout(read, TYPING_MS);
}

function setProblem(text, lines = "") {
  if (state.isOwn || working.value.trim()) state.earlier = { problem: problem.value, working: working.value };
  [problem.value, working.value, state.isOwn] = [text, lines, false];
  listExamples();
  changed();
  save();
}

async function solve() {
  tell("");
  enter("solve");
  save();
  page.stale.hidden = true;
  const reply = await about("solve");
  if (reply) showAnswer(reply);
  return Boolean(reply);
}

function showAnswer(reply) {
  state.solved = problem.value;
  show(page.answer, reply.blocks);
  options(page.method, reply.methods ?? [], state.method);
  page.choice.hidden = page.method.length < 2;
  page.worked.hidden = page.matrices.hidden = page.dual.hidden = true;
  enter();
  if (reply.methods) Promise.all([derive(), showForms()]);
}

async function showForms() {
  const reply = await about("forms", { width: widthInEm() });
  for (const part of reply ? ["matrices", "dual"] : []) {
    page[part].hidden = !reply[part]?.length;
    show(page[part].lastChild, reply[part] ?? []);
  }
}

async function derive() {
  const reply = await about("derive", { method: page.method.value || null, width: widthInEm() });
  if (!reply) return;
  steps.set(reply.steps ?? [{ blocks: reply.blocks }], 1);
  state.latex = reply.latex;
  [page.worked.hidden, page.latex.hidden] = [false, !reply.latex];
}

async function mark() {
  const lines = working.value;
  const reply = await about("check", { working: lines });
  if (!reply || lines !== working.value) return;
  show(page.marks, reply.blocks);
  page.marks.scrollIntoView({ block: "nearest" });
}

async function practise() {
  const reply = await ask({ do: "practise", kind: page.kind.value, seed: Math.floor(1e9 * Math.random()) });
  if (reply.problem) setProblem(reply.problem);
  show(page.task, reply.blocks);
}

async function hint() {
  if (hints.isEmpty()) {
    const reply = await about("hints", { width: widthInEm() });
    if (!reply) return;
    hints.set(reply.steps ?? [{ blocks: reply.blocks }], 0);
  }
  hints.more(1, page.hint);
}

function allowTyping(isAllowed) {
  for (const id of ["problem", "examples", "solve", "check", "practise"]) page[id].disabled = !isAllowed;
  page.stale.textContent = isAllowed ? "Press Solve to see the answer to this problem." : "The problem in your link opens as soon as Python has started.";
}

async function openLink() {
  if (!location.hash.startsWith("#problem=")) return;
  allowTyping(false);
  const reply = await ask({ do: "open", link: location.hash });
  allowTyping(true);
  if (reply.blocks) {
    read();
    return tell(reply.blocks[0][1].words);
  }
  if (reply.problem === problem.value) return read();
  setProblem(reply.problem);
}

// ---- What the visitor does

problem.oninput = () => {
  state.isOwn = true;
  changed();
  save();
};
working.oninput = () => {
  fit(working);
  replace(page.marks);
  save();
};
for (const [box, button] of [[problem, page.solve], [working, page.mark]]) {
  box.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && button.click());
}
// The arrow keys change a closed menu at once, so it keeps its place until it loses the focus.
page.examples.onchange = () => {
  const [name, { earlier }] = [page.examples.value, state];
  if (name === EARLIER) {
    setProblem(earlier.problem, earlier.working);
    state.isOwn = true;
  } else if (name in menus.examples) {
    setProblem(menus.examples[name]);
    if (state.view === "solve") solve();
  }
  page.examples.value = name;
};
page.examples.onblur = () => (page.examples.selectedIndex = 0);
page.solve.onclick = async () => (await solve()) && reveal(page.answer);
page.check.onclick = () => {
  enter(state.view === "practise" ? "practise" : "check");
  save();
  working.focus();
  if (working.value.trim()) mark();
};
page.practise.onclick = () => {
  const isNew = state.view !== "practise";
  enter("practise");
  reveal(page.practice);
  if (isNew || !working.value.trim()) practise();
};
page.fresh.onclick = page.kind.onchange = practise;
page.hint.onclick = hint;
page.mark.onclick = mark;
page.method.onchange = () => {
  state.method = page.method.value;
  derive();
};
page.next.onclick = () => steps.more(1, page.next);
page.all.onclick = () => steps.more(Infinity);
page.latex.onclick = () => copy(state.latex, page.latex);
page.print.onclick = () => print();
addEventListener("beforeprint", () => {
  steps.fillAll();
  page.matrices.open = page.dual.open = true;
});

// ---- The start: a link that is new to this tab, or what was typed before, or the first example

options(page.kind, menus.kinds);
listExamples();
replace(page.guide, menus.guide.flatMap(([words, sample]) => [html("dt", {}, words), html("dd", {}, html("code", {}, sample))]));
const [first] = Object.values(menus.examples);
[problem.value, working.value] = kept ? [kept.problem, kept.working] : [first, ""];
[problem, working].forEach(fit);
hints.set([], 0);
const isLinked = location.hash.startsWith("#problem=") && location.hash !== kept?.link;
enter(!isLinked && ["check", "practise"].includes(kept?.view) ? kept.view : "solve");
if (isLinked) openLink();
else read();
if (!isLinked && problem.value === first) {
  show(page.reading, menus.first.read.blocks);
  showAnswer(menus.first.solve);
}
