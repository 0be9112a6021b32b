/** Draws the likely range as a band, with the lower bound, the prediction and the actual makespan on it. @param {Run} run */
function showRange(run) {
  const { predicted, makespan, range } = run;
  if (predicted === null) return;
  const actual = makespan ?? run.elapsed;
  const view = { from: 0, to: 1.06 * Math.max(range?.[1] ?? 0, predicted, actual, 0.001) };
  new Chart(find("#range"), 92, "The predicted range and the actual makespan on one axis", (chart) => {
    const x = chart.xScale(view);
    chart.timeAxis(view, 16);
    chart.sideLabel("predicted", 30, "ink");
    chart.context.fillStyle = colour("accent");
    chart.context.globalAlpha = 0.25;
    if (range) chart.context.fillRect(x(range[0]), 20, Math.max(x(range[1]) - x(range[0]), 2), 20);
    chart.context.globalAlpha = 1;
    chart.context.fillRect(x(0), 27, x(predicted) - x(0), 6);
    chart.line(
      [
        [x(predicted), 20],
        [x(predicted), 40],
      ],
      "accent",
      2.5,
    );
    if (actual > 0) chart.sideLabel(makespan === null ? "so far" : "actual", 55, "ink");
    chart.context.fillStyle = colour("ink");
    chart.context.fillRect(x(0), 52, x(actual) - x(0), 6);
    if (actual > 0)
      chart.line(
        [
          [x(actual), 45],
          [x(actual), 65],
        ],
        "ink",
        2.5,
      );
    chart.line(
      [
        [x(run.lowerBound), 14],
        [x(run.lowerBound), 70],
      ],
      "quiet",
      1,
      [3, 3],
    );
    chart.text("lower bound", x(run.lowerBound), 7, "center");
  });
}

/** Returns each node's mean number of busy cores in each of `count` slices of the view. @param {Run} run @param {View} view @param {number} count */
function busyCores(run, view, count) {
  const scale = count / (view.to - view.from);
  const changes = run.nodes.map(() => new Float64Array(count + 2));
  /** @param {number} node @param {number} time @param {number} cores */
  const change = (node, time, cores) => {
    const place = Math.max(0, Math.min((time - view.from) * scale, count));
    changes[node][Math.floor(place)] += cores * (1 - (place % 1));
    changes[node][Math.floor(place) + 1] += cores * (place % 1);
  };
  /** @type {[number, number[], number, number, ...unknown[]][]} */
  const spans =
    run.attempts.length > 0
      ? run.attempts
      : run.tasks.map((task, index) => [index, [task[4]], task[5], task[6]]);
  for (const [task, nodes, start, end] of spans) {
    for (const node of nodes) {
      change(node, start, run.tasks[task][3]);
      change(node, end, -run.tasks[task][3]);
    }
  }
  for (const own of changes) for (let place = 1; place < own.length; place++) own[place] += own[place - 1];
  return changes;
}

/** @param {Run} run @param {Timeline} timeline */
function showCoreUsage(run, timeline) {
  const { view } = timeline;
  // A partition only holds planned tasks.
  const shown = [...run.nodes.keys()].filter((node) => run.nodes[node].isReal || run.attempts.length === 0);
  const row = Math.min(40, 400 / shown.length);
  /** @type {Float64Array[]} */
  let busy = [];
  reveal("#use");
  const use = new Chart(
    find("#use .chart"),
    row * shown.length + Chart.AXIS,
    "Each node's busy cores over time",
    (chart) => {
      const count = Math.max(1, Math.floor(chart.width - chart.left - Chart.RIGHT));
      const height = row > 8 ? row - 4 : row;
      const [band, [accent]] = [colour("band"), colour("hues").split(" ")];
      busy = busyCores(run, view, count);
      chart.timeAxis(view);
      shown.forEach((node, lane) => {
        const { label, cores } = run.nodes[node];
        const bottom = (lane + 1) * row;
        if (lane % Math.ceil(13 / row) === 0) chart.sideLabel(label, bottom - height / 2, "ink");
        chart.context.fillStyle = band;
        chart.context.fillRect(chart.left, bottom - height, count, height);
        chart.context.beginPath();
        chart.context.moveTo(chart.left, bottom);
        for (let place = 0; place < count; place++)
          chart.context.lineTo(
            chart.left + place,
            bottom - height * Math.min(busy[node][place] / Math.max(cores, 1), 1),
          );
        chart.context.lineTo(chart.left + count, bottom);
        chart.context.fillStyle = accent;
        chart.context.fill();
      });
    },
  );
  use.onHover((x, y) => {
    const node = shown[Math.floor(y / row)];
    const cores = busy[node]?.[Math.floor(x - use.left)];
    if (cores === undefined) return [];
    const { label, speed, cores: all } = run.nodes[node];
    return [
      `${label}, speed ${threeDigits(speed)}`,
      `${Math.abs(cores).toFixed(1)} of ${counted(all, "core")} busy at ${duration(use.valueAt(view, x))}`,
    ];
  });
  timeline.addTimeChart(use);
}

