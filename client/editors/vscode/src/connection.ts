import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import type { CancellationToken } from "vscode";
import type { Candidate, DaemonEvent, Progress, Results } from "./protocol";

/** How a caller follows a request, and cancels it. */
export interface Watcher {
  token?: CancellationToken;
  onProgress?: (progress: Progress) => void;
  onCandidates?: (position: number, items: Candidate[]) => void;
}

interface Pending extends Watcher {
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
}

type Message =
  | { method: "event"; params: DaemonEvent }
  | { method: "progress"; params: Progress & { id: number } }
  | { method: "candidates"; params: { id: number; target: number; items: Candidate[] } }
  | { method?: undefined; id: number | null; result?: unknown; error?: { message: string } };

/** JSON-RPC over one socket. */
export class Connection {
  onEvent?: (event: DaemonEvent) => void;
  onClose?: () => void;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private loss = "lost the daemon";

  static async open(path: string): Promise<Connection> {
    const socket = connect(path);
    await once(socket, "connect");
    return new Connection(socket);
  }

  private constructor(private readonly socket: Socket) {
    // Each message has a turn of its own, so that a result is acted on before the event that follows it.
    createInterface({ input: socket })
      .on("line", (line) => setImmediate(() => this.receive(line)))
      .on("error", () => this.close());
    socket.on("error", () => this.close()).on("close", () => setImmediate(() => this.closed()));
  }

  /** A cancelled request is still answered: a sweep then says how far it got. */
  async call<M extends keyof Results>(method: M, params: object, watcher: Watcher = {}): Promise<Results[M]> {
    if (this.socket.destroyed) throw new Error(this.loss);
    if (watcher.token?.isCancellationRequested) throw new Error("cancelled");
    const id = ++this.lastId;
    const answer = new Promise((resolve, reject) => this.pending.set(id, { ...watcher, resolve, reject }));
    this.send({ id, method, params });
    const cancelling = watcher.token?.onCancellationRequested(() => this.send({ method: "cancel", params: { id } }));
    try {
      return (await answer) as Results[M];
    } finally {
      cancelling?.dispose();
      this.pending.delete(id);
    }
  }

  close(): void {
    this.socket.destroy();
  }

  private send(request: object): void {
    this.socket.write(`${JSON.stringify({ jsonrpc: "2.0", ...request })}\n`);
  }

  private receive(line: string): void {
    let message: Message;
    try {
      message = JSON.parse(line) as Message;
    } catch {
      this.close(); // the daemon ended in the middle of a line
      return;
    }
    switch (message.method) {
      case "event":
        this.onEvent?.(message.params);
        break;
      case "progress":
        this.pending.get(message.params.id)?.onProgress?.(message.params);
        break;
      case "candidates":
        this.pending.get(message.params.id)?.onCandidates?.(message.params.target, message.params.items);
        break;
      case undefined:
        // An error without an id is the daemon's reason for closing the connection.
        if (message.id === null) this.loss = message.error?.message ?? this.loss;
        else if (message.error) this.pending.get(message.id)?.reject(new Error(message.error.message));
        else this.pending.get(message.id)?.resolve(message.result);
    }
  }

  private closed(): void {
    this.onClose?.();
    for (const request of this.pending.values()) request.reject(new Error(this.loss));
  }
}
