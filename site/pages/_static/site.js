// Two things that Sphinx cannot do when it builds.

// The address of the wheel is known only where the site is served.
addEventListener("DOMContentLoaded", () => {
  const wheel = document.querySelector("a.wheel");
  for (const command of wheel ? document.querySelectorAll("pre") : []) {
    command.textContent = command.textContent.replace(wheel.textContent, wheel.href);
  }
  if (typeof Search !== "undefined") typesetSearchResults();
});

// A result shows a piece of its page, which may begin or end anywhere. So each formula stands in as
// one character of Unicode's private area while that piece is cut, and is typeset afterwards.
function typesetSearchResults() {
  const FIRST = 0xe000;
  const script = document.createElement("script");
  const loaded = new Promise((resolve) => (script.onload = resolve));
  script.src = "_static/mathjax/tex-chtml.js";
  document.head.append(script);
  const summarise = Search.makeSearchSummary;
  Search.makeSearchSummary = (source, ...rest) => {
    const page = new DOMParser().parseFromString(source, "text/html");
    const formulas = [...page.querySelectorAll(".math")].map((node, i) => {
      const tex = node.matches("span") ? node.textContent : "…";
      node.replaceWith(String.fromCharCode(FIRST + i));
      return tex;
    });
    const summary = summarise(page.documentElement.outerHTML, ...rest);
    if (!summary) return summary;
    const formula = (mark) =>
      Object.assign(document.createElement("span"), { className: "nohighlight", textContent: formulas[mark.charCodeAt(0) - FIRST] });
    summary.replaceChildren(...summary.textContent.split(/([\ue000-\uf8ff])/).map((piece, i) => (i % 2 ? formula(piece) : piece)));
    loaded.then(() => MathJax.startup.promise).then(() => MathJax.typesetPromise([summary]));
    return summary;
  };
}
