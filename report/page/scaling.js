/**
 * Plots one measure against the total cores, on a log axis. A line joins the sizes with equal cores per node.
 * @param {HTMLElement} container @param {Scaling} scaling @param {string} label
 * @param {(point: ScalingPoint) => [number, number]} valueAndIdeal @param {(value: number) => string} format
 */
function drawScaling(container, { points, recommended }, label, valueAndIdeal, format) {
  const TOP = 14;
  /** @param {ScalingPoint} point */
  const place = (point) => Math.log2(point.nodes * point.cores);
  const view = { from: place(points[0]) - 0.25, to: place(points[points.length - 1]) + 0.25 };
  const ticks = roundTicks(Math.max(...points.flatMap(valueAndIdeal)));
  /** @param {Chart} chart @param {number} value */
  const y = (chart, value) =>
    TOP + (chart.height - 2 * Chart.AXIS - TOP) * (1 - value / ticks[ticks.length - 1]);
  /** @param {Chart} chart @param {ScalingPoint} point @param {number} which */
  const spot = (chart, point, which = 0) => [
    chart.xScale(view)(place(point)),
    y(chart, valueAndIdeal(point)[which]),
  ];
  const hasOneNodeCount = points.every(({ nodes }) => nodes === points[0].nodes);

  const chart = new Chart(container, 260, `${label} by cores; the table has the figures`, (own) => {
    for (const tick of ticks) {
      own.line(
        [view.from, view.to].map((end) => [own.xScale(view)(end), y(own, tick)]),
        "line",
      );
      own.sideLabel(format(tick), y(own, tick));
    }
    own.text("cores in all", (own.width + Chart.LEFT) / 2, own.height - 10, "center");
    own.line(
      points.map((point) => spot(own, point, 1)),
      "quiet",
      1.5,
      [5, 4],
    );
    for (const cores of new Set(points.map((point) => point.cores))) {
      const joined = points.filter((point) => hasOneNodeCount || point.cores === cores);
      own.line(
        joined.map((point) => spot(own, point)),
        "accent",
        1.5,
      );
    }
    let labelledUpTo = 0;
    for (const point of points) {
      const [across, down] = spot(own, point);
      if (across > labelledUpTo) {
        own.text(String(point.nodes * point.cores), across, y(own, 0) + 13, "center");
        labelledUpTo = across + 28;
      }
      const isBest = point.nodes === recommended?.nodes && point.cores === recommended.cores;
      own.context.beginPath();
      own.context.arc(across, down, isBest ? 7 : 4, 0, 2 * Math.PI);
      own.context.strokeStyle = colour("accent");
      own.context.fillStyle = colour(point.estimated ? "card" : "accent");
      own.context.fill();
      own.context.stroke();
    }
  });
  chart.onHover((across, down) => {
    const distances = points.map((point) =>
      Math.hypot(spot(chart, point)[0] - across, spot(chart, point)[1] - down),
    );
    const point = points[distances.indexOf(Math.min(...distances))];
    const [value, ideal] = valueAndIdeal(point).map(format);
    const lines = [
      `${counted(point.nodes, "node")} × ${counted(point.cores, "core")}`,
      `${value}${point.estimated ? ", estimated" : ""}; ideal ${ideal}`,
    ];
    return Math.min(...distances) < 30 ? lines : [];
  });
}

/** @param {Scaling} scaling */
function showScaling(scaling) {
  const { points, rows, conclusion, caveats, recommended } = scaling;
  find("#subtitle").textContent = `A scaling study of ${counted(points.length, "size")}`;
  find("#why").textContent = conclusion;
  find("#caveats").append(...caveats.map((caveat) => make("li", "", caveat)));
  reveal("#sizes").append(makeTable(rows[0], rows.slice(1)));
  if (!recommended) return;
  /** @param {string} id */
  const chartIn = (id) => reveal(id).appendChild(make("div", "chart"));
  drawScaling(
    chartIn("#speedup"),
    scaling,
    "Speed-up",
    (point) => [point.speedup, point.ideal_speedup],
    threeDigits,
  );
  drawScaling(chartIn("#time"), scaling, "Time", (point) => [point.seconds, point.ideal_seconds], duration);
  drawScaling(
    chartIn("#efficiency"),
    scaling,
    "Efficiency",
    (point) => [100 * point.efficiency, 100],
    (share) => `${threeDigits(share)} %`,
  );
}
