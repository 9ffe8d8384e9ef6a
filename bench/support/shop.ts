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
  await pincer.json("recipes", "import", pincer.file("recipe.json", RECIPE));
  const stop = async (): Promise<void> => {
    await pincer[Symbol.asyncDispose]();
    await shop.stop();
  };
  return { shop, pincer, client: await pincer.client(), [Symbol.asyncDispose]: stop };
}

/** Plans, approves and waits for the report, with its screenshot. */
export async function runJob(client: Client): Promise<void> {
  const { id } = await client.call("jobs.plan", { recipe: RECIPE.id });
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
