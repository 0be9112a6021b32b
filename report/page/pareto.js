/** @param {HTMLElement} container @param {Pareto["front"]} front */
function drawFront(container, front) {
  const TOP = 28;
  const view = { from: 0, to: front[front.length - 1].makespan * 1.04 || 1 };
  const ticks = roundTicks(front[0].cost || 1);
  /** @param {Chart} chart @param {number} cost */
  const y = (chart, cost) => TOP + (chart.height - Chart.AXIS - TOP) * (1 - cost / ticks[ticks.length - 1]);
  const label = `${counted(front.length, "plan")} by makespan and cost; the table below lists some`;
  const chart = new Chart(container, 420, label, (own) => {
    const x = own.xScale(view);
    own.timeAxis(view, TOP);
    own.sideLabel("cost", 8);
    for (const cost of ticks) {
      own.line(
        [view.from, view.to].map((time) => [x(time), y(own, cost)]),
        "line",
      );
      own.sideLabel(money(cost), y(own, cost));
    }
    const steps = front.flatMap(({ makespan, cost }, index) => [
      [x(makespan), y(own, front[Math.max(index - 1, 0)].cost)],
      [x(makespan), y(own, cost)],
    ]);
    own.line(steps, "quiet");
    for (const { makespan, cost, knee } of [...front].sort(
      (one, other) => Number(one.knee) - Number(other.knee),
    )) {
      own.context.beginPath();
      own.context.arc(x(makespan), y(own, cost), knee ? 7 : 3, 0, 2 * Math.PI);
      own.context.fillStyle = colour(knee ? "bad" : "accent");
      own.context.fill();
      const isLeft = x(makespan) < own.width / 2;
      if (knee)
        own.text(
          `knee: ${duration(makespan)} for ${money(cost)}`,
          x(makespan) + (isLeft ? 12 : -12),
          y(own, cost) - 14,
          isLeft ? "left" : "right",
          "ink",
        );
    }
  });
  chart.onHover((across, down) => {
    const x = chart.xScale(view);
    const distances = front.map(({ makespan, cost }) =>
      Math.hypot(x(makespan) - across, y(chart, cost) - down),
    );
    const index = distances.indexOf(Math.min(...distances));
    const { makespan, cost, reliability } = front[index];
    const lines = [
      `plan ${index + 1}`,
      `${duration(makespan)} for ${money(cost)}`,
      `reliability ${threeDigits(reliability)}`,
    ];
    return distances[index] < 30 ? lines : [];
  });
}

/** @param {Pareto} pareto */
function showPareto({ platform, algorithm, caveats, front, rows }) {
  const [fastest, cheapest] = [front[0], front[front.length - 1]];
  find("#subtitle").textContent = `${counted(front.length, "plan")} on ${platform}, by ${algorithm}`;
  find("#why").textContent =
    front.length === 1
      ? `One plan is both the fastest and the cheapest: ${duration(fastest.makespan)} for ${money(fastest.cost)}.`
      : `From ${duration(fastest.makespan)} for ${money(fastest.cost)} to ${duration(cheapest.makespan)} for ${money(cheapest.cost)}.`;
  find("#caveats").append(...caveats.map((caveat) => make("li", "", caveat)));
  const section = reveal("#front");
  drawFront(find("#front .chart"), front);
  section.append(makeTable(rows[0], rows.slice(1)));
}
