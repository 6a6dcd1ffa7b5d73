import * as vscode from "vscode";
import type { Plan } from "../plan";
import type { TargetRef } from "../protocol";
import type { Services } from "../services";
import { messageOf, shortened } from "../text";
import { warn, withCancel } from "../ui";

/** Plans one target, or else plans and shows the workspace's. One that fails is reported, and the rest go on. */
export async function plan({ statuses, plans }: Services, only?: TargetRef): Promise<Plan[]> {
  const fresh = await withCancel("Planning", async (watcher) => {
    if (!only) await statuses.refresh(watcher);
    const targets = only ? [only] : statuses.here;
    if (targets.length === 0) {
      throw new Error(statuses.problems[0] ?? "no project holds this workspace; Scan the Machine shows what there is");
    }
    const made: Plan[] = [];
    const problems: string[] = [];
    for (const target of targets) {
      try {
        made.push(await plans.renew(target, watcher));
      } catch (error) {
        problems.push(shortened(messageOf(error)));
      }
    }
    if (made.length === 0 || watcher.token?.isCancellationRequested) throw new Error(problems.join("; "));
    warn(problems);
    return made;
  });
  // Not before, or the tree would ask for plans of its own.
  if (!only) await vscode.commands.executeCommand("awagc.workspace.focus");
  return fresh;
}
