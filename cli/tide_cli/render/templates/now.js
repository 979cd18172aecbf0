// What is in, what comes next and what has left, by the reader's clock.
function roughly(length) {
  const minutes = Math.max(Math.floor(length / MINUTE), 1), hours = Math.floor(minutes / 60);
  const parts = hours >= 24 ? [[Math.floor(hours / 24), "d"], [hours % 24, "h"]] : [[hours, "h"], [minutes % 60, "m"]];
  return parts.filter(([count]) => count).map((part) => part.join("")).join(" ");
}

function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// A stay that runs over a strip's end has a bar in each strip.
function staysDrawn(withUnlisted) {
  const bars = all(withUnlisted ? ".docking, .stretch.unlisted" : ".docking");
  const stays = new Map(bars.map((bar) => [`${bar.dataset.start} ${bar.dataset.socket}`, bar]));
  return [...stays.values()].map((bar) => {
    const tip = tips.get(bar);
    const [docks, leaves] = [...tip.querySelectorAll("time")].map((time) => time.textContent);
    return { name: tip.textContent.split("\n")[0], start: bar.dataset.start * 1000, end: bar.dataset.end * 1000, docks, leaves };
  });
}

function tellPresent(panel, now) {
  const [start, stop] = [panel.dataset.start * 1000, panel.dataset.stop * 1000], { only } = panel.dataset;
  panel.classList.toggle("over", now >= stop);
  if (now >= stop) return [make("p", "strong", `This forecast's span is over: it ended ${roughly(now - stop)} ago.`)];
  const stays = staysDrawn(!only), coming = stays.filter((stay) => stay.start > now);
  const soonest = coming.reduce((least, stay) => Math.min(least, stay.start), Infinity);
  const line = (stay, verb, t, when) => make("p", "", make("strong", "", stay.name), `: ${verb} in ${roughly(t - now)}, on `, make("span", "word", when ?? "a date too far off to name"));
  const docked = stays.filter((stay) => stay.start <= now && now < stay.end).map((stay) => line(stay, "leaves", stay.end, stay.leaves));
  const next = coming.filter((stay) => stay.start === soonest).map((stay) => line(stay, "docks", stay.start, stay.docks));
  const fact = (label, lines, otherwise) => [make("dt", "", label), make("dd", "", ...(lines.length ? lines : [otherwise]))];
  const facts = now < start
    ? [...fact("Not yet", [], `This forecast's span begins in ${roughly(start - now)}.`), ...(next.length ? fact("First", next) : [])]
    : [...fact("In now", docked, only ? "None of those listed." : "No land is in."), ...fact("Next", next, `No more ${only ? "of them " : ""}dock in this forecast's span.`)];
  const note = make("p", "dim", `By your clock, ${readersTime(new Date(now), true)}.${only ? ` Only ${only}.` : ""} `);
  if (all("#now").length) note.append(Object.assign(make("a", "", "See now on the timeline"), { href: "#now" }));
  return [make("dl", "", ...facts), note];
}

function drawNow(now) {
  for (const old of all("#now")) old.remove();
  const plot = all(".plot").find(({ dataset }) => dataset.start * 1000 <= now && now < dataset.stop * 1000);
  if (!plot) return;
  const x = xOf(plot, now), tag = Math.min(x, plot.dataset.right - 22);
  plot.insertAdjacentHTML("beforeend", `<g id="now"><line x1="${x}" x2="${x}" y1="2" y2="${plot.dataset.height}"/><rect x="${tag - 1}" y="2" width="34" height="16" rx="3"/><text x="${tag + 16}" y="14" text-anchor="middle">now</text></g>`);
}

function showNow() {
  const panel = document.querySelector(".present"), now = Date.now();
  if (!panel) return;
  for (const each of all("[data-end]")) {
    each.classList.toggle("past", each.dataset.end * 1000 <= now);
    each.classList.toggle("in", each.dataset.start * 1000 <= now && now < each.dataset.end * 1000);
  }
  drawNow(now);
  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren(...tellPresent(panel, now));
  panel.hidden = false;
  if (hadFocus) panel.querySelector("a")?.focus({ preventScroll: true });
}
