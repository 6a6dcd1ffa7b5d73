import type { Plan } from "../plan";
import type { Outcome, TargetRef } from "../protocol";
import type { Services } from "../services";
import { counted, messageOf, shortened, size } from "../text";
import { ask, tell, warn, withCancel } from "../ui";
import { plan } from "./plan";
import { canHold, describePlan, describeSweep, problemsOf, total } from "./sweep-text";
import { putBack } from "./undo";

/** The first is what Enter chooses. */
const UNDOABLY = "Sweep Undoably";
const DELETE = "Delete";

/** An earlier sweep that was cut short may have left space to free, though there is nothing more to delete. */
function hasWork({ targets }: Plan): boolean {
  return total(targets, "planned_delete") > 0 || targets.some((target) => target.has_trash);
}

/** Sweeps by the plans' ids alone, so that the daemon deletes nothing that they did not show. */
async function carryOut({ daemon }: Services, plans: Plan[], undoable: boolean) {
  return withCancel("Sweeping", async (watcher) => {
    const swept: Outcome[] = [];
    const problems: string[] = [];
    for (const { id } of plans) {
      try {
        const params = { plan_id: id, undoable, list: "none", deletions: false };
        swept.push(...(await daemon.call("sweep", params, watcher)).targets);
      } catch (error) {
        if (!watcher.token?.isCancellationRequested) problems.push(shortened(messageOf(error)));
      }
    }
    return { swept, problems, wasCancelled: watcher.token?.isCancellationRequested ?? false };
  });
}

export async function sweep(services: Services, only?: TargetRef): Promise<void> {
  const plans = await plan(services, only);
  const shown = plans.flatMap((made) => made.targets);
  const count = total(shown, "planned_delete");
  if (count === 0) {
    const { problems } = await carryOut(services, plans.filter(hasWork), false);
    void tell(["Nothing to delete", ...shown.flatMap(problemsOf), ...problems].join("; ") + ".");
    return;
  }
  const question = `Sweep ${counted(count, "item")} (${size(total(shown, "disk_bytes_planned"))})?`;
  const answer = await ask(question, describePlan(shown), ...(canHold(shown) ? [UNDOABLY, DELETE] : [DELETE]));
  if (!answer) return;

  const { swept, problems, wasCancelled } = await carryOut(services, plans.filter(hasWork), answer === UNDOABLY);
  const known = new Set(shown.flatMap((target) => target.warnings ?? []));
  const news = swept.flatMap((target) => target.warnings ?? []).filter((warning) => !known.has(warning));
  warn([...problems, ...swept.flatMap(problemsOf), ...news]);
  for (const target of swept) services.didChange(target);
  // When the daemon gave no result, as when it was lost, what went is not known.
  if (swept.length === 0 && !wasCancelled) return;

  const held = swept.filter((target) => total([target], "waiting") > 0);
  if (await tell(describeSweep(swept, count, wasCancelled), ...(held.length > 0 ? ["Undo"] : []))) {
    await services.daemon.start();
    // The targets of one tool share a sweep, and come back together.
    const sweeps = new Map(held.map((target) => [target.sweep_id ?? "", target]));
    await putBack(services, [...sweeps].map(([item, target]) => ({ target, item })));
  }
}
