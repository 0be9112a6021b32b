/** @param {Allocation} allocation */
function jobLabel({ job, partition }) {
  return `job ${job} in ${partition}`;
}

/** @param {Allocation} allocation */
function describeJob(allocation) {
  const { nodes, size, state, asked, start, end } = allocation;
  return [
    jobLabel(allocation),
    nodes ? `${size}, on ${nodes}` : size,
    `asked for at ${duration(asked)}, queued for ${duration((start ?? end) - asked)}`,
    start === null ? state : `held for ${duration(end - start)}, from ${duration(start)}`,
  ];
}

/** Draws a row for each further job, on the timeline's axis. @param {Allocation[]} jobs @param {Timeline} timeline */
function showJobChart(jobs, timeline) {
  const row = Math.min(22, 420 / jobs.length);
  const label = "When each further job was asked for, queued and held; the table below has the figures";
  const chart = new Chart(
    find("#allocations .chart"),
    row * jobs.length + Chart.AXIS,
    label,
    ({ context }) => {
      const scale = chart.xScale(timeline.view);
      const right = chart.width - Chart.RIGHT;
      /** @param {number} from @param {number} to @param {number} middle @param {number} height */
      const fill = (from, to, middle, height) => {
        if (to < timeline.view.from || from > timeline.view.to) return;
        const left = Math.max(scale(from), chart.left);
        context.fillRect(left, middle - height / 2, Math.max(Math.min(scale(to), right) - left, 2), height);
      };
      const [waiting, held] = [colour("warn"), colour("accent")];
      chart.timeAxis(timeline.view);
      jobs.forEach((job, lane) => {
        const middle = (lane + 0.5) * row;
        if (lane % Math.ceil(13 / row) === 0) chart.sideLabel(jobLabel(job), Math.max(middle, 6), "ink");
        context.fillStyle = waiting;
        fill(job.asked, job.asked, middle, 0.5 * row);
        fill(job.asked, job.start ?? job.end, middle, Math.min(2, 0.3 * row));
        context.fillStyle = held;
        if (job.start !== null) fill(job.start, job.end, middle, 0.7 * row);
      });
    },
  );
  chart.onHover((_, y) => {
    const job = jobs[Math.floor(y / row)];
    return job ? describeJob(job) : [];
  });
  timeline.addTimeChart(chart);
}

/** @param {Run} run @param {Timeline} timeline */
function showAllocations(run, timeline) {
  if (run.allocations.length === 0) return;
  showJobChart(run.allocations, timeline);
  const headings = ["Job", "Partition", "Asked at", "Waited", "Held", "State", "Nodes", "Size"];
  reveal("#allocations").append(
    makeListing(
      "job",
      headings,
      run.allocations,
      ({ job, partition, nodes, size, state, asked, start, end }) => [
        job,
        partition,
        duration(asked),
        duration((start ?? end) - asked),
        start === null ? "" : duration(end - start),
        state,
        nodes,
        size,
      ],
    ),
  );
}
