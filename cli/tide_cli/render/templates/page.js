const details = document.getElementById("details");
const unmark = document.getElementById("unmark");
const landButtons = all(".lands button");
const bars = all(".docking, .stretch");
const tips = new Map(bars.map((bar) => [bar, bar.querySelector("title").textContent]));
const barOf = (element) => element?.closest?.(".docking, .stretch");
let chosen = null, inReadersZone = false, tipped = null;

// The address holds the choices, so that they survive a reload and can be sent on.
function applyAddress() {
  const choices = new URLSearchParams(location.hash.slice(1));
  markLand(choices.get("land"));
  useZone(choices.get("zone") !== "maker");
}

function saveAddress() {
  const choices = new URLSearchParams(chosen === null ? {} : { land: chosen });
  if (makersZone && makersZone !== readersZone && !inReadersZone) choices.set("zone", "maker");
  try {
    history.replaceState(null, "", `${location.href.split("#")[0]}${String(choices) && "#"}${choices}`);
  } catch {
    // A sandboxed preview has no address of its own.
  }
}

function markLand(land) {
  const button = landButtons.find((each) => each.dataset.land === land);
  chosen = button ? land : null;
  document.body.classList.toggle("choosing", chosen !== null);
  for (const element of all("[data-land]")) element.classList.toggle("chosen", element.dataset.land === chosen);
  for (const each of landButtons) each.setAttribute("aria-pressed", each === button);
  unmark.hidden = !button;
  unmark.textContent = button ? `✕ Unmark ${button.textContent}` : "";
}

function choose(land) {
  markLand(land === chosen ? null : land);
  saveAddress();
}

function useZone(isReaders) {
  if (makersZone && makersZone !== readersZone) showZone((inReadersZone = isReaders));
  for (const [bar, tip] of tips) bar.setAttribute("aria-label", inReadersZone ? readersTip(tip) : tip);
}

// A tip follows its bar, and goes once the bar is out of sight.
function showDetails(bar) {
  const box = bar?.querySelector(".edge, .band").getBoundingClientRect();
  const frame = bar?.closest(".scrolls").getBoundingClientRect();
  tipped = bar;
  details.hidden = !bar || box.bottom < 0 || box.top > innerHeight || box.right < frame.left || box.left > frame.right;
  if (details.hidden) return;
  details.textContent = bar.getAttribute("aria-label");
  details.style.left = "0";
  const below = box.bottom + 6;
  const fitsBelow = below + details.offsetHeight < innerHeight;
  details.style.top = `${fitsBelow ? below : box.top - details.offsetHeight - 6}px`;
  details.style.left = `${Math.max(8, Math.min(box.left, innerWidth - details.offsetWidth - 8))}px`;
}

// Each group is one Tab stop, and the arrow keys move within it.
const groupOf = new Map();

function makeGroup(members) {
  for (const member of members) {
    groupOf.set(member, members);
    member.setAttribute("tabindex", member === members[0] ? 0 : -1);
  }
}

function step(from, key) {
  const isWanted = (each) => each === from || chosen === null || !each.matches(".docking") || each.dataset.land === chosen;
  const stops = groupOf.get(from).filter(isWanted);
  const place = stops.indexOf(from);
  const to = stops[{ ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: stops.length - 1 }[key]];
  to?.focus();
}

for (const bar of bars) {
  bar.querySelector("title").remove();
  bar.setAttribute("role", bar.matches(".docking") ? "button" : "img");
}
for (const lane of new Set(bars.map((bar) => bar.dataset.lane))) makeGroup(bars.filter((bar) => bar.dataset.lane === lane));
makeGroup(all(".lands.many button"));
for (const element of all(".strip .scrolls, .dockings a")) element.tabIndex = -1;
document.getElementById("chooser")?.removeAttribute("hidden");
applyAddress();

addEventListener("hashchange", applyAddress);
document.addEventListener("pointermove", (event) => event.pointerType === "touch" || showDetails(barOf(event.target)));
document.addEventListener("focusin", ({ target }) => {
  for (const member of groupOf.get(target) ?? []) member.setAttribute("tabindex", member === target ? 0 : -1);
  showDetails(barOf(target));
});
document.addEventListener("scroll", () => showDetails(tipped === document.activeElement ? tipped : null), true);
document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href^='#']");
  const land = target.closest("[data-land]")?.dataset.land;
  showDetails(barOf(target));
  if (link && location.hash.includes("=")) {
    event.preventDefault();
    const heading = document.querySelector(link.getAttribute("href"));
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    heading.scrollIntoView();
  } else if (target.id === "zone-switch") {
    useZone(!inReadersZone);
    saveAddress();
  } else if (target === unmark) {
    choose(null);
  } else if (land !== undefined && !link && !(target.closest("td") && String(getSelection()))) {
    choose(land);
  }
});
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Escape") {
    choose(null);
    showDetails(null);
  } else if (target.matches(".docking") && (key === "Enter" || key === " ")) {
    event.preventDefault();
    choose(target.dataset.land);
  } else if (groupOf.has(target) && ["ArrowLeft", "ArrowRight", "Home", "End"].includes(key) && !event.altKey) {
    event.preventDefault();
    step(target, key);
  }
});
