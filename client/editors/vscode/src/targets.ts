import { stat } from "node:fs/promises";
import type { Watcher } from "./connection";
import type { Daemon } from "./daemon";
import type { Results, TargetRef } from "./protocol";
import type { Statuses } from "./statuses";

/** With this, a daemon that sees another folder at the path, as from another container, refuses. */
async function idOf(root: string): Promise<object | undefined> {
  const found = await stat(root).catch(() => undefined);
  const isExact = found && Number.isSafeInteger(found.dev) && Number.isSafeInteger(found.ino);
  return isExact ? { device: found.dev, inode: found.ino } : undefined;
}

/** Makes requests about one target. */
export class Targets {
  constructor(private readonly daemon: Daemon, private readonly statuses: Statuses) {}

  /** Those that `awagc-client add` recorded. */
  flagsOf(target: TargetRef): Record<string, unknown> {
    return this.statuses.of(target)?.flags ?? {};
  }

  /**
   * An enrolled target gets its recorded flags, so that a plan agrees with the status bar.
   * A tool is chosen by its name alone, so the result may hold the tool's other targets too.
   */
  async call<M extends keyof Results>(method: M, target: TargetRef, params: object, watcher?: Watcher) {
    const { type, root, name } = target;
    const choice = name === undefined ? { type, root, root_id: await idOf(root) } : { [type]: name };
    const selection = { ...choice, ...this.flagsOf(target), env: this.daemon.env };
    return this.daemon.call(method, { ...selection, ...params }, watcher);
  }
}
