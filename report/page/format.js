/** @param {number} value */
function threeDigits(value) {
  return String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** Formats a duration as the weft command does. @param {number} seconds */
function duration(seconds) {
  if (seconds === 0) return "0s";
  if (seconds < 0.9995) return `${threeDigits(seconds * 1000)}ms`;
  if (seconds < 120) return `${threeDigits(seconds)}s`;
  const whole = Math.round(seconds);
  const [large, small, units] =
    whole < 3600 ? [whole / 60, whole % 60, "ms"] : [whole / 3600, (whole / 60) % 60, "hm"];
  return `${Math.floor(large)}${units[0]}${String(Math.floor(small)).padStart(2, "0")}${units[1]}`;
}

/** Uses enough digits to tell apart ticks that are `step` apart. @param {number} seconds @param {number} step */
function tickLabel(seconds, step) {
  if (step >= 3600 || (step >= 60 && seconds < 3600))
    return seconds < 3600 ? `${seconds / 60}m` : `${seconds / 3600}h`;
  if (step >= 60 || (step >= 1 && seconds < 3600)) return duration(seconds);
  return `${Number(seconds.toFixed(Math.max(0, Math.ceil(-Math.log10(step)))))}s`;
}

/** @param {number} seconds */
function signedDuration(seconds) {
  return Math.abs(seconds) < 0.0005 ? "0s" : `${seconds < 0 ? "−" : "+"}${duration(Math.abs(seconds))}`;
}

/** @param {number} ratio */
function percentChange(ratio) {
  return `${ratio < 1 ? "−" : "+"}${threeDigits(Math.round(Math.abs(ratio - 1) * 1000) / 10)} %`;
}

/** @param {number} cost */
function money(cost) {
  return cost.toLocaleString("en", { maximumSignificantDigits: 4 });
}

/** @param {number} bytes */
function byteSize(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${threeDigits(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Each state has a symbol as well as a colour. The most serious states come first. @type {Record<string, string>} */
const STATE_SYMBOLS = {
  failed: "✕",
  blocked: "⊘",
  cancelled: "■",
  interrupted: "■",
  running: "▶",
  pending: "○",
  planned: "○",
  succeeded: "✓",
  skipped: "↷",
};
