import * as vscode from "vscode";
import type { Services } from "../services";
import { counted, shortened, size, sum } from "../text";
import { tell, warn, withCancel } from "../ui";

export async function scan({ machine, plans }: Services): Promise<void> {
  await vscode.commands.executeCommand("awagc.machine.focus");
  const warnings = await withCancel("Scanning", (watcher) => machine.scan(watcher));
  warn(warnings.map((warning) => shortened(warning)));
  plans.clear();
  const { found } = machine;
  const held = size(sum(found, (usage) => usage.disk_bytes));
  const reclaimable = size(sum(found, (usage) => usage.reclaimable_disk_bytes));
  void tell(found.length === 0
    ? "No agent tool has left anything on this machine."
    : `Found ${held} in ${counted(found.length, "target")}, of which ${reclaimable} is reclaimable.`);
}
