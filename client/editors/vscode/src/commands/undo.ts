import { handleOf, type HeldSweep, type TargetRef, type Undone } from "../protocol";
import type { Services } from "../services";
import { age, counted, dotted, shortened, size, sum } from "../text";
import { pick, tell, warn, withCancel, type Choice } from "../ui";
import { factsOf, nameOf, titleOf } from "../wording";

/** Keeps the list quick to open. `awagc-client undo ITEM` reaches the others. */
const ITEMS_PER_SWEEP = 1000;

export interface Wanted {
  target: TargetRef;
  /** A sweep's id, or an item's handle. */
  item: string;
}

export async function putBack(services: Services, wanted: Wanted[]): Promise<void> {
  const results: Undone[] = [];
  try {
    await withCancel("Putting back", async (watcher) => {
      for (const { target, item } of wanted) {
        results.push(await services.targets.call("undo", target, { item }, watcher));
      }
    });
  } finally {
    for (const { target } of wanted) services.didChange(target);
    const problems = results.flatMap(({ refused, warnings }) => [...refused.map(({ error }) => error), ...warnings]);
    warn(problems.map((problem) => shortened(problem)));
    const count = sum(results, (result) => result.count);
    if (count > 0) void tell(`Put back ${counted(count, "item")}. What comes back is pinned until you unpin it.`);
  }
}

function wholeOf(sweep: HeldSweep): Choice<Wanted> {
  return {
    label: `The sweep of ${titleOf(sweep)}`,
    description: dotted(counted(sweep.count, "item"), size(sweep.disk_bytes), age(sweep.time)),
    value: { target: sweep, item: sweep.id },
  };
}

function itemsOf(sweep: HeldSweep): Choice<Wanted>[] {
  return sweep.items.slice(0, ITEMS_PER_SWEEP).map((item) => ({
    label: nameOf(item, sweep),
    description: dotted(item.kind, factsOf(item), titleOf(sweep)),
    value: { target: sweep, item: handleOf(item) },
  }));
}

/** Offers all that waits on the machine, since the Machine view sweeps outside the workspace. */
export async function undo(services: Services): Promise<void> {
  const { daemon } = services;
  const { sweeps, warnings } = await withCancel("Reading the undo window", (watcher) =>
    daemon.call("undo", { list: true, env: daemon.env }, watcher));
  warn(warnings);
  if (sweeps.length === 0) {
    void tell("Nothing waits in the undo window.");
    return;
  }
  const wanted = await pick("Put back a sweep, or one item", [...sweeps.map(wholeOf), ...sweeps.flatMap(itemsOf)]);
  if (wanted) await putBack(services, [wanted]);
}
