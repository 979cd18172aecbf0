// The address holds the reader's choices, so that they survive a reload and can be sent on.
const toTop = document.getElementById("to-top");
let inReadersZone = true;

function show() {
  showChoice();
  prepareBars();
  const bars = all(BARS);
  showZone(inReadersZone, bars.map((bar) => tips.get(bar)));
  for (const bar of bars) bar.setAttribute("aria-label", tips.get(bar).textContent);
  markLand();
  showNow();
}

function readAddress() {
  const choices = new URLSearchParams(location.hash.slice(1));
  chosen = choices.get("land");
  inReadersZone = choices.get("zone") !== "maker";
  setSliders(choices);
  show();
  return choices.get("to");
}

function saveAddress(to) {
  const choices = new URLSearchParams(chosen === null ? {} : { land: chosen });
  if (!inReadersZone) choices.set("zone", "maker");
  for (const slider of sliders) if (slider.value !== slider.defaultValue) choices.set(slider.name, valueOf(slider));
  if (to) choices.set("to", to);
  const address = `${location.href.split("#")[0]}${String(choices) && "#"}${choices}`;
  try {
    history[to && address !== location.href ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // A sandboxed preview has no address of its own.
  }
}

function goTo(id) {
  const place = document.getElementById(id);
  if (!place) return;
  if (id === "now") slideTo(place);
  const focus = place.closest(".scrolls") ?? place;
  focus.tabIndex = -1;
  focus.focus({ preventScroll: true });
  (place.closest("figure") ?? place).scrollIntoView();
}

function choose(land, from) {
  chosen = land;
  markLand();
  saveAddress();
  if (land === null) return;
  slideStrips(from);
  if (from.matches("button")) revealChosen();
}

const place = readAddress();
slideStrips(null);
toTop.hidden = true;
if (place && performance.getEntriesByType("navigation")[0]?.type === "navigate") goTo(place);
setInterval(showNow, MINUTE / 2);

addEventListener("hashchange", readAddress);
document.addEventListener("visibilitychange", showNow);
document.addEventListener("input", () => {
  showDetails(null);
  show();
  slideStrips(null);
});
// Not on every step of a drag: a browser limits how often the address may change.
document.addEventListener("change", () => saveAddress());
document.addEventListener("pointermove", (event) => event.pointerType === "touch" || showDetails(barOf(event.target)));
document.addEventListener("focusin", ({ target }) => {
  for (const member of groupOf.get(target) ?? []) member.setAttribute("tabindex", member === target ? 0 : -1);
  showDetails(barOf(target));
});
document.addEventListener("scroll", ({ target }) => {
  toTop.hidden = scrollY < innerHeight;
  showDetails(tipped === document.activeElement ? tipped : null);
  if (target.matches?.(".paired .scrolls")) for (const frame of all(".paired .scrolls")) if (frame.scrollLeft !== target.scrollLeft) frame.scrollLeft = target.scrollLeft;
}, true);
document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href^='#']"), owner = target.closest("[data-land]");
  showDetails(barOf(target));
  if (link) {
    event.preventDefault();
    saveAddress(link.hash.slice(1));
    goTo(link.hash.slice(1));
  } else if (target.matches(".zone-switch")) {
    inReadersZone = !inReadersZone;
    show();
    saveAddress();
  } else if (target === unmark) {
    choose(null);
  } else if (owner && !(target.closest("td") && String(getSelection()))) {
    // A bar is also tapped for its times, so it never clears the choice.
    choose(owner.dataset.land === chosen && !barOf(owner) ? null : owner.dataset.land, owner);
  }
});
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Escape") {
    choose(null);
    showDetails(null);
  } else if (target.matches(".docking") && (key === "Enter" || key === " ")) {
    event.preventDefault();
    choose(target.dataset.land, target);
  } else if (groupOf.has(target) && ["ArrowLeft", "ArrowRight", "Home", "End"].includes(key) && !event.altKey) {
    event.preventDefault();
    step(target, key);
  }
});
