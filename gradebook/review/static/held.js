// Settles held files.

for (const form of all(document, ".held-file")) {
  const { text, student } = form.elements;
  const original = text.value;
  async function settle(way, body) {
    try {
      goTo(`${ROOT}held`, (await post(`held/${form.dataset.file}/${way}`, body)).message);
    } catch (error) {
      Object.assign(form.querySelector("[role=alert]"), { textContent: error.message, hidden: false });
    }
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    settle("use", { student: student.value, text: text.value === original ? null : text.value });
  });
  form.querySelector("[data-dismiss]").addEventListener("click", () => {
    if (confirm("Set this file aside? It will not be marked.")) settle("dismiss");
  });
}
