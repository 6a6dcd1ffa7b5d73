import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Watcher } from "./connection";
import type { Daemon } from "./daemon";
import { keyOf, type DaemonEvent, type Status, type TargetRef, type TargetStatus } from "./protocol";
import { messageOf } from "./text";

function folderPaths(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === "file" ? uri.fsPath : []));
}

/** What the daemon last said of each target, and which targets hold the workspace's folders. */
export class Statuses {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** False until the daemon has answered for every folder. */
  isReady = false;
  configError: string | null = null;
  /** Why some folder has no status. */
  problems: string[] = [];

  private readonly known = new Map<string, TargetStatus>();
  private keysHere = new Set<string>();

  constructor(private readonly daemon: Daemon) {
    daemon.onDidChange(() => this.reset());
    daemon.onEvent((event) => this.hear(event));
  }

  /** The workspace's targets, each once however many folders it holds. */
  get here(): TargetStatus[] {
    return [...this.keysHere].flatMap((key) => this.known.get(key) ?? []);
  }

  of(target: TargetRef): TargetStatus | undefined {
    return this.known.get(keyOf(target));
  }

  /** Changes when a target's plan must have changed, and not merely because it was planned again. */
  versionOf(target: TargetRef): string {
    const status = this.of(target);
    if (!status) return "";
    return JSON.stringify([
      status.reclaimable_count, status.reclaimable_disk_bytes, status.waiting_count, status.swept_at, status.blocked,
      status.flags,
    ]);
  }

  async refresh(watcher?: Watcher): Promise<void> {
    const paths = folderPaths();
    const keys = new Set<string>();
    const problems: string[] = [];
    for (const path of paths) {
      try {
        const status = await this.daemon.call("status", { path, env: this.daemon.env }, watcher);
        this.learn(status);
        for (const target of status.targets) keys.add(keyOf(target));
      } catch (error) {
        if (!this.daemon.isConnected || watcher?.token?.isCancellationRequested) throw error;
        problems.push(messageOf(error));
      }
    }
    if (!isDeepStrictEqual(paths, folderPaths())) return this.refresh(watcher);
    this.keysHere = keys;
    this.problems = problems;
    this.isReady = this.daemon.isConnected;
    this.changed.fire();
  }

  /** For when nobody waits for the answer. It fails only by losing the daemon, which shows anyway. */
  refreshQuietly(): void {
    if (this.daemon.isConnected) this.refresh().catch(() => undefined);
  }

  private reset(): void {
    this.known.clear();
    this.keysHere.clear();
    this.isReady = false;
    this.configError = null;
    this.problems = [];
    this.changed.fire();
    // The answer names every enrolled target, with the flags that `Targets` needs.
    this.daemon.call("subscribe", {}).then((status) => this.learn(status), () => undefined);
    this.refreshQuietly();
  }

  private learn(status: Status): void {
    this.configError = status.config_error;
    for (const target of status.targets) this.known.set(keyOf(target), target);
  }

  private hear({ event, target }: DaemonEvent): void {
    if (target) {
      const before = this.versionOf(target);
      this.known.set(keyOf(target), target);
      if (this.versionOf(target) !== before) this.changed.fire();
    }
    // A sweep with flags of its own leaves its target without a plan.
    const lostItsPlan = event === "swept" && target?.planned_at === null;
    if (lostItsPlan || ["config", "enrolled", "withdrawn"].includes(event)) this.refreshQuietly();
  }
}
