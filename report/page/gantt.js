/** Paints each kind of bar in the current theme's colours. */
class BarPainter {
  /** @param {CanvasRenderingContext2D} context */
  constructor(context) {
    this.context = context;
    this.hues = colour("hues").split(/\s+/);
    this.colours = { ink: colour("ink"), bad: colour("bad"), card: colour("card"), quiet: colour("quiet") };
  }

  /** @param {Pick<Bar, "kind" | "isCritical">} bar @param {number} box @param {number[]} place */
  paint({ kind, isCritical }, box, [x, y, width, height]) {
    const { context, colours } = this;
    context.fillStyle = {
      plain: this.hues[box % this.hues.length],
      running: this.hues[box % this.hues.length],
      failed: colours.bad,
      transfer: colours.quiet,
    }[kind];
    context.fillRect(x, y, width, height);
    if (kind === "failed" || kind === "running") this.hatch(kind === "failed" ? 1 : 0, [x, y, width, height]);
    if (!isCritical) return;
    context.fillStyle = colours.ink;
    context.fillRect(x, y + height - Math.min(3, height / 2), width, Math.min(3, height / 2));
  }

  /** @param {number} slant @param {number[]} place */
  hatch(slant, [x, y, width, height]) {
    const { context } = this;
    if (width < 4 || height < 4) return;
    context.save();
    context.beginPath();
    context.rect(x, y, width, height);
    context.clip();
    context.beginPath();
    for (let left = x - height; left < x + width; left += 6) {
      context.moveTo(left, y + height);
      context.lineTo(left + slant * height, y);
    }
    context.strokeStyle = this.colours.card;
    context.lineWidth = 1.5;
    context.stroke();
    context.restore();
  }
}

/** A Gantt chart with lanes grouped by node. Its Timeline holds the visible range, search and selection. */
class Gantt {
  static TOP = 12;

  /** @param {HTMLElement} container @param {Timeline} timeline @param {Lane[]} lanes @param {boolean} isActual */
  constructor(container, timeline, lanes, isActual) {
    this.timeline = timeline;
    this.lanes = lanes;
    this.isActual = isActual;
    const laneHeight = Math.min(22, 420 / Math.max(lanes.length, 1));
    /** The top of each lane, and then that of the axis. */
    this.tops = [Gantt.TOP];
    for (const lane of lanes)
      this.tops.push(this.tops[this.tops.length - 1] + laneHeight * (lane.isForTransfers ? 0.3 : 1));
    const label = `${isActual ? "Actual" : "Planned"} timeline. Use the arrow keys to go from bar to bar.`;
    this.chart = new Chart(container, this.tops[lanes.length] + Chart.AXIS, label, () => this.paint());
    this.chart.canvas.tabIndex = 0;
    this.chart.canvas.setAttribute("role", "application");
    this.chart.onHover((x, y) => this.describeAt(x, y));
  }

  paint() {
    const { chart, timeline } = this;
    this.paintNodes();
    chart.timeAxis(timeline.view, Gantt.TOP);
    chart.context.save();
    chart.context.beginPath();
    chart.context.rect(chart.left, 0, chart.width - chart.left - Chart.RIGHT + 4, chart.height);
    chart.context.clip();
    const painter = new BarPainter(chart.context);
    for (let index = 0; index < this.lanes.length; index++) this.paintLane(index, painter);
    chart.context.globalAlpha = 1;
    if (this.isActual) this.paintEvents();
    chart.context.restore();
  }

  paintNodes() {
    const { chart, lanes, tops } = this;
    let lastLabel = -Infinity;
    for (let first = 0, count = 0; first < lanes.length; count++) {
      const next = countBefore(lanes, (lane) => lane.node <= lanes[first].node);
      chart.context.fillStyle = colour("band");
      if (count % 2 === 0) chart.context.fillRect(0, tops[first], chart.width, tops[next] - tops[first]);
      const middle = (tops[first] + tops[next]) / 2;
      if (middle - lastLabel >= 13) {
        chart.sideLabel(this.timeline.run.nodes[lanes[first].node].label, middle, "ink");
        lastLabel = middle;
      }
      first = next;
    }
  }

