import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Subprocess } from "bun";

const START_TIMEOUT_MS = 300_000;

export function freePort(): number {
  using listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  return listener.port;
}

/** The processes and the scratch folder of one back office. */
export class Servers {
  readonly folder = mkdtempSync(join(tmpdir(), "pincer-real-"));
  readonly #log = join(this.folder, "output.log");
  readonly #children: Subprocess[] = [];

  /** Starts a command, and waits until `ready` neither throws nor says no. */
  async start(command: string[], env: Record<string, string>, ready: () => unknown): Promise<void> {
    const output = openSync(this.#log, "a");
    const child = Bun.spawn(command, {
      cwd: this.folder,
      env: { ...process.env, ...env },
      stdio: ["ignore", output, output],
    });
    this.#children.push(child);
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await Promise.try(ready).catch(() => false))) {
      if (child.exitCode !== null || Date.now() > deadline) {
        const said = readFileSync(this.#log, "utf8").slice(-3000);
        await this.stop();
        throw new Error(`${command[0]} did not start:\n${said}`);
      }
      await Bun.sleep(200);
    }
  }

  async stop(): Promise<void> {
    for (const child of this.#children) child.kill("SIGKILL");
    await Promise.all(this.#children.map((child) => child.exited));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
