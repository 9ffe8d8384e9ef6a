// Snapshot, type and click, by Pincer and its peers in turn. With `--alone`, only Pincer and bare CDP run.
import { countTokens } from "gpt-tokenizer";
import { type Call, type Contender, withPlaywrightTools } from "./browser/contender.ts";
import { bareCdp } from "./browser/floor.ts";
import { installPeers, VERSIONS } from "./browser/install.ts";
import { agentBrowser, devtools, playwright } from "./browser/peers.ts";
import { pincerIn } from "./browser/pincer.ts";
import { BUTTON, FIELD, OUTCOME, PAGES, ROWS, serveSite } from "./browser/site.ts";
import { median, printTable, target, timed, turnAbout } from "./support/measure.ts";

const ROUNDS = Number(process.env.PINCER_BENCH_ROUNDS ?? 9);
/** Lets the work that a page load leaves behind end, so that it is in no one's time. */
const PAUSE_MS = 100;
const [LOCAL, DIRECT, RELAY] = ["Pincer, local", "Pincer, direct CDP", "Pincer, relay"];
const [TUNED, SHIPPED] = ["Playwright MCP, tuned", "Playwright MCP, as shipped"];
const OTHERS = ["chrome-devtools-mcp", "agent-browser"] as const;
const MEASURES = ["open", "snapshot", "type", "click", "step", "tokens"] as const;
type Result = Record<(typeof MEASURES)[number], number>;

function refOf(snapshot: string, name: string): string {
  const line = snapshot.split("\n").find((one) => one.includes(`"${name}"`) && /(ref|uid)=/.test(one));
  const ref = line?.match(/(?:ref|uid)=(\w+)/)?.[1];
  if (!ref) throw new Error(`The snapshot has no ref for ${name}:\n${snapshot.slice(0, 1000)}`);
  return ref;
}

async function step(name: string, contender: Contender, url: string): Promise<Result> {
  // Everyone has seen the page once before the step, so no one pays there for setting up in a new document.
  const open = await timed(() => contender.open(url).then(contender.snapshot));
  await Bun.sleep(PAUSE_MS);
  const text = `order-${Math.floor(Math.random() * 900 + 100)}`;
  const replies: string[] = [];
  const time = (call: () => Promise<string>) => timed(async () => replies.push(await call()));
  const snapshot = await time(contender.snapshot);
  const [field, button] = [refOf(replies.join(), FIELD), refOf(replies.join(), BUTTON)];
  const type = await time(() => contender.type(field, text));
  const click = await time(() => contender.click(button));
  const outcome = await contender.evaluate(OUTCOME);
  if (!outcome.includes(`Got ${text}`)) throw new Error(`The step of ${name} had no effect: ${outcome}`);
  return { open, snapshot, type, click, step: snapshot + type + click, tokens: countTokens(replies.join("\n")) };
}

async function rowsReached(call: Call, url: string): Promise<number> {
  const last = Number((await call("browser_navigate", { url })).match(/page \(1 to (\d+)\)/)?.[1]);
  let seen = "";
  for (let page = 1; page <= last; page++) seen += await call("browser_snapshot", { page });
  return new Set(seen.match(/SKU-\d+/g)).size;
}

const peers = process.argv.includes("--alone") ? undefined : await installPeers();
await using cleanUp = new AsyncDisposableStack();
const site = cleanUp.adopt(serveSite(), (server) => server.stop(true));
const direct = await pincerIn(cleanUp, "direct_cdp");
const contenders: Record<string, Contender> = {
  [LOCAL]: withPlaywrightTools(await pincerIn(cleanUp, "lazy_local")),
  [DIRECT]: withPlaywrightTools(direct),
  [RELAY]: withPlaywrightTools(await pincerIn(cleanUp, "extension_relay")),
  ...(peers && {
    [TUNED]: await playwright(cleanUp, peers, ["--timeout-settle", "0", "--snapshot-mode", "none"]),
    [SHIPPED]: await playwright(cleanUp, peers, []),
    [OTHERS[0]]: await devtools(cleanUp, peers),
    [OTHERS[1]]: await agentBrowser(cleanUp, peers),
  }),
  "Bare CDP": await bareCdp(cleanUp),
};
if (peers)
  console.log(
    Object.entries(VERSIONS)
      .map((entry) => entry.join(" "))
      .join(", "),
  );

for (const page of Object.keys(PAGES)) {
  const url = `${site.url}${page}`;
  const steps = Object.entries(contenders).map(([name, one]) => [name, () => step(name, one, url)] as const);
  const results = await turnAbout(ROUNDS, Object.fromEntries(steps));
  const of = (name: string, measure: keyof Result = "step") => median((results[name] ?? []).map((one) => one[measure]));
  printTable(`The ${page}: medians of ${ROUNDS}; the step is snapshot, type and click`, [
    ["", "open and look, ms", "snapshot", "type", "click", "step, ms", "step, tokens"],
    ...Object.keys(contenders).map((name) => [name, ...MEASURES.map((measure) => of(name, measure))]),
  ]);
  target("relay / direct CDP", of(RELAY) / of(DIRECT), { atMost: 2 });
  if (page === "table") target("rows reached by paging", await rowsReached(direct, url), { atLeast: ROWS });
  if (!peers) continue;
  const slower = Math.max(of(LOCAL), of(DIRECT));
  target(`Pincer / ${TUNED}`, slower / of(TUNED), { atMost: 0.5 });
  for (const other of page === "form" ? [] : OTHERS) target(`Pincer / ${other}`, slower / of(other), { atMost: 1 });
  const fewest = Math.min(of(TUNED, "tokens"), of(SHIPPED, "tokens"));
  if (page === "table") target("tokens, Pincer / Playwright MCP", of(DIRECT, "tokens") / fewest, { atMost: 0.2 });
}
