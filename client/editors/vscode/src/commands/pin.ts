import { handleOf, type Item, type TargetRef } from "../protocol";
import type { Services } from "../services";
import { dotted } from "../text";
import { pick, tell, withCancel, type Choice } from "../ui";
import { factsOf, nameOf, titleOf } from "../wording";
import { plan } from "./plan";

interface Placed {
  target: TargetRef;
  item: Item;
}

const WORDS = { pin: { doing: "Pinning", done: "Pinned" }, unpin: { doing: "Unpinning", done: "Unpinned" } };

export async function changePin(services: Services, method: "pin" | "unpin", { target, item }: Placed): Promise<void> {
  const { doing, done } = WORDS[method];
  await withCancel(doing, (watcher) => services.targets.call(method, target, { item: handleOf(item) }, watcher));
  services.didChange(target);
  void tell(`${done} the ${item.kind} "${nameOf(item, target)}".`);
}

function choiceOf(target: TargetRef, item: Item & { reason?: string }): Choice<Placed> {
  const description = dotted(item.reason ?? item.kind, factsOf(item), titleOf(target));
  return { label: nameOf(item, target), description, value: { target, item } };
}

export async function pin(services: Services): Promise<void> {
  const choices = (await plan(services)).flatMap((made) => made.targets).flatMap((target) =>
    target.groups.flatMap((group) => group.items)
      .filter((item) => item.action !== "blocked" && !target.pinned.has(handleOf(item)))
      .map((item) => choiceOf(target, item)));
  if (choices.length === 0) throw new Error("there is nothing to pin in this workspace");
  const chosen = await pick("Keep an item through every sweep", choices);
  if (chosen) await changePin(services, "pin", chosen);
}

export async function unpin(services: Services): Promise<void> {
  const { statuses, targets } = services;
  const lists = await withCancel("Reading the pins", async (watcher) => {
    await statuses.refresh(watcher);
    return Promise.all(statuses.here.map((target) => targets.call("pin", target, {}, watcher)));
  });
  const choices = lists.flatMap(({ pins }) => pins.map((pinned) => choiceOf(pinned, pinned.item)));
  if (choices.length === 0) throw new Error("nothing is pinned in this workspace");
  const chosen = await pick("Let a pinned item go again", choices);
  if (chosen) await changePin(services, "unpin", chosen);
}
