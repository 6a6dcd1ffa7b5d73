// The rows below a target: its reasons, and their items.
import * as vscode from "vscode";
import type { Group, TargetPlan } from "../plan";
import { handleOf, keyOf, type Action, type Candidate, type TargetRef } from "../protocol";
import type { Services } from "../services";
import { dotted, number, shortened } from "../text";
import { amountOf, blockOf, explainBlock, explainItem, factsOf, nameOf } from "../wording";
import { noteRow, WARNING, type ItemRow, type Row } from "./row";

const ACTIONS: Record<Action, { icon: vscode.ThemeIcon; meaning: string }> = {
  blocked: { icon: WARNING, meaning: "While this is here, a sweep deletes nothing." },
  delete: {
    icon: new vscode.ThemeIcon("trash", new vscode.ThemeColor("charts.green")),
    meaning: "A sweep deletes these.",
  },
  retain: { icon: new vscode.ThemeIcon("shield"), meaning: "A sweep keeps these." },
  skipped: { icon: new vscode.ThemeIcon("dash"), meaning: "A sweep leaves these out." },
};
const INFO = new vscode.ThemeIcon("info");

function itemRow({ targets }: Services, target: TargetPlan, item: Candidate): ItemRow {
  const isPinned = target.pinned.has(handleOf(item));
  return {
    target,
    item,
    label: nameOf(item, target),
    description: dotted(factsOf(item), isPinned && "pinned"),
    icon: new vscode.ThemeIcon(isPinned ? "pinned" : "circle-small"),
    menu: isPinned ? "pinned" : item.action === "blocked" ? undefined : "item",
    explain: async (token) =>
      explainItem(await targets.call("why", target, { item: handleOf(item) }, { token }), target),
  };
}

function reasonRow(services: Services, target: TargetPlan, group: Group): Row {
  const { icon, meaning } = ACTIONS[group.action];
  const unlisted = group.count - group.items.length;
  const rest = unlisted > 0 ? [noteRow(`${number(unlisted)} more; awagc-client plan -v lists them all`, INFO)] : [];
  return {
    id: [keyOf(target), group.kind, group.reason].join(),
    label: group.reason,
    description: amountOf(group),
    icon,
    explain: () => [`${group.reason}: ${amountOf(group)}`, meaning],
    children: group.items.length > 0
      ? () => [...group.items.map((item) => itemRow(services, target, item)), ...rest]
      : undefined,
    isOpen: group.action === "blocked",
  };
}

/** A block that only the schedule meets, or a failure, is in the target's status and in no plan. */
function blockRows({ statuses }: Services, target: TargetRef, plan?: TargetPlan): Row[] {
  const blocker = statuses.of(target)?.blocked;
  if (!blocker || plan?.groups.some((group) => group.reason === blocker.reason)) return [];
  const lines = explainBlock(blocker, target);
  return [{ label: blockOf(blocker), description: lines[0], icon: WARNING, explain: () => lines }];
}

export async function planRows(services: Services, target: TargetRef): Promise<Row[]> {
  // A plan would wait behind the job that has stalled.
  if (services.statuses.of(target)?.blocked?.stalled) return blockRows(services, target);
  const plan = (await services.plans.get(target)).targets.find((each) => keyOf(each) === keyOf(target));
  const notes = plan?.error ? [plan.error] : (plan?.warnings ?? []);
  const rows = [
    ...blockRows(services, target, plan),
    ...(plan?.groups.map((group) => reasonRow(services, plan, group)) ?? []),
    ...notes.map((note) => noteRow(shortened(note, target.root))),
  ];
  return rows.length > 0 ? rows : [noteRow("There is nothing in it.", INFO)];
}
