// Words a value by its unit, with the same rounding as the sentences on the page.
const digits = (value, count) => String(Math.abs(value) >= 10 ** count ? Math.round(value) : +value.toPrecision(count));

// Each entry is the size from which a unit is used, its factor and its name.
const SCALES = {
  NANOSECONDS: [[0, 1, "ns"], [1e3, 1e3, "us"], [999500, 1e6, "ms"], [9995e5, 1e9, "s"]],
  SECONDS: [[0, 1, "s"], [120, 60, "min"], [7200, 3600, "h"], [36e4, 86400, "days"]],
  BYTES: ["B", "KiB", "MiB", "GiB", "TiB"].map((name, power) => [power && 1024 ** power, 1024 ** power, name]),
  SHARE: [[0, 0.01, "%"]],
  GB_PER_S: [[0, 1, "GB/s"]],
};

/** Returns the unit in which to show values up to a size. */
export function scaleOf(unit, size) {
  const [, factor, name] = SCALES[unit]?.findLast(([from]) => Math.abs(size) >= from) ?? [0, 1, ""];
  return { factor, name };
}

export function format(unit, value) {
  if (typeof value !== "number") return String(value ?? "");
  const { factor, name } = scaleOf(unit, value);
  switch (unit) {
    case "NANOSECONDS":
    case "BYTES":
      return `${digits(value / factor, 3)} ${name}`;
    case "MICROSECONDS":
      return format("NANOSECONDS", Math.round(value * 1e3));
    case "SECONDS":
      return `${digits(Math.round((10 * value) / factor) / 10, 4)} ${name}`;
    case "ELAPSED":
      return `${value >= 86400 ? `${Math.floor(value / 86400)}-` : ""}${new Date(1e3 * (value % 86400)).toISOString().slice(11, 19)}`;
    case "INSTANT":
      return `${(value / 1e6).toFixed(3)} ms`;
    case "SHARE":
      return `${digits(100 * value, 2)}%`;
    case "STEP":
      return value < 0 ? "none" : String(value);
    default:
      return `${digits(value, 4)} ${name}`.trim();
  }
}

export const largest = (values) => values.reduce((most, value) => Math.max(most, value ?? most), 0);
