import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { MINUTE } from "../../src/clock.ts";
import { REAL } from "../support/basics.ts";
import { type Desk, openDesk } from "../support/desk.ts";
import { fileOf, linesOf } from "../support/exports.ts";
import { savedAgain } from "../support/real/libreoffice.ts";
import { startVendure, type Vendure } from "../support/real/vendure.ts";

const SLOW = 5 * MINUTE;

describe.skipIf(!REAL)("exports of real Vendure, saved again by LibreOffice", () => {
  let vendure: Vendure;
  let desk: Desk;

  beforeAll(async () => {
    vendure = await startVendure();
    desk = await openDesk();
    await desk.install("vendure", vendure.url);
    await vendure.logIn(await desk.newPage());
    await update({ id: "6", sku: "00123" }, { id: "7", sku: "12345678901234567890" }, { id: "8", sku: "=1+1" });
  }, 3 * SLOW);

  afterAll(async () => {
    await desk?.close();
    await vendure?.stop();
  }, MINUTE);

  const update = (...input: object[]) =>
    vendure.api("mutation ($input: [UpdateProductVariantInput!]!) { updateProductVariants(input: $input) { id } }", {
      input,
    });

  async function variants(): Promise<Record<string, any>> {
    const { productVariants } = await vendure.api(`{ productVariants(options: { take: 1000 }) { items {
      id sku name enabled price stockOnHand facetValues { name }
    } } }`);
    return Object.fromEntries(productVariants.items.map((variant: any) => [variant.id, variant]));
  }

  /** Lowers the stock behind Pincer's back, as a fulfilled order does. */
  async function sell(...ids: string[]) {
    const now = await variants();
    await update(...ids.map((id) => ({ id, stockOnHand: now[id].stockOnHand - 3 })));
  }

  async function exported(resource: string, name: string) {
    await desk.pincer.json("export", resource, name);
    return await Bun.file(join(desk.pincer.home.root, name)).bytes();
  }

  async function imported(resource: string, name: string, content: Uint8Array) {
    const { out } = await desk.pincer.run("import", resource, desk.pincer.file(name, content), "--yes", "--json");
    return JSON.parse(out);
  }

  test.each([
    ["variants", "xlsx", "xlsx"],
    ["variants", "xlsx", "csv"],
    ["variants", "csv", "csv"],
    ["variants", "csv", "xlsx"],
    ["products", "xlsx", "xlsx"],
  ] as const)(
    "%s as %s, saved as %s with no edit, change nothing though items sold",
    async (resource, from, to) => {
      const saved = await savedAgain(`all.${from}`, await exported(resource, `all.${from}`), to);
      await sell("1", "2");
      expect(await imported(resource, `saved.${to}`, saved)).toMatchObject({ state: "done", rows: [], unmatched: [] });
    },
    SLOW,
  );

  test(
    "only the edited cells are written, a cell that both sides changed skips its row, and an undo keeps the sales",
    async () => {
      const lines = await linesOf(await savedAgain("out.xlsx", await exported("variants", "out.xlsx"), "xlsx"));
      const line = (key: string) => lines.find((one) => one.key === key)!;
      expect(["6", "7", "8"].map((key) => line(key).sku)).toEqual(["00123", "12345678901234567890", "=1+1"]);
      const stock = line("2").stock;
      line("1").price = 1234.56;
      Object.assign(line("2"), { stock: 500, price: 1 });
      Object.assign(line("3"), { stock: 42, enabled: false });
      Object.assign(line("6"), { name: "笔记本 «13»", facets: "Apple" });
      const edited = await savedAgain("edited.xlsx", await fileOf("xlsx", lines.slice(0, -10).toReversed()), "xlsx");
      await sell("1", "2", "4");
      const before = await variants();

      const job = await imported("variants", "edited.xlsx", edited);
      expect(job.counts).toMatchObject({ total: 4, done: 3, skipped: 1 });
      expect(job.rows.find(({ key }) => key === "2").reason).toContain(
        `500 in your file, but went from ${stock} to ${stock - 3}`,
      );
      expect(await variants()).toEqual({
        ...before,
        1: { ...before[1], price: 123_456 },
        3: { ...before[3], stockOnHand: 42, enabled: false },
        6: { ...before[6], name: "笔记本 «13»", facetValues: [{ name: "Apple" }] },
      });
      expect(await desk.pincer.json("history", line("1").sku)).toMatchObject([{ field: "price", after: 1234.56 }]);

      await sell("1");
      await desk.undo(job);
      expect(await variants()).toEqual({ ...before, 1: { ...before[1], stockOnHand: before[1].stockOnHand - 3 } });
    },
    SLOW,
  );
});
