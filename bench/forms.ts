// One field of some products in real Django admin: through its form by Pincer, and in a tab as a person would.
import { openDesk } from "../test/support/desk.ts";
import { follow } from "../test/support/real/back-office.ts";
import { startDjango } from "../test/support/real/django.ts";
import { median, printTable, target, timed, turnAbout } from "./support/measure.ts";

const ROWS = 20;
const LISTED = 50;
const ROUNDS = 3;

await using cleanUp = new AsyncDisposableStack();
const django = cleanUp.adopt(await startDjango({ count: LISTED, pageSize: LISTED }), (site) => site.stop());
const desk = cleanUp.adopt(await openDesk(), (opened) => opened.close());
await django.logIn(await desk.newPage());

const tab = await desk.watch(django.list);
async function saveInTab(id: number, stock: number) {
  await tab.goto(`${django.list}${id}/change/`);
  await tab.$eval("#id_stock", (input, value) => Object.assign(input, { value }), stock);
  await Promise.all([tab.waitForNavigation(), tab.click("[name=_save]")]);
}
await follow(tab, "#result_list tbody a");
await saveInTab(LISTED, 1);
await desk.pincer.json("skills", "learn", "finish", "--yes");

let stock = 1000;
/** Milliseconds for each row, once the database shows that every row changed. */
async function perRow(work: () => Promise<unknown>) {
  stock++;
  const took = await timed(work);
  const changed = Object.values(await django.records()).filter((row) => row.stock === stock);
  if (changed.length !== ROWS) throw new Error("A row did not change.");
  return took / ROWS;
}
const job = (change: () => object) => () =>
  perRow(() =>
    desk.run(desk.pincer.file("bench.json", { id: "bench", resource: "products", limit: ROWS, ...change() }), {}),
  );

const { inTab, set, add } = await turnAbout(ROUNDS, {
  inTab: () =>
    perRow(async () => {
      await tab.bringToFront();
      for (let id = LISTED; id > LISTED - ROWS; id--) await saveInTab(id, stock);
    }),
  set: job(() => ({ set: { stock } })),
  add: job(() => ({ add: { stock: 1 } })),
});
printTable(`${ROWS} products in Django admin, the median of ${ROUNDS} rounds`, [
  ["", "ms a row"],
  ["Loading the form in a tab, and clicking Save", median(inTab)],
  ["Pincer, from plan to report: set", median(set)],
  ["Pincer, from plan to report: add", median(add)],
]);
target("A row with set, as a share of a tab and Save", median(set) / median(inTab), { atMost: 0.5 });
target("A row with add, as a share of a tab and Save", median(add) / median(inTab), { atMost: 0.5 });
