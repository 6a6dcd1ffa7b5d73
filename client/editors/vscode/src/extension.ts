import * as vscode from "vscode";
import { changePin, pin, unpin } from "./commands/pin";
import { plan } from "./commands/plan";
import { scan } from "./commands/scan";
import { sweep } from "./commands/sweep";
import { undo } from "./commands/undo";
import { Services } from "./services";
import { showStatusBar } from "./status-bar";
import { messageOf, shortened } from "./text";
import type { ItemRow } from "./tree/row";
import { showViews } from "./tree/views";
import { complain } from "./ui";

/** Only the commands that package.json puts on a row are given one. */
const COMMANDS: Record<string, (services: Services, row: ItemRow) => Promise<unknown>> = {
  plan: (services) => plan(services),
  sweep: (services) => sweep(services),
  sweepTarget: (services, row) => sweep(services, row.target),
  undo,
  pin,
  pinItem: (services, row) => changePin(services, "pin", row),
  unpin,
  unpinItem: (services, row) => changePin(services, "unpin", row),
  scan,
};

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  const services = new Services();
  const { daemon, statuses } = services;
  // If it fails, the status bar says why.
  const startQuietly = () => void daemon.start().catch(() => undefined);

  for (const [name, command] of Object.entries(COMMANDS)) {
    subscriptions.push(vscode.commands.registerCommand(`awagc.${name}`, async (row: ItemRow) => {
      try {
        await daemon.start();
        await command(services, row);
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) complain(shortened(messageOf(error)));
      }
    }));
  }
  subscriptions.push(
    daemon,
    showStatusBar(daemon, statuses),
    showViews(services),
    vscode.workspace.onDidChangeWorkspaceFolders(() => statuses.refreshQuietly()),
    // No schedule plans a project that is not enrolled.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused) statuses.refreshQuietly();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("awagc.clientPath") && daemon.problem) startQuietly();
    }),
  );
  startQuietly();
}
