import { homedir } from "node:os";

/** The daemon sends a byte B of a name that is not UTF-8 as this code point plus B. */
const RAW_BYTES = 0x10ff00;
/** Control characters, those that reorder or break a line, and raw bytes. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029\u{10ff80}-\u{10ffff}]/gu;

function escaped(character: string): string {
  const point = character.codePointAt(0) ?? 0;
  const bytes = point > RAW_BYTES ? [point - RAW_BYTES] : [...Buffer.from(character)];
  return bytes.map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
}

/**
 * One line that the editor shows as it is. Notifications make a link of `[a](command:b)`, and other places an icon of
 * `$(a)`. Neither has an escape that works everywhere, so an invisible word joiner goes before the parenthesis.
 */
export function plain(text: string): string {
  return text.replace(UNPRINTABLE, escaped).replace(/(?<=[\]$])\(/g, "\u2060(");
}

export function plainLines(lines: string[]): string {
  return lines.map(plain).join("\n");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${String(bytes)} B`;
  let amount = bytes / 1024;
  let unit = 0;
  for (; amount >= 1023.95; unit++) amount /= 1024;
  return `${amount.toFixed(1)} ${"KMGTPE".charAt(unit)}iB`;
}

export function number(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  if (count === 1) return `1 ${noun}`;
  return `${number(count)} ${noun.replace(/(?<=[^aeiou])y$/, "ie")}s`;
}

export function age(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  for (const [unit, name] of [[86400, "day"], [3600, "hour"], [60, "minute"]] as const) {
    if (seconds >= 2 * unit) return `${counted(Math.floor(seconds / unit), name)} ago`;
  }
  return seconds < -60 ? "in the future" : "just now";
}

/** Shortens the paths in a text against a target's root, and against the home folder. */
export function shortened(text: string, root = homedir()): string {
  const without = (from: string, folder: string, instead: string) =>
    ` ${from}`.replaceAll(` ${folder}/`, () => ` ${instead}`).slice(1);
  if (text === homedir()) return "~";
  return without(root === homedir() ? text : without(text, root, ""), homedir(), "~/");
}

/** Joins the parts that are there. */
export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function sum<T>(all: T[], figure: (each: T) => number | undefined): number {
  return all.reduce((total, each) => total + (figure(each) ?? 0), 0);
}

/** The first lines of many, and how many are left out. */
export function atMost(limit: number, lines: string[]): string[] {
  return lines.length > limit + 1 ? [...lines.slice(0, limit), `and ${number(lines.length - limit)} more`] : lines;
}
