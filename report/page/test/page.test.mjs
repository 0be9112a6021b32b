// Opens real reports in headless Chromium. weft and chromium are found on the PATH. With WEFT_SCREENSHOTS set to a folder, it keeps a picture of each.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "weft-page-"));
const sh = (script) =>
  execFileSync("bash", ["-ec", script], {
    cwd: folder,
    env: { ...process.env, XDG_STATE_HOME: folder },
    stdio: "pipe",
  })
    .toString()
    .trim();
const browser = await chromium.launch({
  executablePath: sh("command -v chromium"),
  args: ["--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs the commands, which write page.html, and gives the open page to `check`. It must ask for nothing else, and raise no error. */
async function withPage(name, workflow, commands, check) {
  writeFileSync(join(folder, "flow.yaml"), workflow);
  sh(commands);
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.url().endsWith("page.html") || troubles.push(request.url()));
  await page.goto(pathToFileURL(join(folder, "page.html")).href);
  await check(page);
  if (process.env.WEFT_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.WEFT_SCREENSHOTS, `${name}.png`), fullPage: true });
  await page.close();
  assert.deepEqual(troubles, []);
}

const pixelsOf = async (page, selector) => {
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
  return page.$eval(`${selector} canvas`, (canvas) => canvas.toDataURL());
};

const HOSTILE = "</script><img src=x onerror=alert(1)><!--";
const FAILING = `
name: "${HOSTILE}"
defaults: {estimate: 50ms, retry_delay: 50ms}
tasks:
  make: {foreach: {i: 1..4}, run: sleep 0.1; echo > $WEFT_LOCAL/$i, outputs: [$WEFT_LOCAL/$i]}
  "<b>bad</b>": {inputs: [$WEFT_LOCAL/*], run: "sleep 0.1; echo '${HOSTILE}'; exit 3", retries: 1}
  next: {after: "<b>bad</b>", run: "true"}
`;
const RUN = "weft run flow.yaml --agents 2 --cores 1 || true; weft report -o page.html";

test("a failed run shows its cause and output, and names stay text", () =>
  withPage("failed", FAILING, RUN, async (page) => {
    assert.equal(await page.textContent("h1"), HOSTILE);
    assert.equal(await page.textContent("#state"), "✕ failed");
    assert.match(
      await page.textContent("#failures summary"),
      /<b>bad<\/b> ✕ failed after 2 attempts: exit status 3/,
    );
    assert.deepEqual(await page.locator("#failures pre").allTextContents(), [`${HOSTILE}\n`, `${HOSTILE}\n`]);
    assert.deepEqual(await page.locator("#boxes button").allTextContents(), [
      "make✓ 4 succeeded",
      "<b>bad</b>✕ 1 failed",
      "next⊘ 1 blocked",
    ]);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("#error tr").count(), 9);
  }));

test("the timeline answers to the keyboard, the pointer, search and the theme", () =>
  withPage("dark", FAILING, RUN, async (page) => {
    await page.focus("#actual canvas");
    await page.keyboard.press("ArrowRight");
    const first = await page.textContent("#tip");
    assert.match(first, /^make\.\dactual: .* on local1.*planned: /);
    await page.keyboard.press("ArrowRight");
    assert.notEqual(await page.textContent("#tip"), first);

    const whole = await pixelsOf(page, "#planned");
    await page.keyboard.press("+");
    assert.notEqual(await pixelsOf(page, "#planned"), whole);
    await page.click("#zoom-all");
    assert.equal(await pixelsOf(page, "#planned"), whole);

    await page.hover("#planned canvas", { position: { x: 100, y: 22 } });
    assert.match(await page.textContent("#tip"), /^make\.\dplanned: /);
    await page.fill("#search", "BAD");
    await page.keyboard.press("Enter");
    assert.equal(await page.textContent("#matches"), "1 task found");
    assert.match(await page.textContent("#tip"), /^<b>bad<\/b>actual/);
    assert.equal(await page.locator("#tasks tr").count(), 2);

    await page.fill("#search", "");
    const light = await pixelsOf(page, "#actual");
    await page.emulateMedia({ colorScheme: "dark" });
    await page.waitForSelector("html[data-theme=dark]");
    assert.notEqual(await pixelsOf(page, "#actual"), light);
  }));

