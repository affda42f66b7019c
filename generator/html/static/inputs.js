// Reads and fills the inputs of inputs.html. Each kind of field gives get() and set(), and fires "input" on a change.

const WIDGETS = {};
let groupCount = 0;

const all = (root, selector) => [...root.querySelectorAll(selector)];
const isNumber = (value) => typeof value === "number" || Boolean(JSON.isRawJSON?.(value));
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);
const isNested = (value) => Array.isArray(value) || isObject(value);
const asList = (value) => (Array.isArray(value) ? value : []);
const asText = (value) => (value == null || isNested(value) ? "" : (value.rawJSON ?? String(value)));
const entriesOf = (value) => (isNested(value) ? Object.values(value).flatMap(entriesOf) : [value]);
const isBlank = (value) => entriesOf(value).every((entry) => !asText(entry).trim());
const changed = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

/** Keeps each number as it is written: 0.10 and 20-digit numbers would not survive as floats. */
function parseExactly(text) {
  return JSON.parse(text, (_, value, context) =>
    typeof value === "number" && context?.source && context.source !== String(value) ? JSON.rawJSON(context.source) : value,
  );
}

function isSame(a, b) {
  if (isBlank(a) && isBlank(b)) return true;
  if (isNumber(a) && isNumber(b)) return Number(asText(a)) === Number(asText(b));
  if (!isNested(a) || !isNested(b)) return !isNested(a) && !isNested(b) && asText(a) === asText(b);
  return Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function svgPath(className, d) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("class", className);
  path.setAttribute("d", d);
  return path;
}

/** The widget of a .field. It gives back what was set, untouched, until somebody edits that field. */
function attach(element) {
  const widget = WIDGETS[element.dataset.field](element);
  const note = make("p", { className: "notice warn typed", hidden: true });
  element.append(note);
  let given;
  element.addEventListener("input", () => {
    given = undefined;
    note.hidden = true;
  });
  return {
    get: () => (given === undefined ? widget.get() : given),
    hasGaps: () => widget.hasGaps?.() ?? entriesOf(widget.get()).some(isBlank),
    set(value) {
      given = isBlank(value) ? undefined : value;
      widget.set(value);
      note.hidden = isBlank(value) || isSame(value, widget.get());
      note.textContent = `This answer does not fit these inputs. It is kept until you change them: ${JSON.stringify(value)}`;
    },
  };
}

function nameGroup(inputs) {
  groupCount += 1;
  for (const input of inputs) input.name = `group-${groupCount}`;
}

/** Radio buttons or tick boxes. Pressing the chosen radio button again takes the answer back. */
function choices(root) {
  const inputs = all(root, "input");
  const multiple = inputs[0].type === "checkbox";
  let chosen;
  nameGroup(inputs);
  for (const input of multiple ? [] : inputs) {
    const press = () => {
      chosen = chosen === input ? undefined : input;
      input.checked = chosen === input;
      changed(input);
    };
    input.addEventListener("click", press);
    input.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
    input.addEventListener("keydown", (event) => {
      if (event.key !== " ") return;
      event.preventDefault();
      if (!event.repeat) press();
    });
  }
  // A key that begins just one option, such as its letter, presses that option.
  root.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
    const named = inputs.filter((input) => input.parentElement.textContent[0]?.toLowerCase() === key.toLowerCase());
    if (named.length !== 1 || ctrlKey || metaKey || altKey) return;
    named[0].focus();
    if (named[0] !== chosen) named[0].click();
  });
  return {
    get() {
      const values = inputs.filter((input) => input.checked).map((input) => JSON.parse(input.value));
      return multiple ? values : (values[0] ?? "");
    },
    set(value) {
      const values = multiple ? asList(value) : [value];
      for (const input of inputs) input.checked = values.some((each) => isSame(each, JSON.parse(input.value)));
      chosen = inputs.find((input) => input.checked);
    },
  };
}

function cells(table) {
  const rows = () => all(table, "tbody tr").map((row) => all(row, "input"));
  const flat = "flat" in table.dataset;
  table.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const row = rows().findIndex((inputs) => inputs.includes(event.target));
    if (step && row >= 0) rows()[row + step]?.[rows()[row].indexOf(event.target)].focus();
  });
  return {
    get() {
      const values = rows().map((row) => row.map((input) => input.value));
      return flat ? values[0] : values;
    },
    set(value) {
      const values = flat ? [value] : asList(value);
      rows().forEach((row, i) => row.forEach((input, j) => (input.value = asText(asList(values[i])[j]))));
    },
  };
}

