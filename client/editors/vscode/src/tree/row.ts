import * as vscode from "vscode";
import type { Item, TargetRef } from "../protocol";
import { messageOf, plain, plainLines } from "../text";

/** One row of a tree. Its text is not escaped yet. */
export interface Row {
  /** Unique in its tree, and the same in the next plan, so that the row stays open. */
  id?: string;
  label: string;
  description?: string;
  icon?: vscode.ThemeIcon;
  /** Called when the pointer rests on the row. */
  explain?: (token: vscode.CancellationToken) => string[] | Promise<string[]>;
  children?: () => Row[] | Promise<Row[]>;
  isOpen?: boolean;
  /** Which commands package.json offers on it. They receive the row. */
  menu?: "target" | "item" | "pinned";
}

export interface TargetRow extends Row {
  target: TargetRef;
}

export interface ItemRow extends TargetRow {
  item: Item;
}

export const WARNING = new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground"));

export function noteRow(text: string, icon = WARNING): Row {
  return { label: text, icon, explain: () => [text] };
}

/** Shows rows as plain text. */
export class RowProvider implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly roots: () => Row[], changes: vscode.Event<void>[]) {
    for (const onChange of changes) onChange(() => this.changed.fire(undefined));
  }

  async getChildren(row?: Row): Promise<Row[]> {
    try {
      return row ? ((await row.children?.()) ?? []) : this.roots();
    } catch (error) {
      return [noteRow(messageOf(error))];
    }
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(plain(row.label), row.children ? (row.isOpen ? Expanded : Collapsed) : None);
    item.id = row.id;
    item.description = plain(row.description ?? "");
    item.iconPath = row.icon;
    item.contextValue = row.menu && `awagc.${row.menu}`;
    return item;
  }

  async resolveTreeItem(item: vscode.TreeItem, row: Row, token: vscode.CancellationToken): Promise<vscode.TreeItem> {
    try {
      item.tooltip = plainLines((await row.explain?.(token)) ?? [row.label]);
    } catch (error) {
      if (!token.isCancellationRequested) item.tooltip = plain(messageOf(error));
    }
    return item;
  }
}
