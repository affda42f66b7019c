// Marks cards by keyboard. A key moves on at once, and its request follows in order.

const cards = all(document, ".card");
const usedComments = JSON.parse(byId("reusable")?.dataset.comments ?? "{}");
const unfolded = new Set();
let current;
let lastDigit;
let requests = Promise.resolve();
let pending = 0;
let leaving;

const within = (selector, card = current) => card?.querySelector(selector);
const suggestionOf = (card) => (card.matches(".waits:not(.overtaken)") ? within(".suggestion input", card) : null);
const ticked = () => cards.filter((card) => suggestionOf(card)?.checked);

function showQuestion() {
  byId("question").replaceChildren(within("template.question").content.cloneNode(true));
  for (const details of all(byId("question"), "details")) {
    details.open = unfolded.has(details.dataset.keep);
    details.addEventListener("toggle", () => unfolded[details.open ? "add" : "delete"](details.dataset.keep));
  }
  const comments = usedComments[current.dataset.name] ?? [];
  const reuse = (comment) => () => {
    if (within(".comment")) within(".comment").value = comment;
    commit();
  };
  byId("comments").replaceChildren(...comments.map((value) => make("option", { value })));
  within(".buttons", byId("reusable")).replaceChildren(...comments.map((comment) => make("button", { onclick: reuse(comment) }, comment)));
  byId("reusable").hidden = !comments.length;
}

