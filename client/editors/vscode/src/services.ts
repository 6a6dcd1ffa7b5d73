import { Daemon } from "./daemon";
import { Machine } from "./machine";
import { Plans } from "./plans";
import type { TargetRef } from "./protocol";
import { Statuses } from "./statuses";
import { Targets } from "./targets";

/** What the commands and the views share. */
export class Services {
  readonly daemon = new Daemon();
  readonly statuses = new Statuses(this.daemon);
  readonly targets = new Targets(this.daemon, this.statuses);
  readonly plans = new Plans(this.targets, this.statuses);
  readonly machine = new Machine(this.daemon, this.targets);

  constructor() {
    this.daemon.onDidChange(() => this.plans.clear());
  }

  /** Brings the status bar and the trees up to date after a command has changed a target. Nobody waits for it. */
  didChange(target: TargetRef): void {
    void Promise.allSettled([this.plans.renew(target), this.machine.measure(target)]);
  }
}
