import { expect, test } from "bun:test";
import { join } from "node:path";
import { parse } from "shell-quote";
import { ROOT, until } from "../support/basics.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";

test("the commands in the manual's page on driving pages change a price in the sample shop", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const shop = cleanUp.adopt(startTestShop(), (one) => one.stop());
  const pincer = cleanUp.use(new Pincer());
  const [, commands] = (await Bun.file(join(ROOT, "docs/browser.md")).text()).match(/```sh\n(.*?)\n```/s)!;
  for (const command of commands!.replace("https://shop.example.com/admin", shop.loginUrl).split("\n")) {
    await pincer.json(...parse(command).slice(1).map(String));
  }
  await until(() => shop.product(1).price === 19);
  expect(shop.writes).toHaveLength(1);
  expect(await Bun.file(join(pincer.home.root, "marks.png")).exists()).toBe(true);
}, 120_000);
