import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Clock } from "../../src/clock.ts";
import { readAddress } from "../../src/gateway/address.ts";
import { findGateway, untilStopped } from "../../src/gateway/connect.ts";
import { type Gateway, startGateway } from "../../src/gateway/index.ts";
import { ROOT, tempHome, until } from "./basics.ts";
import type { TestShop } from "./shop.ts";

const OWN_SETTING = /^(PINCER_(?!CHROME_PATH)|OPENAI_|TELEGRAM_|SLACK_)/;

export function freePort(): number {
  using server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  return server.port;
}

/** Pincer on a home of its own, used as a person uses it: through its command line. */
export class Pincer {
  readonly home = tempHome();
  readonly env: Record<string, string | undefined>;
  #served?: { process: Bun.Subprocess; log: Promise<string> };
  #inside?: Gateway;

  constructor(env: Record<string, string> = {}) {
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_SETTING.test(name)));
    const basics = { PINCER_HOME: this.home.root, PINCER_PORT: "0", PINCER_HEADLESS: "true", PINCER_TIMEZONE: "UTC" };
    this.env = { ...inherited, ...basics, ...env };
  }

  /** The command line of `pincer ARGS`. */
  command(...args: string[]) {
    return [process.execPath, `--config=${join(ROOT, "bunfig.toml")}`, join(ROOT, "src/main.ts"), ...args];
  }

  spawn(args: string[], { env = {}, input }: { env?: Record<string, string>; input?: string } = {}) {
    const stdin = input === undefined ? "ignore" : new Blob([input]);
    const options = { cwd: this.home.root, env: { ...this.env, ...env }, stdin } as const;
    return Bun.spawn(this.command(...args), { ...options, stdout: "pipe", stderr: "pipe" });
  }

  async runWith(options: { env?: Record<string, string>; input?: string }, ...args: string[]) {
    const child = this.spawn(args, options);
    const [out, err, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    return { out, err, code };
  }

  run(...args: string[]) {
    return this.runWith({}, ...args);
  }

  /** Runs a command that must succeed, with `--json`. */
  async json(...args: string[]) {
    const { out, err, code } = await this.run(...args, "--json");
    if (code !== 0) throw new Error(`pincer ${args.join(" ")} ended with ${code}: ${err}${out.slice(0, 2000)}`);
    return JSON.parse(out);
  }

  /** Writes a file into the commands' folder, and gives its path. */
  file(name: string, content: unknown) {
    const path = join(this.home.root, name);
    writeFileSync(
      path,
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    return path;
  }

  /** Starts `pincer serve` as a process, and waits until it answers. */
  async serve() {
    const child = this.spawn(["serve"]);
    const log = child.stderr.text();
    this.#served = { process: child, log };
    await until(async () => {
      if (child.exitCode !== null) throw new Error(`pincer serve ended: ${await log}`);
      return readAddress(this.home)?.pid === child.pid;
    });
    return child;
  }

  /** The same gateway inside the test's process, for a test that needs its parts or its clock. */
  async serveInside(clock?: Clock) {
    this.#inside = await startGateway({ env: { PINCER_LOG_LEVEL: "error", ...this.env }, clock });
    return this.#inside;
  }

  /** Ends `serve` by a signal, and gives its log. */
  async kill(signal: NodeJS.Signals = "SIGKILL") {
    const served = this.#served!;
    served.process.kill(signal);
    await served.process.exited;
    return Promise.race([served.log, Bun.sleep(1000).then(() => "")]);
  }

  get address() {
    return readAddress(this.home)!;
  }

  async client() {
    return (await findGateway(this.home))!;
  }

  /** Imports a toolkit for the shop, and logs the browser in. */
  async use(shop: Pick<TestShop, "loginUrl" | "toolkit">) {
    await this.json("skills", "import", this.file("toolkit.json", await shop.toolkit()));
    await this.logIn(shop);
  }

  async logIn(shop: { loginUrl: string }) {
    const { code, out, err } = await this.run("chat", "--conversation", "login", "-m", `/open ${shop.loginUrl}`);
    if (code !== 0) throw new Error(`Could not log in: ${out}${err}`);
  }

  async stop() {
    await this.#inside?.stop();
    await (await findGateway(this.home))?.call("gateway.stop", {});
    await untilStopped(this.home);
  }

  async [Symbol.asyncDispose]() {
    await this.stop();
    this.home.remove();
  }
}
