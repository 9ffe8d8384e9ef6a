// Records the README's picture: one Pincer drives, and films, the console of another. The model is scripted.
import { join } from "node:path";
import { callTool, ModelServer } from "../test/support/model.ts";
import { Pincer } from "../test/support/pincer.ts";
import { startTestShop } from "../test/support/shop.ts";

const REQUEST = "add 10 to the stock of every product tagged backpack and start their sale a week from today";
const PICTURE = join(import.meta.dir, "../docs/images/main-job.gif");
const TIME_TO_READ = 1500;

const shop = startTestShop({ products: 1000 });
const plan = callTool("plan_batch", { recipe: "start_sale", inputs: { tag: "backpack", amount: 10 } });
const model = new ModelServer().script(plan, "The backpacks are restocked.");
await using bot = new Pincer(model.env);
await using camera = new Pincer();
await bot.serve();
await bot.use(shop);
shop.hook = (_, next) => Bun.sleep(25).then(next);

const browser = (...args: string[]) => camera.json("browser", ...args);
await browser("resize", "800", "640");
await browser("navigate", (await bot.json("console")).url);
await browser("wait", "#composer");
await browser("record", "start");
await browser("fill", "#composer textarea", REQUEST);
await Bun.sleep(TIME_TO_READ);
await browser("press", "Enter");
await browser("wait", "--text", "will change");
await Bun.sleep(TIME_TO_READ);
const approve = /button "Approve".*ref=(e\d+)/.exec((await camera.run("browser", "snapshot")).out)?.[1] ?? "";
await browser("click", approve);
await browser("wait", "--text", "are restocked", "--time", "60");
await Bun.sleep(TIME_TO_READ);
console.log(await browser("record", "stop", PICTURE));
await Promise.all([shop.stop(), model.stop()]);
