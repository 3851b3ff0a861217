// The address follows the page's state, and a button copies it.

const ADDRESS_MS = 300; // browsers limit how often a page may change its address
const COPIED_MS = 2000;

export async function copy(text, button) {
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = button.dataset.label), COPIED_MS);
  } catch {
    prompt("Copy this:", text); // a page without HTTPS has no clipboard
  }
}

// `open` is called when the visitor changes the address, and `written` when the page has.
// The result takes each new end of the address.
export function followAddress(button, open, written = () => {}) {
  let [link, timer] = [null, null];
  const write = () => {
    if (link === null) return;
    history.replaceState(null, "", link || location.pathname);
    written();
  };
  button.onclick = () => {
    write();
    copy(location.href, button);
  };
  addEventListener("hashchange", () => {
    link = null;
    open();
  });
  return (next) => {
    link = next;
    clearTimeout(timer);
    timer = setTimeout(write, ADDRESS_MS);
  };
}
