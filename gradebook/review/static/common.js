// What every review page has: the marker's name, messages and requests.

const ROOT = document.body.dataset.root;
const MARKER = `marker ${ROOT}`;
const byId = (id) => document.getElementById(id);
let messageTimer;

function say(text, tone = "good") {
  Object.assign(byId("message"), { textContent: text, className: `notice ${tone}`, hidden: !text });
  clearTimeout(messageTimer);
  if (tone === "good") messageTimer = setTimeout(() => say(""), 6000);
}

function goTo(link, message = "") {
  sessionStorage.setItem("message", message);
  location.assign(link);
}

/** Gives the reply, or throws an error whose message is for the marker. */
async function post(path, body = {}) {
  const request = { method: "POST", body: JSON.stringify({ marker: localStorage.getItem(MARKER), ...body }) };
  const response = await fetch(ROOT + path, request).catch(() => {
    throw new Error("Not saved: the server does not answer. Is `examsmith review` still running?");
  });
  if (response.ok) return response.json();
  const fallback = response.status === 403 ? "this link is no longer valid" : `the server answered with error ${response.status}`;
  const { error } = await response.json().catch(() => ({ error: `Not saved: ${fallback}.` }));
  throw Object.assign(new Error(error), { overtaken: response.status === 409 });
}

/** Shows how the grader reads an answer, as it is typed. */
function showReadings(element, widget, output, student, part) {
  let timer;
  let latest = 0;
  async function ask() {
    const number = ++latest;
    const answer = widget.get();
    const reply = isBlank(answer) ? {} : await post("read", { student, part, answer }).catch(() => ({}));
    if (number !== latest) return;
    output.textContent = reply.doubt ? `Needs a marker: ${reply.doubt}` : reply.read ? `Read as ${reply.read}` : "";
    output.classList.toggle("doubt", Boolean(reply.doubt));
  }
  element.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(ask, 200);
  });
  ask();
}

function showMarker() {
  byId("marker").textContent = localStorage.getItem(MARKER) ?? "";
  if (!byId("marker").textContent) byId("sign-in").showModal();
}

byId("sign-in").addEventListener("submit", ({ target }) => localStorage.setItem(MARKER, target.marker.value.trim()));
byId("sign-in").addEventListener("close", showMarker);
byId("marker").addEventListener("click", () => byId("sign-in").showModal());
byId("message").addEventListener("click", () => say(""));
showMarker();
say(sessionStorage.getItem("message") ?? "");
sessionStorage.removeItem("message");
