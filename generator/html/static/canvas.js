// Curves over the unit square. Each has one height for each x, so drawing over a stretch replaces it.

WIDGETS.canvas = (element) => {
  const [WIDTH, HEIGHT] = [500, 320];
  const KEY_STEP = 0.05;
  const FINE_STEP = 0.01;
  const svg = element.querySelector(".canvas");
  const radios = all(element, ".curves input");
  const names = radios.map((radio) => radio.value);
  const chosen = () => radios.find((radio) => radio.checked).value;
  const clamped = (value) => Math.round(Math.max(0, Math.min(1, value)) * 1000) / 1000;
  const onScreen = ([x, y]) => `${x * WIDTH},${(1 - y) * HEIGHT}`;
  let curves = Object.fromEntries(names.map((name) => [name, []]));
  let history = [];
  let cursor = [0, 0.5];
  let last;

  function show() {
    const tenths = Array.from({ length: 10 }, (_, index) => (index + 1) / 10);
    const ruling = tenths.map((t) => `M${onScreen([t, 0])}V0M${onScreen([0, t])}H${WIDTH}`).join("");
    const drawn = names.flatMap((name, index) => {
      const points = curves[name].map(onScreen);
      const dots = points.length > 25 ? "" : points.map((point) => `M${point}h0`).join("");
      const style = `curve curve-${index % 4}`;
      return points.length ? [svgPath(style, `M${points.join(" ")}`), svgPath(`${style} dots`, dots)] : [];
    });
    const cross = svgPath("cursor", `M${onScreen(cursor)}m-9,0h18m-9,-9v18`);
    svg.replaceChildren(svgPath("ruling", ruling), svgPath("axis", `M0,0V${HEIGHT}H${WIDTH}`), ...drawn, cross);
  }

  function change(next) {
    curves = next;
    show();
    changed(element);
  }

  const keepOnly = (test, ...added) =>
    change({ ...curves, [chosen()]: [...curves[chosen()].filter(test), ...added].sort((a, b) => a[0] - b[0]) });

  function place(point, from) {
    const [low, high] = [Math.min(point[0], from[0]), Math.max(point[0], from[0])];
    const isClear = ([x]) => Math.abs(x - point[0]) > FINE_STEP / 2 && (x <= low || x >= high);
    keepOnly(isClear, point);
  }

  function pointAt(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [clamped(x / WIDTH), clamped(1 - y / HEIGHT)];
  }

  svg.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    svg.setPointerCapture(event.pointerId);
    history.push(curves);
    last = pointAt(event);
    place(last, last);
  });
  svg.addEventListener("pointermove", (event) => {
    const point = pointAt(event);
    if (!last || !event.isPrimary || Math.abs(point[0] - last[0]) < FINE_STEP) return;
    place(point, last);
    last = point;
  });
  svg.addEventListener("lostpointercapture", () => (last = undefined));
  svg.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[event.key];
    if (move) {
      cursor = cursor.map((value, axis) => clamped(value + move[axis] * (event.shiftKey ? FINE_STEP : KEY_STEP)));
      element.querySelector("[data-place]").textContent = `x ${cursor[0].toFixed(2)}, y ${cursor[1].toFixed(2)}`;
      show();
    } else if (event.key === "Enter" || event.key === " ") {
      history.push(curves);
      place(cursor, cursor);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      history.push(curves);
      keepOnly(([x]) => Math.abs(x - cursor[0]) > KEY_STEP / 2);
    } else {
      return;
    }
    event.preventDefault();
  });
  element.querySelector("[data-undo]").addEventListener("click", () => history.length && change(history.pop()));
  element.querySelector("[data-erase]").addEventListener("click", () => {
    history.push(curves);
    keepOnly(() => false);
  });
  // Choosing a curve changes no answer.
  element.querySelector(".curves").addEventListener("input", (event) => event.stopPropagation());

  nameGroup(radios);
  radios[0].checked = true;
  show();
  return {
    get: () => curves,
    hasGaps: () => names.some((name) => curves[name].length < 2),
    set(value) {
      const numbers = (point) => asList(point).map((entry) => Number(asText(entry) || NaN));
      const isPoint = (point) => point.length === 2 && point.every((entry) => entry >= 0 && entry <= 1);
      curves = Object.fromEntries(names.map((name) => [name, asList(value?.[name]).map(numbers).filter(isPoint)]));
      history = [];
      show();
    },
  };
};
