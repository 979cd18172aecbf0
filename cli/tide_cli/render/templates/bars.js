// A timeline's bars: their tips, the keyboard, and the chosen land.
const details = document.getElementById("details");
const unmark = document.getElementById("unmark");
const BARS = ".docking, .stretch";
const barOf = (element) => element?.closest?.(BARS);
// Each bar's <title>, taken out so that the browser shows no second tip.
const tips = new Map();
// Each group is one Tab stop, and the arrow keys move within it.
const groupOf = new Map();
let chosen = null, tipped = null;

function prepareBars() {
  const bars = all(BARS).filter((bar) => !tips.has(bar));
  for (const bar of bars) {
    tips.set(bar, bar.removeChild(bar.querySelector("title")));
    bar.setAttribute("role", bar.matches(".docking") ? "button" : "img");
  }
  for (const lane of new Set(bars.map((bar) => bar.dataset.lane))) makeGroup(bars.filter((bar) => bar.dataset.lane === lane));
  for (const list of all(".lands.many, .jumps")) makeGroup(all("button, a", list));
  for (const element of all(".strip .scrolls, .dockings a")) element.tabIndex = -1;
  for (const chooser of all(".chooser")) chooser.hidden = false;
}

function makeGroup(members) {
  for (const member of members) {
    groupOf.set(member, members);
    member.setAttribute("tabindex", member === members[0] ? 0 : -1);
  }
}

function step(from, key) {
  const isWanted = (each) => each === from || !each.matches(".choosing .docking") || each.dataset.land === chosen;
  const stops = groupOf.get(from).filter(isWanted);
  const place = stops.indexOf(from);
  const to = stops[{ ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: stops.length - 1 }[key]];
  to?.focus();
}

// The choice is kept even where the report in view lacks that land, for the sliders may move on.
function markLand() {
  const marked = all("[data-land]").filter((each) => each.classList.toggle("chosen", each.dataset.land === chosen));
  const button = marked.find((each) => each.matches("button"));
  document.body.classList.toggle("choosing", marked.length > 0);
  for (const each of all(".lands button")) each.setAttribute("aria-pressed", each === button);
  unmark.hidden = !marked.length;
  unmark.textContent = `✕ Unmark ${button?.textContent ?? ""}`;
}

function slideTo(shape) {
  const frame = shape.closest(".scrolls"), box = shape.getBoundingClientRect(), view = frame.getBoundingClientRect();
  if (box.left < view.left || box.right > view.right) frame.scrollLeft += box.left - view.left - Math.max((view.width - box.width) / 2, 8);
}

const soonestOf = (bars) => bars.find((bar) => !bar.matches(".past")) ?? bars[0];

// Where strips are wider than the screen, slide each to the chosen land, or else to now.
function slideStrips(except) {
  for (const plot of all(".plot")) {
    const shape = soonestOf(all(".docking.chosen", plot)) ?? plot.querySelector("#now, line.parting");
    if (shape && !plot.contains(except)) slideTo(shape);
  }
}

function revealChosen() {
  const bar = soonestOf(all(".docking.chosen")), frame = bar?.closest(".scrolls");
  if (!bar || frame.scrollWidth <= frame.clientWidth + 1) return;
  const box = bar.getBoundingClientRect();
  if (box.top < 0 || box.bottom > innerHeight - 60) scrollBy(0, box.top - innerHeight / 2);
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
