const BOX = { width: 128, height: 46, gapAcross: 30, gapDown: 16 };

/**
 * Each level is a column, whose boxes are sorted by their parents' mean height.
 * @param {Run} run @param {number[]} shown @returns {Map<number, {x: number, y: number}>}
 */
function layOutBoxes(run, shown) {
  /** @type {number[][]} */
  const columns = [];
  for (const box of shown) {
    columns[run.boxes[box].level] ??= [];
    columns[run.boxes[box].level].push(box);
  }
  const tallest = Math.max(...columns.filter(Boolean).map((column) => column.length));
  const places = new Map();
  columns.forEach((column, level) => {
    /** @param {number} box */
    const meanParentY = (box) => {
      const heights = run.arrows.filter(([, to]) => to === box).map(([from]) => places.get(from).y);
      return heights.reduce((sum, y) => sum + y, 0) / Math.max(heights.length, 1);
    };
    column.sort((one, other) => meanParentY(one) - meanParentY(other));
    column.forEach((box, row) => {
      places.set(box, {
        x: level * (BOX.width + BOX.gapAcross),
        y: (row + (tallest - column.length) / 2) * (BOX.height + BOX.gapDown),
      });
    });
  });
  return places;
}

/** An arrow that skips columns bends below them. @param {{x: number, y: number}} from @param {{x: number, y: number}} to */
function arrowPath(from, to) {
  const passed = Math.round((to.x - from.x) / (BOX.width + BOX.gapAcross)) - 1;
  const [left, start, end] = [from.x + BOX.width, from.y + BOX.height / 2, to.y + BOX.height / 2];
  const head = `M${to.x - 5},${end - 4} l5,4 l-5,4`;
  const bend = BOX.gapAcross / 2;
  if (passed === 0)
    return `M${left},${start} C${left + bend},${start} ${to.x - bend},${end} ${to.x},${end} ${head}`;
  const low = Math.max(from.y, to.y) + BOX.height + 3 + 2 * Math.min(passed, 6);
  return `M${left},${start} c${bend},0 ${bend / 2},${low - start} ${2 * bend},${low - start} H${to.x - 2 * bend} c${1.5 * bend},0 ${bend / 2},${end - low} ${2 * bend},${end - low} ${head}`;
}

/** @param {Run} run @param {(box: number) => void} onChosen */
function showGraph(run, onChosen) {
  /** @type {Map<number, Record<string, number>>} */
  const counts = new Map();
  for (const [, state, box] of run.tasks) {
    const own = counts.get(box) ?? {};
    own[state] = (own[state] ?? 0) + 1;
    counts.set(box, own);
  }
  reveal("#graph");
  const columns = 1 + Math.max(...[...counts.keys()].map((box) => run.boxes[box].level));
  // Narrow the boxes as far as they stay readable, so that the graph seldom has to scroll.
  BOX.width = Math.max(
    104,
    Math.min(160, Math.floor((find("#graph .scroll").clientWidth + BOX.gapAcross) / columns) - BOX.gapAcross),
  );
  const places = layOutBoxes(run, [...counts.keys()]);
  const area = find("#boxes");
  const drawing = find("#boxes svg");
  area.style.width = `${Math.max(...[...places.values()].map(({ x }) => x)) + BOX.width}px`;
  area.style.height = `${Math.max(...[...places.values()].map(({ y }) => y)) + BOX.height + BOX.gapDown + 2}px`;
  for (const [from, to] of run.arrows) {
    const [start, end] = [places.get(from), places.get(to)];
    const path = document.createElementNS(drawing.namespaceURI, "path");
    if (start && end) path.setAttribute("d", arrowPath(start, end));
    drawing.append(path);
  }
  for (const [box, { x, y }] of places) {
    const own = counts.get(box) ?? {};
    // The most serious state comes first, and gives the colour.
    const states = Object.keys(STATE_SYMBOLS).filter((state) => own[state]);
    const words = states.map(
      (state) =>
        `${STATE_SYMBOLS[state]} ${own[state].toLocaleString("en")}${states.length === 1 ? ` ${state}` : ""}`,
    );
    const button = make(
      "button",
      states[0],
      make("b", "", run.boxes[box].name),
      make("small", "", words.join("  ")),
    );
    button.title = `${run.boxes[box].name}: ${states.map((state) => `${own[state]} ${state}`).join(", ")}`;
    Object.assign(button.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${BOX.width}px`,
      height: `${BOX.height}px`,
    });
    button.onclick = () => onChosen(box);
    area.append(button);
  }
}
