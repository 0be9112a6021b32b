/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** A canvas that fills its container's width, and is drawn again when that or the theme changes. */
class Chart {
  /** @type {Chart[]} */
  static all = [];
  static LEFT = 84;
  static RIGHT = 18;
  static AXIS = 22;

  /** @param {HTMLElement} container @param {number} height @param {string} label @param {(chart: Chart) => void} paint */
  constructor(container, height, label, paint) {
    this.canvas = make("canvas");
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.height = height;
    this.width = 0;
    this.left = Chart.LEFT;
    /** The left margin grows to hold these. @type {string[]} */
    this.sideLabels = [];
    this.paint = paint;
    this.isDrawPending = false;
    this.canvas.style.height = `${height}px`;
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", label);
    container.append(this.canvas);
    Chart.all.push(this);
    new ResizeObserver(() => this.draw()).observe(container);
  }

  draw() {
    this.width = this.canvas.clientWidth;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.font = "12px system-ui, sans-serif";
    this.context.textBaseline = "middle";
    const widest = this.sideLabels.reduce((most, words) => Math.max(most, this.widthOf(words)), 0);
    this.left = Math.max(Chart.LEFT, Math.min(Math.ceil(widest) + 12, Math.floor(0.4 * this.width), 220));
    this.paint(this);
  }

  drawSoon() {
    if (this.isDrawPending) return;
    this.isDrawPending = true;
    requestAnimationFrame(() => {
      this.isDrawPending = false;
      this.draw();
    });
  }

  /** @param {View} view @returns {(value: number) => number} */
  xScale(view) {
    const scale = (this.width - this.left - Chart.RIGHT) / (view.to - view.from);
    return (value) => this.left + (value - view.from) * scale;
  }

  /** The inverse of `xScale`. @param {View} view @param {number} x */
  valueAt(view, x) {
    return view.from + ((x - this.left) / (this.width - this.left - Chart.RIGHT)) * (view.to - view.from);
  }

  /** @param {string} words @param {number} x @param {number} y @param {CanvasTextAlign} align */
  text(words, x, y, align = "left", ink = "quiet") {
    this.context.fillStyle = colour(ink);
    this.context.textAlign = align;
    this.context.fillText(words, x, y);
  }

  /** Draws text in the left margin. A long name loses its start, because names differ at their ends. @param {string} words @param {number} y */
  sideLabel(words, y, ink = "quiet") {
    let shown = words;
    for (let cut = 1; cut < words.length && this.widthOf(shown) > this.left - 10; cut++)
      shown = `…${words.slice(cut)}`;
    this.text(shown, this.left - 8, y, "right", ink);
  }

  /** @param {string} words */
  widthOf(words) {
    return this.context.measureText(words).width;
  }

  /** @param {number[][]} points @param {string} ink @param {number[]} dashes */
  line(points, ink, width = 1, dashes = []) {
    const { context } = this;
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.strokeStyle = colour(ink);
    context.lineWidth = width;
    context.setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  /** Draws grid lines down from `top`, and times along the bottom. @param {View} view */
  timeAxis(view, top = 0) {
    const x = this.xScale(view);
    const bottom = this.height - Chart.AXIS;
    for (const [time, label] of timeTicks(view, (this.width - this.left + Chart.LEFT) / 110)) {
      this.line(
        [
          [x(time), top],
          [x(time), bottom + 3],
        ],
        "line",
      );
      this.text(label, x(time), bottom + 13, "center");
    }
  }

  /** @param {(x: number, y: number) => string[]} describe */
  onHover(describe) {
    this.canvas.addEventListener("pointermove", (event) =>
      showTip(describe(event.offsetX, event.offsetY), event.clientX, event.clientY),
    );
    this.canvas.addEventListener("pointerleave", () => showTip([]));
  }
}

/** @param {View} view @param {number} most @returns {[number, string][]} */
function timeTicks(view, most) {
  const least = (view.to - view.from) / Math.max(most, 2);
  const decade = 10 ** Math.floor(Math.log10(least));
  const round =
    least < 10
      ? [decade, 2 * decade, 5 * decade, 10 * decade]
      : [10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200];
  const step = round.find((any) => any >= least) ?? 86400 * Math.ceil(least / 86400);
  const first = Math.ceil(view.from / step);
  return Array.from({ length: Math.max(0, Math.floor(view.to / step) - first + 1) }, (_, index) => {
    const time = (first + index) * step;
    return [time, time === 0 ? "0" : tickLabel(time, step)];
  });
}

/** Returns ticks from zero to just past `most`, in round steps. @param {number} most */
function roundTicks(most) {
  const decade = 10 ** Math.floor(Math.log10(most / 5));
  const step = [1, 2, 5, 10].map((factor) => factor * decade).find((any) => any * 6 >= most) ?? decade;
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => index * step);
}