WIDGETS.box = (element) => {
  const input = element.querySelector("input, textarea");
  return { get: () => input.value, set: (value) => (input.value = asText(value)) };
};

WIDGETS.grid = (element) => cells(element.querySelector("table"));

WIDGETS.options = choices;

WIDGETS.picks = (element) => {
  const picks = all(element, ".pick").map(choices);
  return {
    get: () => picks.map((pick) => pick.get()),
    set: (value) => picks.forEach((pick, index) => pick.set(asList(value)[index])),
  };
};

WIDGETS.fields = (element) => {
  const members = all(element, ":scope > .member").map((member) => [member.dataset.member, attach(member.querySelector(".field"))]);
  let others = {};
  return {
    get: () => ({ ...others, ...Object.fromEntries(members.map(([name, widget]) => [name, widget.get()])) }),
    hasGaps: () => members.some(([, widget]) => isBlank(widget.get()) || widget.hasGaps()),
    set(value) {
      others = isObject(value) ? value : {};
      for (const [name, widget] of members) widget.set(others[name]);
    },
  };
};

WIDGETS.states = (element) => {
  // Every sheet starts with one state, so that the size gives nothing away.
  const FEWEST = 1;
  const MOST = 16;
  const [pi, A, phi] = all(element, "table");
  pi.dataset.flat = "";
  const grids = Object.entries({ pi: cells(pi), A: cells(A), phi: cells(phi) });
  const [fewer, more] = all(element, "[data-resize]");
  const get = () => Object.fromEntries(grids.map(([name, grid]) => [name, grid.get()]));
  let count = FEWEST;
  // What was typed for a state that is removed comes back when it is added again.
  let remembered = {};

  function build(table, rowNames, columnCount) {
    const cell = (name, column) => {
      const input = element.querySelector("template").content.firstChild.cloneNode();
      input.setAttribute("aria-label", `${table.dataset.table}, ${name && `row ${name}, `}column ${column + 1}`);
      return make("td", {}, input);
    };
    const row = (name) => make("tr", {}, make("th", {}, name), ...Array.from({ length: columnCount }, (_, j) => cell(name, j)));
    table.tBodies[0].replaceChildren(...rowNames.map(row));
  }

  function show(size) {
    count = Math.max(FEWEST, Math.min(MOST, size));
    const states = Array.from({ length: count }, (_, index) => String(index + 1));
    for (const table of [pi, A]) table.rows[0].replaceChildren(make("td"), ...states.map((state) => make("th", {}, state)));
    build(pi, [""], count);
    build(A, states, count);
    build(phi, states, phi.rows[0].cells.length - 1);
    for (const [name, grid] of grids) grid.set(remembered[name]);
    element.querySelector("output").textContent = `${count} state${count > 1 ? "s" : ""}`;
  }

  const overlaid = (under, over) =>
    Array.isArray(over) ? [...over.map((entry, i) => overlaid(asList(under)[i], entry)), ...asList(under).slice(over.length)] : over;
  for (const button of [fewer, more]) {
    button.addEventListener("click", () => {
      remembered = Object.fromEntries(grids.map(([name, grid]) => [name, overlaid(remembered[name], grid.get())]));
      show(count + Number(button.dataset.resize));
      changed(element);
    });
  }
  show(count);
  return {
    get,
    set(value) {
      remembered = isObject(value) ? value : {};
      show(Math.max(...grids.map(([name]) => asList(remembered[name]).length)));
    },
  };
};

/** The widgets of the parts under `root`, by name. Each part shows how far it is answered. */
function attachParts(root) {
  return new Map(
    all(root, "[data-part]").map((part) => {
      const widget = attach(part.querySelector(".field"));
      const state = () => (isBlank(widget.get()) ? "open" : widget.hasGaps() ? "partly" : "answered");
      const show = () => (part.className = `part ${state()}`);
      part.addEventListener("input", show);
      const set = (value) => {
        widget.set(value);
        show();
      };
      return [part.dataset.part, { get: widget.get, set, state }];
    }),
  );
}
