import * as vscode from "vscode";
import type { Daemon } from "./daemon";
import type { Statuses } from "./statuses";
import { plain, plainLines, shortened, size, sum } from "./text";
import { blockOf, explainStatus } from "./wording";

interface Look {
  icon: "trash" | "warning" | "debug-disconnect";
  text: string;
  tooltip: string[];
}

/** Nothing outside a project. */
function lookOf(daemon: Daemon, { here, configError }: Statuses): Look | undefined {
  if (daemon.problem) return { icon: "warning", text: "unavailable", tooltip: [daemon.problem] };
  if (here.length === 0) return undefined;
  if (configError) return { icon: "warning", text: "blocked: invalid config", tooltip: [shortened(configError)] };
  const tooltip = here.flatMap(explainStatus);
  const blocker = here.find((target) => target.blocked)?.blocked;
  if (blocker) return { icon: "warning", text: blockOf(blocker), tooltip };
  return { icon: "trash", text: size(sum(here, (target) => target.reclaimable_disk_bytes)), tooltip };
}

const STOPPED: Look = {
  icon: "debug-disconnect", text: "stopped", tooltip: ["The daemon is not running. Click to start it and plan."],
};

export function showStatusBar(daemon: Daemon, statuses: Statuses): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "awagc";
  item.command = "awagc.plan";
  let wasInProject = false;
  statuses.onDidChange(() => {
    if (statuses.isReady) wasInProject = statuses.here.length > 0;
    const look = lookOf(daemon, statuses) ?? (wasInProject && !daemon.isConnected ? STOPPED : undefined);
    if (!look) {
      item.hide();
      return;
    }
    item.text = `$(${look.icon}) awagc ${plain(look.text)}`;
    item.tooltip = plainLines(look.tooltip);
    item.show();
  });
  return item;
}
