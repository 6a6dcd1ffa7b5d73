import * as vscode from "vscode";
import type { Watcher } from "./connection";
import { fetchPlan, type Plan } from "./plan";
import { keyOf, type TargetRef } from "./protocol";
import type { Statuses } from "./statuses";
import type { Targets } from "./targets";

interface Entry {
  target: TargetRef;
  plan: Promise<Plan>;
  /** Of the target's status when the plan arrived. Absent while a plan is on its way. */
  version?: string;
}

/** The plans that the trees show. One is made when a tree needs it, and dropped when its target's status changes. */
export class Plans {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly targets: Targets, private readonly statuses: Statuses) {
    statuses.onDidChange(() => this.dropStale());
  }

  get(target: TargetRef): Promise<Plan> {
    return this.entries.get(keyOf(target))?.plan ?? this.keep(target, fetchPlan(this.targets, target));
  }

  /** Plans again, while the trees keep what they show. */
  async renew(target: TargetRef, watcher?: Watcher): Promise<Plan> {
    // Or this plan's own event would drop the old one, and a tree would ask for a second.
    delete this.entries.get(keyOf(target))?.version;
    try {
      const plan = await fetchPlan(this.targets, target, watcher);
      for (const each of plan.targets) void this.keep(each, Promise.resolve(plan));
      return plan;
    } catch (error) {
      this.entries.delete(keyOf(target));
      throw error;
    } finally {
      if (!watcher?.token?.isCancellationRequested) this.changed.fire();
    }
  }

  clear(): void {
    this.entries.clear();
    this.changed.fire();
  }

  private keep(target: TargetRef, plan: Promise<Plan>): Promise<Plan> {
    const entry: Entry = { target, plan };
    const settled = () => (entry.version = this.statuses.versionOf(target));
    plan.then(settled, settled);
    this.entries.set(keyOf(target), entry);
    return plan;
  }

  private dropStale(): void {
    // Two windows whose environments give different plans would otherwise answer each other's events for ever.
    if (!vscode.window.state.focused) return;
    const count = this.entries.size;
    for (const [key, { target, version }] of this.entries) {
      if (version !== undefined && version !== this.statuses.versionOf(target)) this.entries.delete(key);
    }
    if (this.entries.size < count) this.changed.fire();
  }
}