  /** @param {number} index @param {BarPainter} painter */
  paintLane(index, painter) {
    const { context, width: right } = this.chart;
    const { view, run, found, chosen } = this.timeline;
    const x = this.chart.xScale(view);
    const { bars } = this.lanes[index];
    const room = this.tops[index + 1] - this.tops[index];
    const [y, height] = room > 4 ? [this.tops[index] + 1, room - 2] : [this.tops[index], room];
    let painted = -Infinity;
    context.textAlign = "left";
    for (
      let at = Math.max(0, countBefore(bars, (bar) => bar.start < view.from) - 1);
      at < bars.length && bars[at].start <= view.to;
      at++
    ) {
      const bar = bars[at];
      const [left, end] = [Math.max(x(bar.start), this.chart.left - 2), Math.min(x(bar.end), right)];
      const isHighlighted =
        bar.kind === "failed" || found?.has(bar.task) || (bar.task >= 0 && bar.task === chosen);
      // If many bars fall on one pixel, only one needs painting.
      if (end < painted + 0.5 && !isHighlighted) continue;
      const width = Math.max(end - left - (end - left > 4 ? 1 : 0), isHighlighted ? 3 : 1);
      painted = left + width;
      context.globalAlpha = found && !found.has(bar.task) ? 0.2 : 1;
      painter.paint(bar, run.tasks[bar.task]?.[2] ?? 0, [left, y, width, height]);
      if (bar.task < 0) continue;
      // A lane may be thinner than a pixel.
      context.fillStyle = painter.colours.ink;
      if (height < 4 && found?.has(bar.task) && found.size <= 1000) context.fillRect(left, y - 2, width, 5);
      if (bar.kind === "plain" && height >= 12 && width > 20)
        this.label(run.tasks[bar.task][0], left + 3, y + height / 2, width - 6);
      if (bar.task !== chosen) continue;
      context.strokeStyle = painter.colours.ink;
      context.lineWidth = 2;
      context.strokeRect(left, y, width, height);
    }
  }

  /** If the whole name does not fit, tries the part after the sweep's name. @param {string} name @param {number} x @param {number} y @param {number} room */
  label(name, x, y, room) {
    const { context } = this.chart;
    const fitting = [name, name.slice(name.indexOf(".") + 1)].find(
      (text) => context.measureText(text).width < room,
    );
    // The bars are light in either theme.
    context.fillStyle = "#10151c";
    if (fitting) context.fillText(fitting, x, y);
  }

  paintEvents() {
    const { chart } = this;
    const { view, run } = this.timeline;
    const x = chart.xScale(view);
    const bottom = chart.height - Chart.AXIS;
    for (const { time, isReplan } of run.events) {
      if (!isReplan)
        chart.line(
          [
            [x(time), Gantt.TOP],
            [x(time), bottom],
          ],
          "bad",
          1,
          [3, 3],
        );
      chart.text(isReplan ? "▾" : "!", x(time), 6, "center", isReplan ? "accent" : "bad");
    }
  }

  /** @param {number} x @param {number} y */
  describeAt(x, y) {
    const { view, run } = this.timeline;
    const [early, late] = [this.chart.valueAt(view, x - 3), this.chart.valueAt(view, x + 3)];
    if (y < Gantt.TOP && this.isActual) {
      const event = run.events.find(({ time }) => time >= early && time <= late);
      return event
        ? [`${event.isReplan ? "Planned again" : "Incident"} at ${duration(event.time)}`, event.what]
        : [];
    }
    const bars = this.lanes[countBefore(this.tops, (top) => top <= y) - 1]?.bars ?? [];
    const time = this.chart.valueAt(view, x);
    const next = countBefore(bars, (bar) => bar.start <= time);
    const bar = [bars[next - 1], bars[next]].find((near) => near && near.end >= early && near.start <= late);
    return x >= this.chart.left && bar ? bar.describe() : [];
  }

  /** Brings the bar into view, and shows its tooltip. @param {number} lane @param {number} at */
  choose(lane, at) {
    const bar = this.lanes[lane].bars[at];
    this.cursor = { lane, at };
    this.timeline.choose(bar);
    const place = this.chart.canvas.getBoundingClientRect();
    const x = Math.max(this.chart.xScale(this.timeline.view)(bar.start), this.chart.left);
    showTip(bar.describe(), place.left + x, place.top + this.tops[lane + 1] - 8);
  }

  /** @param {number} across @param {number} down */
  step(across, down) {
    if (this.lanes.length === 0) return;
    if (!this.cursor) return this.choose(0, 0);
    const lane = Math.max(0, Math.min(this.cursor.lane + down, this.lanes.length - 1));
    const { start } = this.lanes[this.cursor.lane].bars[this.cursor.at];
    const { bars } = this.lanes[lane];
    const at = down ? countBefore(bars, (bar) => bar.start <= start) - 1 : this.cursor.at + across;
    this.choose(lane, Math.max(0, Math.min(at, bars.length - 1)));
  }

  /** Returns false if the task has no bar in this chart. @param {number} task */
  chooseTask(task) {
    const lane = this.lanes.findIndex(({ bars }) => bars.some((bar) => bar.task === task));
    if (lane >= 0)
      this.choose(
        lane,
        this.lanes[lane].bars.findIndex((bar) => bar.task === task),
      );
    return lane >= 0;
  }
}
