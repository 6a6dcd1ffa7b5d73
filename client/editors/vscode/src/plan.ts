import type { Watcher } from "./connection";
import { handleOf, keyOf, type Candidate, type Outcome, type ReasonCount, type TargetRef } from "./protocol";
import type { Targets } from "./targets";

/** More than anyone scrolls through, and few enough that the tree opens at once. */
const ITEMS_PER_REASON = 200;
const ACTIONS = ["blocked", "delete", "retain", "skipped"];

export interface Group extends ReasonCount {
  /** The newest of them. Blobs are only counted. */
  items: Candidate[];
}

export interface TargetPlan extends Outcome {
  /** What blocks, then what goes, then what stays. */
  groups: Group[];
  /** The handles of its pinned items, which include some that the policy keeps anyway. */
  pinned: Set<string>;
}

export interface Plan {
  id: string;
  targets: TargetPlan[];
}

function newest(items: Candidate[]): Candidate[] {
  const timeOf = (item: Candidate) => (item.time ? Date.parse(item.time) : 0);
  return items.map((item) => ({ item, time: timeOf(item) }))
    .sort((a, b) => b.time - a.time || b.item.disk_bytes - a.item.disk_bytes)
    .slice(0, ITEMS_PER_REASON)
    .map(({ item }) => item);
}

/** Sorts candidates under their reasons as they arrive, in bounded memory. */
class Lists {
  private readonly lists = new Map<string, Candidate[]>();

  add(position: number, item: Candidate): void {
    const list = this.of(position, item);
    if (list.push(item) >= 2 * ITEMS_PER_REASON) list.splice(0, list.length, ...newest(list));
  }

  of(position: number, { kind, reason }: Candidate | ReasonCount): Candidate[] {
    const key = [position, kind, reason].join();
    const list = this.lists.get(key) ?? [];
    this.lists.set(key, list);
    return list;
  }
}

export async function fetchPlan(targets: Targets, target: TargetRef, watcher: Watcher = {}): Promise<Plan> {
  const lists = new Lists();
  const { pins } = await targets.call("pin", target, {}, watcher);
  // The daemon's `limit` is for a whole target, so one long reason would crowd out the others.
  const result = await targets.call("plan", target, { bulk: false }, {
    ...watcher,
    onCandidates: (position, items) => items.forEach((item) => lists.add(position, item)),
  });
  return {
    id: result.plan_id,
    targets: result.targets.map((outcome, position) => ({
      ...outcome,
      groups: (outcome.reasons ?? [])
        .map((row) => ({ ...row, items: newest(lists.of(position, row)) }))
        .sort((a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action)),
      pinned: new Set(pins.filter((pin) => keyOf(pin) === keyOf(outcome)).map((pin) => handleOf(pin.item))),
    })),
  };
}