test("a narrow window keeps the heading readable, and needs no scrolling sideways", () =>
  withPage("narrow", FAILING.replace(HOSTILE, "a-workflow"), RUN, async (page) => {
    await page.setViewportSize({ width: 400, height: 800 });
    assert.ok((await page.$eval("#subtitle", (subtitle) => subtitle.clientWidth)) > 300);
    assert.ok((await page.$eval("html", (root) => root.scrollWidth)) <= 400);
  }));

test("a running run shows what has happened so far", () =>
  withPage(
    "running",
    "tasks: {a: {run: sleep 0.1}, b: {after: a, run: touch begun; sleep 60}}",
    "weft run flow.yaml & until test -e begun; do sleep 0.05; done; weft report -o page.html; kill $!; wait",
    async (page) => {
      assert.equal(await page.textContent("#state"), "▶ running");
      assert.match(await page.textContent("#why"), /^So far it is .* ahead of its plan/);
    },
  ));

test("a plan of 100,000 tasks opens, folds its sweeps and can be searched", () =>
  withPage(
    "large",
    "defaults: {run: x, estimate: 20s, foreach: {i: 1..50000}}\ntasks: {first: {}, second: {after: first.$i, estimate: 1m}}",
    "echo 'nodes: {\"n[1-16]\": {cores: 32}}' > nodes.yaml; weft report flow.yaml --platform nodes.yaml --algorithm heft -o page.html",
    async (page) => {
      assert.match(await page.textContent("#subtitle"), /^100,000 tasks on 16 nodes/);
      assert.equal(await page.locator("#boxes button").count(), 2);
      assert.match(await page.textContent("#advice"), /With one more node like n\d+, it would take about/);
      await page.fill("#search", "second.4999");
      assert.equal(await page.textContent("#matches"), "11 tasks found");
    },
  ));

test("a comparison has a chart for each pair", () =>
  withPage(
    "comparison",
    "tasks: {t: {run: x, foreach: {i: 1..4}, estimate: 10s}}",
    "echo 'nodes: {a: {}, b: {speed: 0.2}}' > nodes.yaml; weft compare flow.yaml --platform nodes.yaml --algorithms heft,fifo --html page.html",
    async (page) => {
      assert.match(await page.textContent("#why"), /^Use heft/);
      assert.deepEqual(await page.locator("#comparison h2").allTextContents(), [
        "Makespan above the best",
        "Planning time",
        "flow.yaml on nodes.yaml",
      ]);
    },
  ));

test("a scaling study has three charts, and marks the size that it could only estimate", () =>
  withPage(
    "scaling",
    "",
    `weft scale --local --cores 1,2,4,8 --timeout 3s --html page.html -- bash -c 'sleep $(echo 30 0.5 0.3 0.2 | cut -d" " -f$(( (WEFT_CORES > 4) + (WEFT_CORES > 2) + (WEFT_CORES > 1) + 1 )))'`,
    async (page) => {
      assert.match(await page.textContent("#why"), /^Recommended: 1 node with \d cores/);
      assert.equal(await page.locator("#speedup canvas, #time canvas, #efficiency canvas").count(), 3);
      assert.deepEqual(await page.locator("#sizes td", { hasText: "estimated" }).allTextContents(), [
        "estimated: timed out",
      ]);
    },
  ));

test("a front has its chart, its knee and its table", () =>
  withPage(
    "front",
    "tasks: {t: {run: x, foreach: {i: 1..12}, estimate: 10m}}",
    'echo \'nodes: {"a[1-2]": {price: 1}, "b[1-3]": {speed: 3, price: 6}}\' > nodes.yaml; weft pareto flow.yaml --platform nodes.yaml --html page.html',
    async (page) => {
      assert.match(await page.textContent("#why"), /^From .* for .* to 1h/);
      assert.equal(await page.locator("#front td", { hasText: "(knee)" }).count(), 1);
      assert.equal(await page.locator("#front canvas").count(), 1);
    },
  ));
