// Plans the project in the working directory, and with --sweep deletes what that plan showed.
// usage: node example.mjs [--sweep]
import { execFileSync } from "node:child_process";
import { connect } from "node:net";
import { createInterface } from "node:readline";

const { data } = JSON.parse(execFileSync("awagc-client", ["start", "--json"]));
const socket = connect(data.socket);
const pending = new Map();
let lastId = 0;

createInterface({ input: socket }).on("line", (line) => {
  const { id, params, result, error } = JSON.parse(line);
  if (id === undefined) return pending.get(params.id)?.onItems(params.items ?? []);
  const request = pending.get(id);
  pending.delete(id);
  return error ? request?.reject(new Error(error.message)) : request?.resolve(result);
});
socket.on("close", () => pending.forEach(({ reject }) => reject(new Error("lost the daemon"))));

function call(method, params, onItems = () => {}) {
  return new Promise((resolve, reject) => {
    pending.set(++lastId, { resolve, reject, onItems });
    socket.write(`${JSON.stringify({ jsonrpc: "2.0", id: lastId, method, params })}\n`);
  });
}

// The environment may hold secrets, so the daemon gets only the variables that it asks for.
const { variables } = await call("start", {});
const env = Object.fromEntries(variables.map((name) => [name, process.env[name]]));

const plan = await call("plan", { cwd: process.cwd(), env, list: "stale" }, (items) => {
  for (const { action, reason, path } of items) console.log(action, reason, JSON.stringify(path));
});
if (process.argv.includes("--sweep")) {
  // An extension would ask its user here.
  const { targets } = await call("sweep", { plan_id: plan.plan_id, list: "none" });
  for (const { type, summary, error } of targets) console.log(type, error ?? `deleted ${summary.deleted}`);
}
socket.end();
