import * as vscode from "vscode";
import { Connection, type Watcher } from "./connection";
import { launch, spareSocket } from "./launcher";
import type { DaemonEvent, Results } from "./protocol";
import { messageOf } from "./text";

const RETRY_MS = 1000;

/** The link to the daemon. It comes back when the daemon does, but only `start` starts one. */
export class Daemon implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly heard = new vscode.EventEmitter<DaemonEvent>();
  /** Fires when the link opens or closes, and when the daemon cannot be started. */
  readonly onDidChange = this.changed.event;
  readonly onEvent = this.heard.event;
  /** Why the last `start` failed. */
  problem?: string;
  /** For a request's `env`: only the variables that the daemon has asked for. */
  env: Record<string, string | undefined> = {};

  private connection?: Connection;
  private isDisposed = false;
  private readonly retrying = setInterval(() => {
    if (!this.connection) this.open(spareSocket()).catch(() => undefined);
  }, RETRY_MS);

  get isConnected(): boolean {
    return this.connection !== undefined;
  }

  async start(): Promise<void> {
    if (this.connection) return;
    try {
      await this.open(await launch());
    } catch (error) {
      this.problem = messageOf(error);
      this.changed.fire();
      throw error;
    }
  }

  async call<M extends keyof Results>(method: M, params: object, watcher?: Watcher): Promise<Results[M]> {
    if (!this.connection) throw new Error("the daemon is not running");
    return this.connection.call(method, params, watcher);
  }

  dispose(): void {
    this.isDisposed = true;
    clearInterval(this.retrying);
    this.connection?.close();
  }

  private async open(path: string): Promise<void> {
    const connection = await Connection.open(path);
    try {
      const { variables } = await connection.call("start", {});
      if (!variables) throw new Error("the daemon is older than this extension; run `awagc-client stop`");
      if (!this.connection && !this.isDisposed) this.adopt(connection, variables);
    } finally {
      if (this.connection !== connection) connection.close();
    }
  }

  private adopt(connection: Connection, variables: string[]): void {
    connection.onEvent = (event) => this.heard.fire(event);
    connection.onClose = () => {
      this.connection = undefined;
      this.changed.fire();
    };
    this.connection = connection;
    this.problem = undefined;
    this.env = Object.fromEntries(variables.map((name) => [name, process.env[name]]));
    this.changed.fire();
  }
}