/** @param {Run} run @param {Timeline} timeline */
function showScatter(run, timeline) {
  const SHORTEST = 0.001;
  const took = actualTimes(run);
  const points = [...took.keys()]
    .filter((task) => run.tasks[task][1] === "succeeded")
    .map((task) => ({
      task,
      predicted: Math.max(run.tasks[task][6] - run.tasks[task][5], SHORTEST),
      actual: Math.max(took.get(task) ?? 0, SHORTEST),
      x: 0,
      y: 0,
    }));
  if (points.length === 0) return;
  const logs = points.flatMap(({ predicted, actual }) => [Math.log10(predicted), Math.log10(actual)]);
  const view = {
    from: Math.floor(logs.reduce((a, b) => Math.min(a, b)) - 0.05),
    to: Math.ceil(logs.reduce((a, b) => Math.max(a, b)) + 0.05),
  };
  reveal("#scatter");
  const scatter = new Chart(
    find("#scatter .chart"),
    300,
    "Each task's actual time over its predicted time; the table of tasks has the figures",
    (chart) => {
      const x = chart.xScale(view);
      const bottom = chart.height - Chart.AXIS - 14;
      /** @param {number} log */
      const y = (log) => bottom - ((log - view.from) / (view.to - view.from)) * (bottom - 26);
      for (let log = view.from; log <= view.to; log++) {
        chart.line(
          [
            [x(log), y(view.to)],
            [x(log), bottom],
          ],
          "line",
        );
        chart.line(
          [
            [x(view.from), y(log)],
            [x(view.to), y(log)],
          ],
          "line",
        );
        chart.text(duration(10 ** log), x(log), bottom + 12, "center");
        chart.sideLabel(duration(10 ** log), y(log));
      }
      chart.line(
        [
          [x(view.from), y(view.from)],
          [x(view.to), y(view.to)],
        ],
        "quiet",
        1,
        [4, 4],
      );
      chart.text("actual", Chart.LEFT - 8, 8, "right");
      chart.text("predicted", x(view.to), chart.height - 7, "right");
      const { hues, colours } = new BarPainter(chart.context);
      const painted = new Set();
      chart.context.strokeStyle = colours.quiet;
      chart.context.lineWidth = 0.5;
      for (const point of points) {
        [point.x, point.y] = [x(Math.log10(point.predicted)), y(Math.log10(point.actual))];
        const pixel = Math.round(point.x / 2) * 1000 + Math.round(point.y / 2);
        if (painted.has(pixel) || (timeline.found && !timeline.found.has(point.task))) continue;
        painted.add(pixel);
        chart.context.beginPath();
        chart.context.arc(point.x, point.y, 3.5, 0, 2 * Math.PI);
        chart.context.fillStyle = hues[run.tasks[point.task][2] % hues.length];
        chart.context.fill();
        chart.context.stroke();
      }
    },
  );
  scatter.onHover((x, y) => {
    const point = points.find(
      (any) => Math.hypot(any.x - x, any.y - y) < 5 && (!timeline.found || timeline.found.has(any.task)),
    );
    return point
      ? [run.tasks[point.task][0], `predicted ${duration(point.predicted)}, took ${duration(point.actual)}`]
      : [];
  });
  timeline.charts.push(scatter);
}

/** Maps each task to the time of its last attempt, with the earlier iterations and checkpoints that it went on from. @param {Run} run */
function actualTimes(run) {
  /** @type {Map<number, number>} */
  const times = new Map();
  let earlier = 0;
  run.attempts.forEach(([task, , start, end, outcome], index) => {
    if (run.attempts[index - 1]?.[0] !== task) earlier = 0;
    times.set(task, earlier + end - start);
    if (outcome === "again" || outcome === "checkpoint") earlier += end - start;
  });
  return times;
}

/** @param {Run} run */
function showForecast(run) {
  const { forecasts, elapsed, makespan } = run;
  if (forecasts.length === 0 || elapsed === 0) return;
  const view = { from: 0, to: elapsed };
  const ends = { from: 0, to: 1.1 * forecasts.reduce((most, [, end]) => Math.max(most, end), elapsed) };
  reveal("#forecast");
  const forecast = new Chart(
    find("#forecast .chart"),
    300,
    "The estimate of the makespan over the run",
    (chart) => {
      const x = chart.xScale(view);
      /** @param {number} end */
      const y = (end) => (chart.height - Chart.AXIS) * (1 - end / ends.to);
      chart.timeAxis(view);
      for (const [end, label] of timeTicks(ends, 6)) {
        chart.line(
          [
            [x(0), y(end)],
            [x(elapsed), y(end)],
          ],
          "line",
        );
        if (y(end) > 6) chart.sideLabel(label, y(end));
      }
      if (makespan !== null) {
        chart.line(
          [
            [x(0), y(makespan)],
            [x(elapsed), y(makespan)],
          ],
          "ink",
          1,
          [4, 4],
        );
        chart.text(
          `actual, ${duration(makespan)}`,
          x(0) + 4,
          y(makespan) + (forecasts[0][1] > makespan ? 10 : -9),
          "left",
          "ink",
        );
      }
      chart.line(
        forecasts.flatMap(([time, end], index) => [
          [x(time), y(end)],
          [x(forecasts[index + 1]?.[0] ?? elapsed), y(end)],
        ]),
        "accent",
        2,
      );
    },
  );
  forecast.onHover((x) => {
    const time = forecast.valueAt(view, x);
    const made = forecasts[countBefore(forecasts, ([when]) => when <= time) - 1];
    return made ? [`${duration(made[1])} in all`, `as estimated at ${duration(made[0])}`] : [];
  });
}
