// The two trees, whose top rows are targets.
import * as vscode from "vscode";
import { keyOf, type TargetRef, type TargetUsage } from "../protocol";
import type { Services } from "../services";
import { shortened, size } from "../text";
import { explainStatus, stateOf, titleOf } from "../wording";
import { planRows } from "./plan-rows";
import { noteRow, RowProvider, type Row, type TargetRow } from "./row";

function targetRow(services: Services, target: TargetRef, rest: Partial<Row>): TargetRow {
  const children = () => planRows(services, target);
  return { target, id: keyOf(target), label: titleOf(target), menu: "target", children, ...rest };
}

function workspaceRows(services: Services): Row[] {
  const { daemon, statuses } = services;
  const problems = [daemon.problem, statuses.configError, ...statuses.problems];
  return [
    ...problems.flatMap((problem) => (problem ? noteRow(shortened(problem)) : [])),
    ...statuses.here.map((status) => targetRow(services, status, {
      description: stateOf(status),
      explain: () => explainStatus(status),
      isOpen: true,
    })),
  ];
}

function spaceOf({ error, blocked, disk_bytes = 0, reclaimable_disk_bytes = 0 }: TargetUsage): string {
  if (error) return shortened(error);
  return `${size(disk_bytes)} · ${blocked ? "blocked" : `${size(reclaimable_disk_bytes)} reclaimable`}`;
}

function machineRows(services: Services): Row[] {
  return services.machine.found.map((usage) => targetRow(services, usage, {
    description: spaceOf(usage),
    explain: () => [
      `${titleOf(usage)}: ${spaceOf(usage)}`,
      ...(usage.advice ?? []).map((each) => `${shortened(each.subject)}, ${size(each.disk_bytes)}: ${each.remedy}`),
    ],
  }));
}

export function showViews(services: Services): vscode.Disposable {
  const { daemon, statuses, plans, machine } = services;
  statuses.onDidChange(() => {
    const state = daemon.isConnected ? (statuses.isReady ? "ready" : "waiting") : "disconnected";
    void vscode.commands.executeCommand("setContext", "awagc.state", state);
  });
  const workspace = new RowProvider(() => workspaceRows(services), [statuses.onDidChange, plans.onDidChange]);
  const scanned = new RowProvider(() => machineRows(services), [machine.onDidChange, plans.onDidChange]);
  return vscode.Disposable.from(
    vscode.window.registerTreeDataProvider("awagc.workspace", workspace),
    vscode.window.registerTreeDataProvider("awagc.machine", scanned),
  );
}
