import { expect, test } from "bun:test";
import { BY, bundle, desk, stocked } from "../desk.ts";

const source = { skill: "paged" };

/** A shop that loses its first item whenever its second page is asked for, so many times. */
function shiftingShop(times: number) {
  const shop = desk(stocked(35));
  let left = times;
  shop.hook = ({ name, args }) => void (name === "paged" && args.page === 2 && left-- > 0 && shop.items.shift());
  return shop;
}

test("a row that a deletion pushes onto a page already read is planned all the same", async () => {
  const { rows, preview } = await shiftingShop(1).plan({ source });
  expect(rows.map(({ key }) => key)).toContain("11");
  expect([rows.length, preview.warnings]).toEqual([35, []]);
});

test("a list that never settles is on the card, and an unattended run asks", async () => {
  const shop = shiftingShop(Infinity);
  expect((await shop.plan({ source })).preview.warnings).toEqual([expect.stringContaining("rows may be missing")]);
  shop.jobs.start();
  const auto = { approver: "bob", limits: { maxRows: 100 } };
  const trigger = { kind: "schedule", id: "s1" } as const;
  const job = await shop.settled(shop.jobs.enqueue({ ...BY, bundle: bundle({ source }), inputs: {}, trigger, auto }));
  expect([job.state, job.reason, shop.writes()]).toEqual(["planned", expect.stringContaining("may be missing"), []]);
});

test("a long plan tells how far it has come, and a short one says nothing", async () => {
  const told = async (rows: number) => {
    const shop = desk(stocked(rows));
    const events: object[] = [];
    shop.events.watch((event) => event.type === "planning" && events.push(event));
    await shop.plan({ source, concurrency: 1, where: "{% false %}" });
    return events;
  };
  expect(await told(30)).toEqual([]);
  expect(await told(4000)).toMatchObject([
    { conversation: "chat", total: 4000 },
    { listed: 4000, ended: true },
  ]);
});
