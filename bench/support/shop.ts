import { readFileSync } from "node:fs";
import type { Client } from "../../src/gateway/client.ts";
import { Pincer } from "../../test/support/pincer.ts";
import { startTestShop, type TestShop } from "../../test/support/shop.ts";

/** The main job, on every product. */
export const RECIPE = {
  id: "restock_all",
  source: { skill: "shop_list_products" },
  key: "{% id %}",
  label: "{% title %}",
  add: { stock: 10 },
  set: { "sale.startsAt": "{% $addDays($today, 7) %}" },
  read: { skill: "shop_get_product", args: { id: "{% id %}" } },
  action: {
    skill: "shop_update_product",
    args: { id: "{% id %}", stock: "{% stock %}", startsAt: "{% sale.startsAt %}" },
  },
  concurrency: 5,
};

/** The same, with 100 rows in a request. */
export const BATCHED = {
  ...RECIPE,
  id: "restock_batched",
  read: { skill: "shop_get_products", batch: { param: "ids", size: 100, item: "{% id %}" } },
  action: { skill: "shop_update_products", batch: { param: "products", size: 100, item: RECIPE.action.args } },
  concurrency: 3,
};

export interface Rig extends AsyncDisposable {
  shop: TestShop;
  pincer: Pincer;
  client: Client;
}

/** The sample shop, and a gateway in a process of its own that is logged in to it. */
export async function startRig(products: number, env: Record<string, string> = {}): Promise<Rig> {
  const shop = startTestShop({ products });
  const pincer = new Pincer(env);
  await pincer.serve();
  await pincer.use(shop);
  for (const recipe of [RECIPE, BATCHED]) await pincer.json("recipes", "import", pincer.file("recipe.json", recipe));
  const stop = async (): Promise<void> => {
    await pincer[Symbol.asyncDispose]();
    await shop.stop();
  };
  return { shop, pincer, client: await pincer.client(), [Symbol.asyncDispose]: stop };
}

/** Makes the shop one whose replies cannot be trusted, so that each write is followed by a read. */
export async function withoutStoredReplies({ shop, pincer }: Rig): Promise<void> {
  const toolkit = await shop.toolkit();
  for (const { response } of toolkit.skills) delete response.stored;
  await pincer.json("skills", "import", pincer.file("toolkit.json", toolkit));
}

/** Plans, approves and waits for the report, with its screenshot. */
export async function runJob(client: Client, recipe: { id: string } = RECIPE, concurrency?: number): Promise<void> {
  const { id } = await client.call("jobs.plan", { recipe: recipe.id, concurrency });
  let job = await client.call("jobs.approve", { id });
  while (!job.settled) job = await client.call("jobs.watch", { id });
  if (!job.wentWell) throw new Error(job.text);
}

export const totalStock = (shop: TestShop): number => shop.products().reduce((sum, { stock }) => sum + stock, 0);

/** A process's resident memory in MB: now, or at its peak. Linux only. */
export function megabytes(pid: number, which: "VmRSS" | "VmHWM" = "VmRSS"): number {
  const kibibytes = new RegExp(`${which}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}
