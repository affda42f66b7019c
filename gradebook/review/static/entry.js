// Types in a handwritten paper.

const entry = byId("entry");
const { student, seen } = entry.dataset;
const parts = attachParts(entry);
const earlier = parseExactly(entry.dataset.answers);
let isSaved = true;

for (const element of all(entry, "[data-part]")) {
  const name = element.dataset.part;
  parts.get(name).set(earlier[name]);
  if (element.querySelector(".box input, .grid")) showReadings(element, parts.get(name), element.querySelector(":scope > output"), student, name);
}

async function save() {
  const answers = Object.fromEntries([...parts].map(([name, part]) => [name, part.get()]));
  if (isBlank(answers) && !confirm("Nothing is filled in. Save this as a paper that was handed in empty?")) return;
  byId("save").disabled = true;
  try {
    const { message } = await post("enter", { student, seen, answers });
    isSaved = true;
    goTo(`${ROOT}enter`, message);
  } catch (error) {
    say(error.message, "bad");
    byId("save").disabled = false;
  }
}

/** The next input after this one, skipping the rest of its group of options. */
function nextInput(input) {
  const inputs = all(entry, "input, textarea, .graph button:first-of-type, #save");
  return inputs.slice(inputs.indexOf(input) + 1).find((other) => !input.name || other.name !== input.name);
}

entry.addEventListener("input", () => (isSaved = false));
entry.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  if (event.ctrlKey || event.metaKey) byId("save").click();
  else if (event.target.matches("input")) nextInput(event.target).focus();
  else return;
  event.preventDefault();
});
byId("save").addEventListener("click", save);
addEventListener("beforeunload", (event) => !isSaved && event.preventDefault());
entry.querySelector("input, textarea, button").focus({ preventScroll: true });
