import * as vscode from "vscode";
import type { Watcher } from "./connection";
import type { Daemon } from "./daemon";
import { keyOf, type TargetRef, type TargetUsage } from "./protocol";
import type { Targets } from "./targets";

/** What the last scan found. */
export class Machine {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** Largest first. */
  found: TargetUsage[] = [];

  constructor(private readonly daemon: Daemon, private readonly targets: Targets) {}

  /** Returns the daemon's warnings. */
  async scan(watcher: Watcher): Promise<string[]> {
    const { targets, warnings } = await this.daemon.call("scan", { env: this.daemon.env }, watcher);
    if (watcher.token?.isCancellationRequested) throw new Error("cancelled");
    this.found = targets;
    this.changed.fire();
    // A scan does not apply a target's recorded flags, though a sweep from here does.
    for (const target of targets.filter((each) => !each.error && Object.keys(this.targets.flagsOf(each)).length > 0)) {
      await this.measure(target, watcher);
    }
    return warnings;
  }

  /** Brings one target's figures up to date, without another search. */
  async measure(target: TargetRef, watcher?: Watcher): Promise<void> {
    if (!this.found.some((old) => keyOf(old) === keyOf(target))) return;
    for (const usage of (await this.targets.call("usage", target, {}, watcher)).targets) {
      // `scan` has already left out what only a sweep with `all` takes; `usage` has not.
      const spared = this.targets.flagsOf(target).all ? 0 : (usage.needs_all_disk_bytes ?? 0);
      usage.reclaimable_disk_bytes = (usage.reclaimable_disk_bytes ?? 0) - spared;
      this.found = this.found.map((old) => (keyOf(old) === keyOf(usage) ? usage : old));
    }
    this.changed.fire();
  }
}
