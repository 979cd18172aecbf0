const details = document.getElementById("details");
const dockings = [...document.querySelectorAll(".docking")];
let chosen = null;

function choose(land) {
  chosen = land === chosen ? null : land;
  document.body.classList.toggle("choosing", chosen !== null);
  for (const element of document.querySelectorAll("[data-land]")) {
    const isChosen = element.dataset.land === chosen;
    element.classList.toggle("chosen", isChosen);
    if (element.matches("button")) element.setAttribute("aria-pressed", isChosen);
  }
}

function showDetails(docking) {
  details.hidden = !docking;
  if (!docking) return;
  details.textContent = docking.getAttribute("aria-label");
  const box = docking.getBoundingClientRect();
  const below = box.bottom + 6;
  const fitsBelow = below + details.offsetHeight < innerHeight;
  details.style.top = `${fitsBelow ? below : box.top - details.offsetHeight - 6}px`;
  details.style.left = `${Math.max(8, Math.min(box.left, innerWidth - details.offsetWidth - 8))}px`;
}

// The arrow keys step through time; with a land chosen, through its returns.
function step(from, direction) {
  const stops = dockings.filter((d) => d === from || chosen === null || d.dataset.land === chosen);
  stops[stops.indexOf(from) + direction]?.focus();
}

const dockingOf = (element) => element?.closest?.(".docking");

for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, (event) => showDetails(dockingOf(event.target)));
}
document.addEventListener("scroll", () => showDetails(dockingOf(document.activeElement)), true);
document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-land]");
  if (target) choose(target.dataset.land);
});
document.addEventListener("keydown", (event) => {
  const docking = dockingOf(event.target);
  if (event.key === "Escape") {
    choose(null);
    showDetails(null);
  } else if (docking && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    choose(docking.dataset.land);
  } else if (docking && (event.key === "ArrowRight" || event.key === "ArrowLeft")) {
    event.preventDefault();
    step(docking, event.key === "ArrowRight" ? 1 : -1);
  }
});
