// Notifications, dialogs and lists. All their text passes through `plain` here, and ESLint allows them nowhere else.
import * as vscode from "vscode";
import type { Watcher } from "./connection";
import { atMost, number, plain, plainLines } from "./text";

/** Resolves to the button that was pressed, once the notification has gone. */
export async function tell(message: string, ...buttons: string[]): Promise<string | undefined> {
  return vscode.window.showInformationMessage(plain(message), ...buttons);
}

export function warn(problems: string[]): void {
  if (problems.length > 0) void vscode.window.showWarningMessage(plain(`awagc: ${atMost(3, problems).join("; ")}`));
}

export function complain(problem: string): void {
  void vscode.window.showErrorMessage(plain(`awagc: ${problem}`));
}

export async function ask(question: string, lines: string[], ...buttons: string[]): Promise<string | undefined> {
  return vscode.window.showWarningMessage(plain(question), { modal: true, detail: plainLines(lines) }, ...buttons);
}

export interface Choice<T> {
  label: string;
  description: string;
  value: T;
}

export async function pick<T>(placeHolder: string, choices: Choice<T>[]): Promise<T | undefined> {
  const items = choices.map((choice) => ({
    ...choice, label: plain(choice.label), description: plain(choice.description),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.value;
}

/** Shows a job's progress with a Cancel button. A job that fails once it is cancelled throws a CancellationError. */
export async function withCancel<T>(title: string, job: (watcher: Watcher) => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: plain(title), cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const onProgress: Watcher["onProgress"] = ({ phase, done, total }) => {
      progress.report({ message: plain(`${phase}, ${number(done)}${total > 0 ? ` of ${number(total)}` : ""}`) });
    };
    try {
      return await job({ token, onProgress });
    } catch (error) {
      throw token.isCancellationRequested ? new vscode.CancellationError() : error;
    }
  });
}