function select(card, scroll = true) {
  if (!card) return;
  if (card !== current) {
    current?.classList.remove("current");
    current = card;
    card.classList.add("current");
    showQuestion();
  }
  if (!scroll) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function showBulk() {
  if (!byId("bulk")) return;
  byId("bulk").hidden = !cards.some(suggestionOf);
  Object.assign(within("button", byId("bulk")), { textContent: `Confirm ${ticked().length} ticked`, disabled: !ticked().length });
}

function inTurn(request) {
  clearTimeout(leaving);
  pending += 1;
  requests = requests.then(request).finally(() => (pending -= 1));
}

function showStored(card, { seen, verdict, waits }) {
  const count = JSON.parse(card.dataset.students).length * (card.matches(".waits") - waits);
  for (const [view, change] of [["waiting", -count], ["decided", count]]) {
    const counter = document.querySelector(`[data-count=${view}]`);
    if (counter) counter.textContent = Math.max(0, Number(counter.textContent) + change);
  }
  card.dataset.seen = seen;
  card.classList.toggle("waits", waits);
  within(".verdict", card).innerHTML = verdict;
  within(".suggestion", card)?.remove();
  within("[role=alert]", card).hidden = true;
  within(".reading", card).hidden = true;
  byId("new-total")?.removeAttribute("hidden");
}

/** An overtaken card keeps its old version, so that nothing but a fresh look lets this marker decide on it. */
function showFailure(failed, error) {
  for (const card of failed) {
    card.classList.toggle("overtaken", Boolean(error.overtaken) && failed.length === 1);
    const alert = within("[role=alert]", card);
    alert.replaceChildren(error.message, " ", error.overtaken ? make("a", { href: "" }, "Load the page again.") : "");
    alert.hidden = false;
  }
  say(error.message, "bad");
}

/** Sends decisions, as pairs of a card and what was chosen for it, to be stored as one action. */
function send(pairs) {
  const comments = pairs.map(([card]) => within(".comment", card).value.trim());
  pairs.forEach(([card], i) => {
    if (comments[i]) usedComments[card.dataset.name] = [...new Set([...(usedComments[card.dataset.name] ?? []), comments[i]])];
  });
  inTurn(async () => {
    const choices = pairs.map(([{ dataset }, choice], i) => {
      return { part: dataset.name, students: JSON.parse(dataset.students), seen: dataset.seen, comment: comments[i], ...choice };
    });
    try {
      (await post("decide", { choices })).cards.forEach((stored, i) => showStored(pairs[i][0], stored));
    } catch (error) {
      showFailure(pairs.map(([card]) => card), error);
    }
    showBulk();
    // The pause leaves time to type the decimals of the last mark.
    if (pending === 1 && byId("go-on") && !document.querySelector(".card.waits, .card [role=alert]:not([hidden])")) {
      leaving = setTimeout(() => document.activeElement.matches("input") || byId("go-on").click(), 900);
    }
  });
}

function mark(choice) {
  if (!within(".controls") || current.matches(".overtaken")) return;
  send([[current, choice]]);
  select(cards[cards.indexOf(current) + 1] ?? current);
}

/** A comment goes with the mark. On an answer that has its mark already, it is stored at once. */
function commit() {
  if (within(".controls") && !current.matches(".waits")) send([[current, {}]]);
  select(current);
}

function typePoints(start) {
  if (!within(".points")) return;
  within(".points").value = start;
  within(".points").focus();
}

function digit(key) {
  const maximum = Number(current.dataset.maximum);
  if (maximum >= 10) return typePoints(key);
  if (Number(key) > maximum) return say(`This part is worth ${maximum}. F gives full marks.`, "warn");
  say("");
  lastDigit = { card: current, key };
  mark({ points: key });
}

/** A point after a digit goes back to the answer that the digit marked, so that "1.5" is one mark. */
function decimals(after) {
  if (!after) return say("Start with the whole points, as in 0.5.", "warn");
  select(after.card);
  typePoints(`${after.key}.`);
}

function openReading() {
  const card = current;
  const reading = within(".reading");
  if (!within("[data-reads]")) return;
  if (!within(".field", reading)) {
    const template = within("template", reading);
    template.replaceWith(template.content);
    const widget = attach(within(".field", reading));
    widget.set(parseExactly(card.dataset.answer));
    showReadings(reading, widget, within(":scope > output", reading), JSON.parse(card.dataset.students)[0], card.dataset.name);
    within("[data-use-reading]", reading).addEventListener("click", () => {
      send([[card, { reading: widget.get() }]]);
      select(card);
    });
  }
  reading.hidden = false;
  const first = within("input, textarea, button", reading);
  first.focus();
  first.select?.();
}

function undo() {
  inTurn(async () => {
    try {
      const { link, part, count } = await post("undo");
      const settings = [...new URLSearchParams(location.search)].filter(([name]) => ["names", "reverse", "show"].includes(name));
      const message = `Took back your last decision: part ${part}, ${count} student${count > 1 ? "s" : ""}.`;
      goTo(byId("new-total") ? location.href : `${link}&${new URLSearchParams(settings)}`, message);
    } catch (error) {
      say(error.message, "bad");
    }
  });
}

function inInput({ key, target }) {
  if (key === "Escape") select(current);
  else if (key !== "Enter" || target.matches("textarea, button, svg")) return false;
  else if (target.matches(".comment")) commit();
  else if (target.matches(".points")) target.value.trim() && mark({ points: target.value });
  else within("[data-use-reading]").click();
  return true;
}

function onCard({ key, target, repeat }) {
  const step = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[key];
  const after = lastDigit;
  if (key === "Shift" || (key === "Enter" && target.matches("a, button, summary"))) return false;
  lastDigit = undefined;
  if (step) clearTimeout(leaving);
  if (step) select(cards[cards.indexOf(current) + step]);
  else if (repeat) return false;
  else if (key.toLowerCase() === "u") undo();
  else if (!current) return false;
  else if (/^\d$/.test(key)) digit(key);
  else if (key === "." || key === ",") decimals(after);
  else if (key.toLowerCase() === "f") mark({ score: "1" });
  else if (key.toLowerCase() === "c") within(".comment")?.focus();
  else if (key.toLowerCase() === "r") openReading();
  else if (key === "Enter" && suggestionOf(current)) mark({ score: suggestionOf(current).value });
  else return false;
  return true;
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("sign-in").open) return;
  const handle = event.target.closest(".comment, .points, .reading") ? inInput : onCard;
  if (handle(event)) event.preventDefault();
});
for (const card of cards) {
  card.addEventListener("click", ({ target }) => {
    select(card, false);
    if (target.dataset.score) mark({ score: target.dataset.score });
    else if (target.matches("[data-reads]")) openReading();
    else if (target.matches(".suggestion input")) showBulk();
    else if (target.matches("[data-reset]")) {
      within(".comment").value = "";
      send([[card, { reset: true }]]);
    }
  });
  card.addEventListener("focusin", ({ target }) => target.closest(".controls") && select(card, false));
}
within("button", byId("bulk"))?.addEventListener("click", () => {
  send(ticked().map((card) => [card, { score: suggestionOf(card).value }]));
  select(cards.find((card) => card.matches(".waits") && !suggestionOf(card)?.checked));
});
byId("undo").addEventListener("click", undo);
addEventListener("beforeunload", (event) => pending && !sessionStorage.getItem("message") && event.preventDefault());
showBulk();
select(cards[0], false);
