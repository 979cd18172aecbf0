// The page is written in its maker's zone. This shows it in the reader's, and back again.
const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MINUTE = 60e3, HOUR = 60 * MINUTE, DAY = 24 * HOUR;
const TICK_STEPS = [5 * MINUTE, 15 * MINUTE, 30 * MINUTE, ...[1, 2, 3, 6, 12].map((n) => n * HOUR), ...[1, 2, 3, 4, 5, 7].map((n) => n * DAY)];
const TICK_WIDTH = 56;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const two = (number) => String(number).padStart(2, "0");
const makersZone = document.querySelector(".zone")?.textContent;
const readersZone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "local";
const asMade = new Map();

function timeOfDay(date) {
  const seconds = date.getSeconds() ? `:${two(date.getSeconds())}` : "";
  return `${two(date.getHours())}:${two(date.getMinutes())}${seconds}`;
}

function comesTwice(date) {
  const shift = (new Date(+date + DAY).getTimezoneOffset() - new Date(date - DAY).getTimezoneOffset()) * MINUTE;
  return shift > 0 && [-shift, shift].some((by) => timeOfDay(new Date(+date + by)) === timeOfDay(date));
}

function readersTime(date, withOffset) {
  const day = `${String(date.getFullYear()).padStart(4, "0")}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
  const shown = `${WEEKDAYS[date.getDay()]} ${day} ${timeOfDay(date)}`;
  const minutes = Math.abs(date.getTimezoneOffset());
  const offset = `${date.getTimezoneOffset() > 0 ? "-" : "+"}${two(Math.floor(minutes / 60))}:${two(minutes % 60)}`;
  return withOffset || comesTwice(date) ? `${shown} ${offset}` : shown;
}

function* readersTicks(start, stop, most) {
  const least = (stop - start) / most;
  const step = TICK_STEPS.find((each) => each >= least) ?? Math.ceil(least / (7 * DAY)) * 7 * DAY;
  const first = new Date(start);
  const at = (since) => new Date(first.getFullYear(), first.getMonth(), first.getDate(), 0, since / MINUTE);
  let month = null;
  for (let since = step >= DAY && at(0) < start ? DAY : 0; at(since) < stop; since += step) {
    const date = at(since);
    if (date < start) continue;
    if (since % DAY) {
      yield [+date, timeOfDay(date)];
    } else {
      yield [+date, month === date.getMonth() ? `${WEEKDAYS[date.getDay()]} ${date.getDate()}` : `${date.getDate()} ${MONTHS[date.getMonth()]}`];
      month = date.getMonth();
    }
  }
}

function xOf({ dataset }, t) {
  return +dataset.left + ((t / 1000 - dataset.start) / dataset.length) * (dataset.right - dataset.left);
}

function readersAxis(plot) {
  const [start, stop] = ["start", "stop"].map((name) => plot.dataset[name] * 1000);
  const [left, right, height] = ["left", "right", "height"].map((name) => +plot.dataset[name]);
  const x = (t) => xOf(plot, t);
  const ticks = readersTicks(start, stop, Math.max(Math.floor((x(stop) - left) / TICK_WIDTH), 1));
  return [...new Map(ticks)]
    .map(([t, name]) => {
      const line = `<line class="day" x1="${x(t)}" x2="${x(t)}" y1="4" y2="${height}"/>`;
      return x(t) + 7.2 * name.length > right ? line : `${line}<text class="axis" x="${x(t)}" dx="3" y="14">${name}</text>`;
    })
    .join("");
}

function showZone(isReaders, tips) {
  const button = document.querySelector(".zone-switch");
  if (!button || makersZone === readersZone) return;
  for (const element of [...all("time, .ticks"), ...tips.flatMap((tip) => all("time", tip))]) {
    if (!asMade.has(element)) asMade.set(element, element.innerHTML);
    const original = asMade.get(element);
    const date = new Date(element.getAttribute("datetime") ?? NaN);
    if (!isReaders) element.innerHTML = original;
    else if (element.matches(".ticks")) element.innerHTML = readersAxis(element.ownerSVGElement) || original;
    else if (!isNaN(date)) element.textContent = readersTime(date, !element.matches(".local"));
  }
  for (const name of all(".zone")) name.textContent = isReaders ? readersZone : makersZone;
  document.querySelector(".own-zone").hidden = !isReaders;
  button.textContent = isReaders ? `Show in ${makersZone}` : `Show in my zone, ${readersZone}`;
  button.hidden = false;
}
