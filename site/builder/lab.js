// On a phone, the file browser would leave a lesson no room, and JupyterLite opens it with each
// lesson. So it stays shut until its tab is pressed, and shuts again when a file opens.
const NARROW = 700;

const waiting = setInterval(() => {
  if (!window.jupyterapp) return;
  clearInterval(waiting);
  const { shell } = window.jupyterapp;
  let isWanted = false;
  const makeRoom = () => innerWidth < NARROW && !isWanted && !shell.leftCollapsed && shell.collapseLeft();
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, ({ target }) => (isWanted ||= Boolean(target.closest?.(".jp-SideBar, .lm-Menu"))), true);
  }
  shell.layoutModified.connect(makeRoom);
  shell.currentChanged.connect(() => {
    isWanted = false;
    makeRoom();
  });
  makeRoom();
}, 100);
