/** The planned and the actual Gantt chart on one axis, with their zoom and search. */
class Timeline {
  /** @param {Run} run @param {(tasks: number[]) => void} onFound */
  constructor(run, onFound) {
    this.run = run;
    this.onFound = onFound;
    this.length = run.tasks.reduce((last, task) => Math.max(last, task[6]), Math.max(run.elapsed, 0.001));
    /** @type {View} */
    this.view = { from: 0, to: this.length };
    /** The tasks that match the search, or null if there is no search. @type {Set<number> | null} */
    this.found = null;
    this.chosen = -1;
    /** The charts to redraw when the view changes. @type {Chart[]} */
    this.charts = [];
    reveal("#timeline");
    this.gantts = [new Gantt(find("#planned"), this, plannedLanes(run), false)];
    if (run.attempts.length > 0)
      this.gantts.unshift(new Gantt(find("#actual"), this, actualLanes(run), true));
    find("#actual-heading").hidden = run.attempts.length === 0;
    for (const gantt of this.gantts) this.listenTo(gantt);
    this.listenToControls();
    this.addLegend();
  }

  /** @param {number} from @param {number} span */
  show(from, span) {
    const shown = Math.min(this.length, Math.max(span, 0.001));
    this.view.from = Math.max(0, Math.min(from, this.length - shown));
    this.view.to = this.view.from + shown;

    for (const chart of this.charts) chart.drawSoon();
  }

  /** @param {number} factor */
  zoom(factor, about = (this.view.from + this.view.to) / 2) {
    this.show(about - (about - this.view.from) / factor, (this.view.to - this.view.from) / factor);
  }

  /** @param {Bar} bar */
  choose(bar) {
    const { from, to } = this.view;
    this.chosen = bar.task;
    this.show(bar.end < from || bar.start > to ? bar.start - (to - from) / 2 : from, to - from);
  }

  /** @param {((task: TaskRow) => boolean) | null} isWanted */
  search(isWanted) {
    const tasks = [...this.run.tasks.keys()].filter((task) => !isWanted || isWanted(this.run.tasks[task]));
    this.found = isWanted && new Set(tasks);
    this.chosen = -1;
    find("#matches").textContent = isWanted ? `${counted(tasks.length, "task")} found` : "";
    for (const chart of this.charts) chart.drawSoon();
    this.onFound(tasks);
  }

  chooseNextFound() {
    const tasks = [...(this.found ?? [])];
    const next = tasks.find((task) => task > this.chosen) ?? tasks[0];
    if (!this.gantts.some((gantt) => gantt.chooseTask(next))) this.chosen = next ?? -1;
  }

  /** Charts over the same times have the same margin, so that their axes line up. @param {Chart} chart */
  addTimeChart(chart) {
    const { nodes, allocations } = this.run;
    chart.sideLabels = [...nodes.map((node) => node.label), ...allocations.map(jobLabel)];
    this.charts.push(chart);
  }

  /** @param {Gantt} gantt */
  listenTo(gantt) {
    const { chart } = gantt;
    this.addTimeChart(chart);
    chart.canvas.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY / 300), chart.valueAt(this.view, event.offsetX));
      },
      { passive: false },
    );
    chart.canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 1)
        this.show(chart.valueAt(this.view, chart.left - event.movementX), this.view.to - this.view.from);
    });
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => gantt.step(-1, 0),
      ArrowRight: () => gantt.step(1, 0),
      ArrowUp: () => gantt.step(0, -1),
      ArrowDown: () => gantt.step(0, 1),
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(0.5),
      Escape: () => showTip([]),
    };
    chart.canvas.addEventListener("keydown", (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    });
    chart.canvas.addEventListener("blur", () => showTip([]));
  }

  listenToControls() {
    find("#zoom-in").onclick = () => this.zoom(2);
    find("#zoom-out").onclick = () => this.zoom(0.5);
    find("#zoom-all").onclick = () => this.show(0, this.length);
    const box = /** @type {HTMLInputElement} */ (find("#search"));
    box.oninput = () => {
      const words = box.value.toLowerCase();
      this.search(words ? ([name, state]) => name.toLowerCase().includes(words) || state === words : null);
    };
    box.onkeydown = (event) => {
      if (event.key === "Enter") this.chooseNextFound();
    };
    box.onblur = () => showTip([]);
  }

  addLegend() {
    const { run } = this;
    const MOST_BOXES = 12;
    /** @param {string} words @param {Bar["kind"]} kind */
    const add = (words, kind, box = 0, isCritical = false) => {
      const swatch = make("span");
      find("#legend").append(make("li", "", swatch, words));
      const chart = new Chart(swatch, kind === "transfer" ? 5 : 12, "", ({ context }) =>
        new BarPainter(context).paint({ kind, isCritical }, box, [0, 0, 18, 12]),
      );
      chart.canvas.setAttribute("aria-hidden", "true");
    };
    const boxes = [...new Set(run.tasks.map((task) => task[2]))].sort((one, other) => one - other);
    for (const box of boxes.length <= MOST_BOXES ? boxes : []) add(run.boxes[box].name, "plain", box);
    if (run.attempts.length > 0) add("underlined: critical path", "plain", 0, true);
    if (run.attempts.some((attempt) => isFailedAttempt(attempt[4]))) add("failed or lost attempt", "failed");
    if (run.attempts.some((attempt) => attempt[4] === "running")) add("running", "running");
    if (run.transfers.length > 0) add("incoming file", "transfer");
    if (run.events.some((event) => event.isReplan)) find("#legend").append(make("li", "", "▾ planned again"));
    if (run.events.some((event) => !event.isReplan)) find("#legend").append(make("li", "", "! incident"));
  }
}
