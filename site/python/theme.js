// The manual's theme button keeps its choice here. Without one, the device's theme holds.
try {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "auto";
} catch {
  // A browser may forbid storage.
}
