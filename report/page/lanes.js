/** Finds by binary search how many items come before the first that fails the test. @template T @param {T[]} items @param {(item: T) => boolean} isBefore */
function countBefore(items, isBefore) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Each bar takes the first lane that is free. @param {Bar[]} bars @param {number} node @param {boolean} isForTransfers */
function packLanes(bars, node, isForTransfers) {
  const mostLanes = isForTransfers ? 2 : 256;
  /** @type {Lane[]} */
  const lanes = [];
  for (const bar of bars.sort((one, other) => one.start - other.start || one.end - other.end)) {
    // Rounding may make neighbours overlap a little.
    let lane = lanes.find(({ bars }) => bars[bars.length - 1].end <= bar.start + 2e-4);
    if (!lane && lanes.length < mostLanes) lanes.push({ node, isForTransfers, bars: [] });
    lane ??= lanes[lanes.length - 1];
    lane.bars.push(bar);
  }
  return lanes;
}

/** @param {Run} run @param {number} task */
function plannedText(run, task) {
  const [, , , , node, start, end] = run.tasks[task];
  return `planned: ${duration(end - start)} on ${run.nodes[node].name}, from ${duration(start)}`;
}

/** @param {Run} run */
function plannedLanes(run) {
  /** @type {Bar[][]} */
  const bars = run.nodes.map(() => []);
  run.tasks.forEach(([name, , , , node, start, end], task) => {
    if (end > start)
      bars[node].push({
        task,
        start,
        end,
        kind: "plain",
        isCritical: false,
        describe: () => [name, plannedText(run, task)],
      });
  });
  return bars.flatMap((own, node) => packLanes(own, node, false));
}

/** @param {string} outcome */
function isFailedAttempt(outcome) {
  return !["success", "again", "checkpoint", "declined", "has_read", "running"].includes(outcome);
}

/** @param {Run} run */
function actualLanes(run) {
  /** @type {Bar[][]} */
  const attempts = run.nodes.map(() => []);
  /** @type {Bar[][]} */
  const transfers = run.nodes.map(() => []);
  for (const [task, nodes, start, end, outcome, isCritical] of run.attempts) {
    const describe = () => [
      run.tasks[task][0],
      `actual: ${duration(end - start)} on ${nodes.map((node) => run.nodes[node].label).join(", ")}, from ${duration(start)}`,
      plannedText(run, task),
      outcome.replaceAll("_", " ") + (isCritical ? ", on the critical path" : ""),
    ];
    const usualKind = outcome === "running" ? "running" : "plain";
    for (const node of nodes)
      attempts[node].push({
        task,
        start,
        end,
        kind: isFailedAttempt(outcome) ? "failed" : usualKind,
        isCritical: isCritical > 0,
        describe,
      });
  }
  for (const [path, from, to, start, end, bytes] of run.transfers) {
    const describe = () => [
      path,
      `${byteSize(bytes)} from ${run.nodes[from].name} to ${run.nodes[to].name} in ${duration(end - start)}`,
    ];
    transfers[to].push({ task: -1, start, end, kind: "transfer", isCritical: false, describe });
  }
  return run.nodes.flatMap((_, node) => [
    ...packLanes(attempts[node], node, false),
    ...packLanes(transfers[node], node, true),
  ]);
}
