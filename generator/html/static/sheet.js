// The answer sheet: its draft, what is still open, and the answer file.

const MAX_FILE_BYTES = 2_000_000;
const byId = (id) => document.getElementById(id);
const { student, paper } = byId("sheet").dataset;
const DRAFT = `examsmith-draft-${paper}`;
const parts = attachParts(document);
// What a loaded file held beside this paper's parts goes back into the saved one.
let loaded = { answers: {} };
let isSaved = true;
let hasDraft = true;

const answers = () => ({ ...loaded.answers, ...Object.fromEntries([...parts].map(([name, part]) => [name, part.get()])) });
const answerFile = () => ({ student, paper, ...loaded, answers: answers() });
const openParts = () => [...parts.keys()].filter((name) => parts.get(name).state() !== "answered");

function say(text, tone = "") {
  Object.assign(byId("message"), { textContent: text, className: `notice ${tone}`, hidden: !text });
}

function showProgress() {
  const open = openParts();
  const link = (name) => make("a", { href: `#part-${name}` }, parts.get(name).state() === "partly" ? `${name} (partly)` : name);
  byId("progress").textContent = open.length ? `${open.length} unanswered` : "All answered";
  byId("open-parts").replaceChildren(...open.map(link));
  const draft = hasDraft ? "Draft kept in this browser; not yet saved." : "This browser keeps no draft. Save often.";
  byId("state").textContent = isSaved && hasDraft ? "" : draft;
}

function fill(file) {
  loaded = { ...file, student, paper };
  for (const [name, part] of parts) part.set(file.answers[name]);
}

function keepDraft(saved) {
  isSaved = saved;
  try {
    if (isBlank(answers())) localStorage.removeItem(DRAFT);
    else localStorage.setItem(DRAFT, JSON.stringify({ file: answerFile(), isSaved }));
    hasDraft = true;
  } catch {
    hasDraft = false;
  }
  showProgress();
}

function restoreDraft() {
  try {
    const draft = parseExactly(localStorage.getItem(DRAFT));
    fill(draft?.file ?? { answers: {} });
    isSaved = draft?.isSaved ?? true;
  } catch {
    hasDraft = false;
  }
  showProgress();
}

function save() {
  const name = `answers-${student}-${paper}.json`;
  const file = new Blob([`${JSON.stringify(answerFile(), null, 1)}\n`], { type: "application/json" });
  make("a", { href: URL.createObjectURL(file), download: name }).click();
  keepDraft(true);
  const open = openParts();
  const listed = open.length > 8 ? `${open.length} parts` : open.join(", ");
  say(`Hand in ${name}, from your downloads.${open.length ? ` Not fully answered: ${listed}.` : ""}`, open.length ? "warn" : "good");
}

const countNames = (json) => json.match(/"(?:[^"\\]|\\.)*"\s*:?/g).filter((text) => text.endsWith(":")).length;

async function read(chosen) {
  if (chosen.size > MAX_FILE_BYTES) throw new Error("is too large for an answer file");
  let text, file;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await chosen.arrayBuffer());
    file = parseExactly(text);
  } catch {
    throw new Error("is not an answer file as this sheet saves them, which is JSON in UTF-8");
  }
  if (!isObject(file) || !isObject(file.answers)) throw new Error('is not an answer file: it has no "answers" by part');
  if (countNames(text) !== countNames(JSON.stringify(file))) throw new Error("gives one name twice, so an answer would be lost");
  const code = asText(file.paper).replace(/[\s-]/g, "").toUpperCase();
  const owner = asText(file.student).trim();
  if (code && code !== paper) throw new Error(`belongs to the paper ${code}, and this is ${paper}`);
  if (!code && owner && owner !== student) throw new Error(`belongs to the student ${owner}`);
  return file;
}

async function load(chosen) {
  let file;
  try {
    file = await read(chosen);
  } catch (error) {
    return say(`${chosen.name} ${error.message}. Nothing was changed.`, "bad");
  }
  const typed = answers();
  const given = Object.entries(file.answers).filter(([, answer]) => !isBlank(answer));
  const clashes = given.filter(([name, answer]) => !isBlank(typed[name]) && !isSame(typed[name], answer)).map(([name]) => name);
  if (clashes.length && !confirm(`The file has other answers for ${clashes.join(", ")}. Replace those on this sheet?`)) return;
  fill({ ...file, answers: { ...typed, ...Object.fromEntries(given) } });
  keepDraft(isSame(answers(), file.answers));
  const unknown = given.map(([name]) => name).filter((name) => !parts.has(name));
  if (unknown.length) say(`Loaded ${chosen.name}. This paper has no part ${unknown.join(", ")}; that stays in the file.`, "warn");
  else say(`Loaded ${chosen.name}.`, "good");
}

for (const section of all(document, "section")) {
  section.addEventListener("input", () => {
    say("");
    keepDraft(false);
  });
}
byId("save").addEventListener("click", save);
byId("load").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await load(target.files[0]);
  target.value = "";
});
byId("clear").addEventListener("click", () => {
  if (!confirm("Remove every answer from this sheet and from this browser? Files that you saved stay.")) return;
  fill({ answers: {} });
  keepDraft(true);
  say("The sheet is empty, and this browser keeps no draft of it.");
});
byId("progress").addEventListener("click", ({ target }) => {
  target.setAttribute("aria-expanded", !byId("open-parts").toggleAttribute("hidden"));
});
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});
// A second tab with this sheet follows the first, so that neither overwrites the other's draft.
addEventListener("storage", (event) => event.key === DRAFT && restoreDraft());
addEventListener("beforeunload", (event) => !hasDraft && !isSaved && event.preventDefault());
restoreDraft();
