/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  for (const chart of Chart.all) chart.drawSoon();
}

function main() {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  setTheme(preference.matches);
  preference.onchange = () => setTheme(preference.matches);
  find("#theme").onclick = () => setTheme(document.documentElement.dataset.theme === "light");

  /** @type {PageData} */
  const { run, comparison, pareto, scaling } = JSON.parse(find("#data").textContent ?? "{}");
  find("#title").textContent = run?.name ?? pareto?.name ?? scaling?.name ?? "Algorithms compared";
  document.title = `${find("#title").textContent} · weft`;
  if (run) showRun(run);
  if (pareto) showPareto(pareto);
  if (scaling) showScaling(scaling);
  if (comparison) showComparison(comparison);
}

main();
