// Run once at each release: uses every part of Pincer, and keeps the database in releases/ with what it showed.
import { Database } from "bun:sqlite";
import { join } from "node:path";
import { version } from "../../package.json";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";
import { contentsOf } from "./contents.ts";

const shop = startTestShop({ products: 21 });
const telegram = new TelegramDouble();
const model = new ModelServer().always("Done.");
await using pincer = new Pincer({ ...telegram.env(), ...model.env, TELEGRAM_ALLOWED_USERS: "" });
await pincer.serve();
await pincer.use(shop);

const owner = telegram.person();
await owner.say("hello");
await pincer.json("pair", /pincer pair (\w+)/.exec((await owner.sees("pairing code")).text)![1]);
model.script(callTool("shop_list_products"), callTool("plan_batch", { recipe: "restock", inputs: { tag: "tent" } }));
await owner.say("restock the tents");
await owner.tap("Approve");
await owner.sees("Done.");
await pincer.json("jobs", "undo", "j1", "--yes");

const hook = await pincer.json("hooks", "add", "restock", "--auto", "--max-rows", "9", "--map", '{ "tag": kind }');
const delivery = {
  headers: { authorization: `Bearer ${hook.secret}`, "idempotency-key": "one" },
  body: '{"kind":"lamp"}',
};
const { job } = await (await fetch(hook.url, { method: "POST", ...delivery })).json();
await until(async () => (await pincer.json("jobs", "show", job)).state === "done");
await pincer.json("schedules", "add", "restock", "--cron", "0 8 1 1 *", "--input", "tag=stove");
await pincer.json("browser", "profiles", "create", "second");

shop.hook = (request, next) => (request.isWrite && shop.logOutEveryone()) || next();
await pincer.run("run", "restock", "--input", "tag=boots", "--yes");
shop.hook = undefined;
await pincer.logIn(shop);
await pincer.run("chat", "-m", "/run restock tag=jacket");
model.script(
  callTool("browser", { action: "navigate", url: shop.url }),
  callTool("browser", { action: "evaluate", script: "1" }),
);
await owner.say("run a script");
await owner.sees(({ buttons }) => buttons.includes("Approve"));

const path = join(import.meta.dir, "releases", version);
const contents = await contentsOf(await pincer.client());
await pincer.json("backup", `${path}.db`);
using db = new Database(`${path}.db`, { readonly: true });
const tables = db
  .query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '%\\_%\\_%' ESCAPE '\\'")
  .values();
const rows = Object.fromEntries(tables.map(([name]) => [name, db.query(`SELECT 1 FROM "${name}"`).all().length]));
await Bun.write(
  `${path}.json`,
  JSON.stringify({ at: Date.now(), rows, delivery: { ...delivery, path: hook.path, job }, contents }),
);
await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
