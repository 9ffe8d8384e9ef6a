// What Pincer costs while it does nothing: the gateway's memory, and the start of a command.
import { $ } from "bun";
import { ModelServer } from "../test/support/model.ts";
import { Pincer } from "../test/support/pincer.ts";
import { TelegramDouble } from "../test/support/telegram.ts";
import { median, printTable, target, timed, turnAbout } from "./support/measure.ts";
import { megabytes } from "./support/shop.ts";

const SETTLE_MS = 10_000;
const ROUNDS = 21;

const hasChildren = async (pid: number): Promise<boolean> => (await $`pgrep -P ${pid}`.nothrow().text()) !== "";

async function idleMegabytes(env: Record<string, string>): Promise<number> {
  await using pincer = new Pincer(env);
  const { pid } = await pincer.serve();
  await Bun.sleep(SETTLE_MS);
  if (await hasChildren(pid)) throw new Error("An idle gateway has started another process.");
  return megabytes(pid);
}

const telegram = new TelegramDouble();
const model = new ModelServer();
const [plain, connected] = await Promise.all([idleMegabytes({}), idleMegabytes({ ...telegram.env(), ...model.env })]);
await Promise.all([telegram.stop(), model.stop()]);
console.log(`Resident memory ${SETTLE_MS / 1000} s after the start, with no Chrome`);
target("A gateway with no channel, MB", plain, { atMost: 100 });
target("With Telegram and a model, MB", connected, { atMost: 100 });

await using pincer = new Pincer();
await pincer.serve();
const starting = (command: string[]) => () =>
  timed(() => {
    const { success, stderr } = Bun.spawnSync(command, { env: pincer.env, cwd: pincer.home.root });
    if (!success) throw new Error(`${command.join(" ")}: ${stderr}`);
  });
const commands = ["--help", "jobs list", "skills list", "browser status"];
const results = await turnAbout<string, number>(ROUNDS, {
  empty: starting([process.execPath, pincer.file("empty.ts", "")]),
  ...Object.fromEntries(commands.map((command) => [command, starting(pincer.command(...command.split(" ")))])),
});
const ms = (name: string): number => median(results[name] ?? []);
printTable(`Start to end, medians of ${ROUNDS}`, [
  ["", "ms"],
  ["An empty Bun script", ms("empty")],
  ...commands.map((command) => [`pincer ${command}`, ms(command)]),
]);
for (const command of commands) target(`pincer ${command} / empty`, ms(command) / ms("empty"), { atMost: 10 });
