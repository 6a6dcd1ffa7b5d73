import { execFile } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import * as vscode from "vscode";

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The setting has machine scope, and no relative path is tried, so a workspace cannot choose the program. */
function findClient(): string {
  const setting = vscode.workspace.getConfiguration("awagc").get<string>("clientPath") || "awagc-client";
  const name = setting.replace(/^~(?=\/)/, homedir);
  // An editor that was started from the desktop, or over SSH, often lacks the default prefix on its PATH.
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(homedir(), ".local/bin")];
  const paths = name.includes("/") ? [name] : folders.map((folder) => join(folder, name));
  const found = paths.find((path) => isAbsolute(path) && canRun(path));
  if (!found) throw new Error(`cannot find ${setting}; install awagc, or set awagc.clientPath to its absolute path`);
  return found;
}

/** Starts the daemon unless it runs, and returns its socket's path. */
export async function launch(): Promise<string> {
  const output = await new Promise<string>((resolve, reject) => {
    execFile(findClient(), ["start", "--json"], { cwd: "/" }, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim() || error.message));
      else resolve(stdout);
    });
  });
  return (JSON.parse(output) as { data: { socket: string } }).data.socket;
}

/** Only a running daemon listens here. Its usual socket may be systemd's, where connecting would start it. */
export function spareSocket(): string {
  const state = process.env.XDG_STATE_HOME ?? "";
  return join(isAbsolute(state) ? state : join(homedir(), ".local/state"), "awagc/awagc.sock");
}
