// What a person reads before a sweep, and after it.
import type { TargetPlan } from "../plan";
import type { Outcome, Summary } from "../protocol";
import { atMost, counted, dotted, number, shortened, size, sum } from "../text";
import { amountOf, nameOf, titleOf } from "../wording";

/** These keep the dialog on the screen. The tree has the rest. */
const NAMES_PER_REASON = 3;
const LINES = 24;
const NOTES = 4;
const NAME_LENGTH = 50;
/** An em space, since a dialog drops ordinary ones. */
const INDENT = "\u2003";

/** Adds up one figure. A blocked target deletes nothing, whatever its plan counts. */
export function total(targets: Outcome[], figure: keyof Summary): number {
  return sum(targets, ({ summary }) => (summary?.blocked && summary.deleted === 0 ? 0 : summary?.[figure]));
}

/** What blocks a target, or has failed in it. */
export function problemsOf(target: Outcome): string[] {
  const blocks = (target.reasons ?? []).filter((row) => row.action === "blocked").map((row) => row.reason);
  return [
    ...(target.error ? [target.error] : []),
    ...(blocks.length > 0 ? [`${titleOf(target)} is blocked by ${blocks.join(" and ")}`] : []),
    ...(target.failures ?? []).map((failure) => failure.error),
  ].map((problem) => shortened(problem));
}

function byReason(target: TargetPlan, namesPerReason: number): string[] {
  const clipped = (name: string) => (name.length > NAME_LENGTH ? `${name.slice(0, NAME_LENGTH)}…` : name);
  const reasons = target.groups.filter((group) => group.action === "delete").flatMap((group) => {
    const names = group.items.slice(0, namesPerReason).map((item) => clipped(nameOf(item, target)));
    if (names.length > 0 && group.count > names.length) names.push(`and ${number(group.count - names.length)} more`);
    return [`• ${group.reason}: ${amountOf(group)}`, ...names.map((name) => INDENT + name)];
  });
  return [titleOf(target), ...reasons];
}

function inOneLine(target: TargetPlan): string[] {
  const count = counted(total([target], "planned_delete"), "item");
  return [`${titleOf(target)}: ${dotted(size(total([target], "disk_bytes_planned")), count)}`];
}

/** On a disk that is short of space, whatever waits for undo is freed within seconds. */
export function canHold(targets: TargetPlan[]): boolean {
  return !targets.some((target) => target.below_min_free && total([target], "planned_delete") > 0);
}

/** In as much detail as fits. */
export function describePlan(targets: TargetPlan[]): string[] {
  const going = targets.filter((target) => total([target], "planned_delete") > 0);
  const lines = [NAMES_PER_REASON, 0]
    .map((names) => going.flatMap((target) => byReason(target, names)))
    .find((each) => each.length <= LINES) ?? atMost(LINES, going.flatMap(inOneLine));
  const warnings = going.flatMap((target) => target.warnings?.map((text) => shortened(text, target.root)) ?? []);
  const waiting = total(targets, "waiting");
  const onUndo = [
    "An undoable sweep frees the space later, when its undo window ends.",
    ...(waiting > 0 ? [`Either way, ${counted(waiting, "item")} can be undone.`] : []),
  ];
  return [
    ...lines,
    "",
    ...atMost(NOTES, [...targets.flatMap(problemsOf), ...warnings]),
    ...(canHold(targets) ? onUndo : ["The disk is below min_free, so this cannot be held for undo."]),
  ];
}

export function describeSweep(targets: Outcome[], planned: number, wasCancelled: boolean): string {
  const [deleted, waiting] = [total(targets, "deleted"), total(targets, "waiting")];
  const items = deleted === planned ? counted(deleted, "item") : `${number(deleted)} of ${counted(planned, "item")}`;
  const held = size(total(targets, "disk_bytes_waiting"));
  const hasStopped = deleted < planned && (wasCancelled || targets.some((target) => target.stopped));
  return [
    hasStopped && "The sweep stopped early.",
    waiting > 0 && waiting === deleted
      ? `Moved ${items} (${held}) into the undo window.`
      : `Deleted ${items} and freed ${size(total(targets, "disk_bytes_freed"))}.`,
    waiting > 0 && waiting < deleted && `${number(waiting)} of them (${held}) can be undone.`,
  ].filter(Boolean).join(" ");
}
