/** @param {Run} run */
function showSummary(run) {
  const state = reveal("#state");
  state.textContent = `${STATE_SYMBOLS[run.state]} ${run.state}`;
  state.className = run.state;
  const hosts = new Set(run.nodes.filter((node) => node.isReal).map((node) => node.name));
  const size =
    run.tasks.length > 0 && `${counted(run.tasks.length, "task")} on ${counted(hosts.size, "node")}`;
  find("#subtitle").textContent = [size, run.job && `job ${run.job}`, run.started, run.reason]
    .filter(Boolean)
    .join(" · ");
  const unexplained =
    run.state === "planned"
      ? `This is a plan by ${run.algorithm}; nothing has run.`
      : "No task has ended yet.";
  find("#why").textContent = run.why || unexplained;

  const { predicted, makespan, range } = run;
  const cores = run.coreSecondsUsed + run.coreSecondsIdle;
  /** @param {string} label @param {string} value */
  const add = (label, value, remark = "") =>
    find("#figures").append(
      make("div", "", make("dt", "", label), make("dd", "", value), make("dd", "quiet", remark)),
    );
  if (predicted !== null)
    add(
      "Predicted",
      duration(predicted),
      range ? `likely ${duration(range[0])} to ${duration(range[1])}` : "",
    );
  if (makespan !== null)
    add(
      "Actual",
      duration(makespan),
      predicted && run.state === "succeeded" ? percentChange(makespan / predicted) : "",
    );
  if (run.state === "running")
    add(
      "So far",
      duration(run.elapsed),
      run.forecasts.length > 0 ? `of about ${duration(run.forecasts[run.forecasts.length - 1][1])}` : "",
    );
  if (run.cost?.actual === null) add("Predicted cost", money(run.cost.predicted));
  else if (run.cost)
    add(
      run.makespan === null ? "Cost so far" : "Cost",
      money(run.cost.actual),
      `predicted ${money(run.cost.predicted)}`,
    );
  for (const [name, description] of run.objectives) {
    const [value] = description.split(/,? /);
    add(name[0].toUpperCase() + name.slice(1), value, description.slice(value.length).replace(/^,? /, ""));
  }
  if (run.tasks.length > 0) add("Lower bound", duration(run.lowerBound), "with these estimates");
  if (run.state !== "planned")
    add(
      "Queue wait",
      run.queueWait === null ? "–" : duration(run.queueWait),
      run.queueWait === null ? "it had no job of its own" : "not in the makespan",
    );
  for (const [label, seconds] of /** @type {const} */ ([
    ["Core-hours used", run.coreSecondsUsed],
    ["Core-hours idle", run.coreSecondsIdle],
  ])) {
    const hours = seconds > 0 && seconds < 3.6 ? "< 0.001" : threeDigits(Math.round(seconds / 3.6) / 1000);
    if (cores > 0) add(label, hours, `${Math.round((100 * seconds) / cores)} % of those held`);
  }
  const notes = [...(run.basis ? [`the prediction rests on ${run.basis}`] : []), ...run.caveats];
  find("#caveats").append(...notes.map((note) => make("li", "", note[0].toUpperCase() + note.slice(1))));
}

/** @param {Run} run */
function showError(run) {
  if (run.parts.length === 0) return;
  const total = { label: "in all", seconds: run.parts.reduce((sum, part) => sum + part.seconds, 0) };
  reveal("#error").append(
    makeBars(
      [...run.parts, total].map((part) => ({
        label: part.label,
        text: signedDuration(part.seconds),
        value: part.seconds,
        isLate: part.seconds > 0,
        isTotal: part === total,
      })),
    ),
  );
}

/** @param {Run} run */
function showFailures(run) {
  const MOST_OPEN = 3;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours start with one
  const TERMINAL_CODE = /\x1b\[[0-9;?]*[A-Za-z]/g;
  run.failures.forEach(({ task, state, attemptCount, attempts }, index) => {
    const heading = make(
      "summary",
      "",
      make("b", "", task),
      " ",
      make("span", state, `${STATE_SYMBOLS[state]} ${state}`),
      ` after ${counted(attemptCount, "attempt")}: ${attempts[attempts.length - 1].cause}`,
    );
    const details = make("details", "", heading);
    details.open = state === "failed" && index < MOST_OPEN;
    for (const { number, node, cause, output } of attempts) {
      details.append(make("p", "", `Attempt ${number} on ${node}: ${cause}`));
      if (!output) continue;
      const printed = make("pre", "", output.replace(TERMINAL_CODE, ""));
      printed.tabIndex = 0;
      details.append(printed);
    }
    reveal("#failures").append(details);
  });
}

/** A long table is truncated, and starts collapsed. @template T @param {string} noun @param {string[]} headings @param {T[]} items @param {(item: T) => (Node | string)[]} rowOf */
function makeListing(noun, headings, items, rowOf) {
  const [MOST_ROWS, MOST_UNFOLDED] = [500, 12];
  const heading =
    counted(items.length, noun) + (items.length > MOST_ROWS ? `; the first ${MOST_ROWS} are listed` : "");
  const details = make(
    "details",
    "",
    make("summary", "", heading),
    makeTable(headings, items.slice(0, MOST_ROWS).map(rowOf)),
  );
  details.open = items.length <= MOST_UNFOLDED;
  return details;
}

/** Returns a function that fills the table with the given tasks. @param {Run} run */
function taskLister(run) {
  const took = actualTimes(run);
  const nodes = new Map(run.attempts.map(([task, own]) => [task, own[0]]));
  const place = reveal("#tasks").appendChild(make("div"));
  return (/** @type {number[]} */ tasks) =>
    place.replaceChildren(
      makeListing("task", ["Task", "State", "Planned on", "Predicted", "Ran on", "Actual"], tasks, (task) => {
        const [name, state, , , node, start, end] = run.tasks[task];
        const [ranOn, time] = [nodes.get(task), took.get(task)];
        return [
          name,
          make("span", state, `${STATE_SYMBOLS[state]} ${state}`),
          run.nodes[node].name,
          duration(end - start),
          ranOn === undefined ? "" : run.nodes[ranOn].name,
          time === undefined ? "" : duration(time),
        ];
      }),
    );
}

/** @param {Run} run */
function showRun(run) {
  showSummary(run);
  showRange(run);
  showFailures(run);
  showError(run);
  if (run.advice.length > 0)
    reveal("#advice").lastElementChild?.append(...run.advice.map((text) => make("li", "", text)));
  if (run.tasks.length === 0) return;
  const timeline = new Timeline(run, taskLister(run));
  timeline.search(null);
  showGraph(run, (box) => {
    timeline.search((task) => task[2] === box);
    find("#search").focus();
  });
  showCoreUsage(run, timeline);
  showScatter(run, timeline);
  showForecast(run);
  showAllocations(run, timeline);
  if (run.events.length === 0) return;
  const events = [...run.events].sort((one, other) => one.time - other.time);
  reveal("#events").append(
    makeListing("event", ["At", "What"], events, ({ time, isReplan, what }) => [
      duration(time),
      isReplan ? `planned again: ${what}` : what,
    ]),
  );
}
