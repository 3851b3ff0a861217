// On a phone, the file browser would leave a lesson no room. Its tab still opens it.
const NARROW = 700;

const waiting = setInterval(async () => {
  if (!window.jupyterapp) return;
  clearInterval(waiting);
  const { shell, restored } = window.jupyterapp;
  const makeRoom = () => innerWidth < NARROW && shell.collapseLeft();
  await restored;
  makeRoom();
  shell.currentChanged.connect(makeRoom);
}, 100);
