// What the daemon's messages are called wherever they show. Nothing here is escaped yet.
import type { Blocker, Item, ReasonCount, TargetRef, TargetStatus, Why } from "./protocol";
import { age, counted, dotted, shortened, size } from "./text";

/** As long as `awagc-client` shows it. */
const ID_LENGTH = 12;

export function titleOf({ title, name, root }: TargetRef): string {
  return name === undefined ? `${title} ${shortened(root)}` : `${title} ${name} (${shortened(root)})`;
}

/** What a person knows an item by. Without an id it is the path, since many such items share one description. */
export function nameOf(item: Item, target: TargetRef): string {
  if (!item.id) return shortened(item.path ?? "", target.root);
  return item.description ?? (item.kind === "session" ? item.id : item.id.slice(0, ID_LENGTH));
}

/** What goes beside its name. */
export function factsOf({ id, disk_bytes, time, description }: Item): string {
  return dotted(disk_bytes !== undefined && size(disk_bytes), time && age(time), !id && description);
}

export function amountOf(row: ReasonCount): string {
  return dotted(size(row.disk_bytes), counted(row.count, row.kind));
}

/** Such as "blocked: lock-active". */
export function blockOf({ reason, stalled, schedule_only }: Blocker): string {
  return `${schedule_only ? "schedule " : ""}blocked: ${stalled ? "stalled" : (reason ?? "failed")}`;
}

export function explainBlock(blocker: Blocker, target: TargetRef): string[] {
  const scope = blocker.schedule_only ? ["This stops only the schedule. You can still sweep by hand."] : [];
  return [shortened(blocker.message, target.root), blocker.remedy, ...scope];
}

export function stateOf(status: TargetStatus): string {
  return dotted(
    status.blocked ? blockOf(status.blocked) : `${size(status.reclaimable_disk_bytes)} reclaimable`,
    status.waiting_count > 0 && `${size(status.waiting_disk_bytes)} undoable`,
  );
}

export function explainStatus(status: TargetStatus): string[] {
  return [`${titleOf(status)}: ${stateOf(status)}`, ...(status.blocked ? explainBlock(status.blocked, status) : [])];
}

export function explainItem(why: Why, target: TargetRef): string[] {
  const { candidate, explanation } = why;
  const aim = candidate.action === "blocked" ? "To unblock it" : "To let it go";
  return [
    `${candidate.kind}: ${nameOf(candidate, target)}`,
    factsOf(candidate),
    !!candidate.id && shortened(candidate.path, target.root),
    "",
    `${candidate.reason}: ${explanation}`,
    candidate.message !== explanation && shortened(candidate.message, target.root),
    ...why.settings.map(({ name, value, source }) => `${name} = ${value} (${shortened(source, target.root)})`),
    !!why.sole_disk_bytes && `It alone holds ${size(why.sole_disk_bytes)} of blobs.`,
    !!why.pinned && candidate.reason !== "pinned" && "It is pinned too.",
    candidate.action !== "delete" && `${aim}: ${why.remedy}`,
  ].filter((line) => line !== false);
}
