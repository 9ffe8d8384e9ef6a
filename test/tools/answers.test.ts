import { expect, test } from "bun:test";
import { join } from "node:path";
import { parseResource } from "../../src/resources/index.ts";
import { answerOf } from "../../src/tools/answers/answer.ts";
import { drawingsOf } from "../../src/tools/answers/show.ts";
import { describeOutcome, reportText } from "../../src/tools/wording/index.ts";
import { PRODUCTS, productDesk } from "../jobs/products.ts";

const resource = parseResource(PRODUCTS, "products");

async function drawings(asked: any, items: any[]) {
  const selected = [{ key: "1", record: { id: 1, title: "Tent", sku: "T-1" }, row: {} }];
  const result = { bundle: { resource }, site: "https://shop.example.com", selected, items, total: items.length };
  return drawingsOf(asked.show, await answerOf(asked, { ...result, whole: true, used: [] } as any, "en"), "en");
}

test("each sum has its own chart, in its own units, which says what it leaves out", async () => {
  const groups = Array.from({ length: 25 }, (_, n) => ({
    group: `g${n}`,
    count: 1,
    stock: n,
    "price * stock": 1234.5,
  }));
  const charts = await drawings({ show: "bar", groupBy: "tags", sum: ["stock", "{% price * stock %}"] }, groups);
  expect(charts.map(({ title, points }) => [title, points.length, points[1]?.text])).toEqual([
    ["Stock, total by Tags", 20, "1"],
    ["Price × Stock, total by Tags", 20, "$1,234.50"],
  ]);
  expect(charts[0]?.notes).toContain("The first 20 of 25");
});

test("a line keeps the gaps between dates, and leaves out a group with none", async () => {
  const groups = ["2027-01-09", null, "2027-01-01", "2027-01-02"].map((group) => ({ group, count: 1 }));
  const [chart] = await drawings({ show: "line", groupBy: "title" }, groups);
  expect(chart?.points.map(({ x }) => new Date(x!).getUTCDate())).toEqual([1, 2, 9]);
  expect(chart?.notes).toContain("1 with no value left out");
});

test("a chart of no numbers is refused", async () => {
  expect(drawings({ show: "bar", fields: ["tags"] }, [{ key: "1", tags: [] }])).rejects.toThrow("needs numbers");
});

test("Chinese labels are drawn with no Chinese font of the machine's", async () => {
  // Characters with no glyph are all drawn as one box. Linux lists the font files that a process has opened.
  const script = `
    import { drawChart } from "${join(import.meta.dir, "../../src/tools/answers/chart.ts")}";
    const draw = (label) => drawChart({ kind: "bar", title: "", notes: [], points: [{ label, value: 1, text: "1" }], tick: String });
    console.log(new Set((await Promise.all([..."帐篷鑫犇"].map(draw))).map((png) => Bun.hash(png))).size);
    console.log(await Bun.file("/proc/self/maps").text().catch(() => ""));`;
  const env = { DISABLE_SYSTEM_FONTS_LOAD: "1" };
  const printed = await Bun.spawn([process.execPath, "-e", script], { env }).stdout.text();
  expect(printed).toStartWith("4\n");
  expect(printed).not.toMatch(/fonts.*(CJK|wqy|Han)/);
});

test("an alert gives the values that its condition tested, in a person's units and language", async () => {
  const shop = productDesk();
  Object.assign(shop.items[1], { stock: 2, title: "Tent\n2" });
  const { id } = await shop.plan({ on: PRODUCTS, where: "{% stock < 5 or price < 1 %}" });
  const text = reportText(describeOutcome(shop.jobs.get(id, "zh"), shop.jobs, "zh"));
  expect(text).toContain("找到 1");
  expect(text).toContain("• Tent⏎2 (T-2) · Stock 2 · Price US$139.50");
});
