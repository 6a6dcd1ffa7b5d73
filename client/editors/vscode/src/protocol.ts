// The parts of the daemon's messages that the extension reads. docs/protocol.md says what they mean.

export interface TargetRef {
  type: string;
  root: string;
  name?: string;
  title: string;
}

export interface Item {
  kind: string;
  id?: string;
  path?: string;
  description?: string;
  time?: string;
  disk_bytes?: number;
}

export type Action = "blocked" | "delete" | "skipped" | "retain";

export interface Candidate extends Item {
  action: Action;
  reason: string;
  path: string;
  message: string;
  disk_bytes: number;
}

export interface ReasonCount {
  kind: string;
  action: Action;
  reason: string;
  count: number;
  disk_bytes: number;
}

export interface Summary {
  planned_delete: number;
  deleted: number;
  blocked: number;
  disk_bytes_planned: number;
  disk_bytes_freed: number;
  waiting: number;
  disk_bytes_waiting: number;
}

/** One target of a plan or a sweep. It has an `error`, or the rest. */
export interface Outcome extends TargetRef {
  error?: string;
  summary?: Summary;
  reasons?: ReasonCount[];
  failures?: { error: string }[];
  warnings?: string[];
  has_trash?: boolean;
  below_min_free?: boolean;
  stopped?: string | null;
  remaining?: number;
  sweep_id?: string;
}

export interface Blocker {
  since: string;
  reason: string | null;
  message: string;
  remedy: string;
  schedule_only: boolean;
  stalled: boolean;
}

export interface TargetStatus extends TargetRef {
  flags?: Record<string, unknown>;
  reclaimable_count: number;
  reclaimable_disk_bytes: number;
  waiting_count: number;
  waiting_disk_bytes: number;
  planned_at: string | null;
  swept_at: string | null;
  blocked: Blocker | null;
}

export interface Status {
  config_error: string | null;
  targets: TargetStatus[];
}

export interface DaemonEvent {
  event: string;
  target?: TargetStatus;
}

export interface Why {
  candidate: Candidate;
  explanation: string;
  remedy: string;
  settings: { name: string; value: string; source: string }[];
  sole_disk_bytes?: number;
  pinned?: boolean;
}

export interface TargetUsage extends TargetRef {
  error?: string;
  disk_bytes?: number;
  reclaimable_disk_bytes?: number;
  needs_all_disk_bytes?: number;
  blocked?: boolean;
  advice?: { disk_bytes: number; subject: string; remedy: string }[];
}

export interface HeldSweep extends TargetRef {
  id: string;
  time: string;
  count: number;
  disk_bytes: number;
  items: Item[];
}

export interface Undone {
  sweeps: HeldSweep[];
  count: number;
  disk_bytes: number;
  refused: { error: string }[];
  warnings: string[];
}

export interface Pins {
  pins: (TargetRef & { item: Item })[];
}

export interface Progress {
  phase: string;
  done: number;
  total: number;
}

/** The result of each method. */
export interface Results {
  start: { variables?: string[] };
  subscribe: Status;
  status: Status;
  plan: { targets: Outcome[]; plan_id: string };
  sweep: { targets: Outcome[] };
  why: Why;
  undo: Undone;
  pin: Pins;
  unpin: Pins;
  scan: { targets: TargetUsage[]; warnings: string[] };
  usage: { targets: TargetUsage[] };
}

export function keyOf(target: TargetRef): string {
  return JSON.stringify([target.type, target.root, target.name]);
}

/** The `item` parameter that names an item. A session's path is that of its database, so it goes by its id. */
export function handleOf(item: Item): string {
  return (item.kind === "session" ? item.id : (item.path ?? item.id)) ?? "";
}
