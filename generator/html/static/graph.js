// A directed graph whose arrows are put in by pressing two nodes.

WIDGETS.arrows = (element) => {
  const RING = 40;
  const NODE_RADIUS = 8.2;
  const buttons = all(element, ".graph button");
  const places = new Map(
    buttons.map((button, index) => {
      const angle = (2 * Math.PI * index) / buttons.length;
      const [x, y] = [50 + RING * Math.sin(angle), 50 - RING * Math.cos(angle)];
      Object.assign(button.style, { left: `${x}%`, top: `${y}%` });
      return [button.value, [x, y]];
    }),
  );
  let edges = [];
  let start;

  function arrow([tail, head]) {
    const [[x0, y0], [x1, y1]] = [places.get(tail), places.get(head)];
    const length = Math.hypot(x1 - x0, y1 - y0);
    const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
    const at = (back, across) => `${x1 - back * dx + across * dy},${y1 - back * dy - across * dx}`;
    const neck = NODE_RADIUS + 3.5;
    return svgPath("edge", `M${x0},${y0} ${at(neck, 0)} M${at(NODE_RADIUS, 0)} ${at(neck, 1.3)} ${at(neck, -1.3)}z`);
  }

  function remover([tail, head]) {
    const label = (node) => [...buttons.find((button) => button.value === node).cloneNode(true).childNodes];
    const button = make("button", { type: "button" }, ...label(tail), " → ", ...label(head), " ×");
    button.setAttribute("aria-label", `Remove the arrow from ${tail} to ${head}`);
    button.addEventListener("click", () => {
      toggle(tail, head);
      buttons[0].focus();
    });
    return button;
  }

  function show() {
    element.querySelector("svg").replaceChildren(...edges.map(arrow));
    element.querySelector(".edges").replaceChildren(...edges.map(remover));
  }

  function startAt(node) {
    start = node;
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === start);
  }

  /** A new arrow takes the place of the opposite one. */
  function toggle(tail, head) {
    const existed = edges.some((edge) => edge[0] === tail && edge[1] === head);
    edges = edges.filter((edge) => !edge.includes(tail) || !edge.includes(head));
    if (!existed) edges.push([tail, head]);
    show();
    changed(element);
  }

  for (const button of buttons) {
    button.addEventListener("click", () => {
      if (start !== undefined && start !== button.value) toggle(start, button.value);
      startAt(start === undefined ? button.value : undefined);
    });
    button.addEventListener("keydown", (event) => event.key === "Escape" && startAt(undefined));
  }
  return {
    get: () => edges.map((edge) => edge.join("->")),
    set(value) {
      const pairs = asList(value).map((edge) => asText(edge).split("->").map((node) => node.trim()));
      edges = pairs.filter((pair) => pair.length === 2 && pair[0] !== pair[1] && pair.every((node) => places.has(node)));
      startAt(undefined);
      show();
    },
  };
};
