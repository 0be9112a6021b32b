/** @param {Comparison} comparison */
function showComparison({ recommendation, caveats, standings, results }) {
  /** @param {string} heading @param {string} remark @param {Parameters<typeof makeBars>[0]} rows */
  const add = (heading, remark, rows) =>
    find("#comparison").append(
      make("section", "", make("h2", "", heading), make("p", "quiet", remark), makeBars(rows)),
    );
  const pairs = results.length / standings.length;
  find("#subtitle").textContent =
    `${counted(standings.length, "algorithm")} on ${counted(pairs, "pair")} of a workflow and a platform`;
  find("#why").textContent = `${recommendation.reason[0].toUpperCase()}${recommendation.reason.slice(1)}.`;
  find("#caveats").append(...caveats.map((caveat) => make("li", "", caveat)));

  add(
    "Makespan above the best",
    "The geometric mean over all pairs, and the worst pair.",
    standings.map(({ algorithm, geometric_mean: mean, worst }) => ({
      label: algorithm,
      text: `${percentChange(mean)}, at worst ${percentChange(worst)}`,
      value: mean - 1,
    })),
  );
  add(
    "Planning time",
    "Over all pairs.",
    standings.map(({ algorithm, planning_seconds: value }) => ({
      label: algorithm,
      text: duration(value),
      value,
    })),
  );
  for (let first = 0; first < results.length; first += standings.length) {
    const own = results
      .slice(first, first + standings.length)
      .sort((one, other) => one.makespan - other.makespan);
    const { workflow, platform, lower_bound: bound } = own[0];
    add(`${workflow} on ${platform}`, "Makespan.", [
      ...own.map(({ algorithm, makespan }) => ({
        label: algorithm,
        text: duration(makespan),
        value: makespan,
      })),
      { label: "lower bound", text: duration(bound), value: bound, isTotal: true, isLate: true },
    ]);
  }
}
