"use strict";
const form = document.querySelector("form");
const boxes = [...form.querySelectorAll("input, textarea")];
const note = form.querySelector("[role=status]");
const { format, student, sheet, file } = form.dataset;
const draft = `svmqp ${sheet} ${student}`;

function answerFile() {
  const answers = Object.fromEntries(boxes.map((box) => [box.name, box.value.trim()]));
  return JSON.stringify({ format: Number(format), student, sheet, answers }, null, 1);
}

function keepDraft() {
  document.querySelector("pre").textContent = answerFile();
  try {
    localStorage.setItem(draft, answerFile());
    note.textContent = "This browser keeps a draft. Press the button to save the file to hand in.";
  } catch {
    note.textContent = "This browser keeps no draft. Press the button before you close the page.";
  }
}

function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([answerFile()], { type: "application/json" }));
  link.download = file;
  link.click();
  const blank = boxes.filter((box) => !box.value.trim()).map((box) => box.name);
  note.textContent = `Look for ${file} among your downloads, and hand in the newest copy.`;
  if (blank.length) note.textContent += ` These are blank: ${blank.join(", ")}.`;
}

// A wide formula is made smaller, down to a size that can still be read. After that it scrolls.
function fitFormulas() {
  for (const formula of document.querySelectorAll("math")) {
    formula.style.fontSize = "";
    const room = formula.closest("p, label, figure").clientWidth - 20;
    const share = room / formula.getBoundingClientRect().width;
    if (share < 1) formula.style.fontSize = `${1.1 * Math.max(share, 0.55)}em`;
  }
}

try {
  const { answers } = JSON.parse(localStorage.getItem(draft));
  for (const box of boxes) box.value = answers[box.name] ?? "";
} catch {
  // There is no draft yet.
}
keepDraft();
fitFormulas();
addEventListener("resize", fitFormulas);
form.addEventListener("input", keepDraft);
form.addEventListener("submit", (event) => event.preventDefault());
form.querySelector("button").addEventListener("click", save);
