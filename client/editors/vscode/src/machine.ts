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
    return warnings;
  }

  /** Brings one target's figures up to date, without another search. */
  async measure(target: TargetRef): Promise<void> {
    if (!this.found.some((old) => keyOf(old) === keyOf(target))) return;
    for (const usage of (await this.targets.call("usage", target, {})).targets) {
      // `scan` has already left out what only a sweep with `all` takes; `usage` has not.
      usage.reclaimable_disk_bytes = (usage.reclaimable_disk_bytes ?? 0) - (usage.needs_all_disk_bytes ?? 0);
      this.found = this.found.map((old) => (keyOf(old) === keyOf(usage) ? usage : old));
    }
    this.changed.fire();
  }
}
