// Restocking 1,000 variants of real Vendure, with the toolkit's batches and with one row a request.
import { openDesk } from "../test/support/desk.ts";
import { startVendure } from "../test/support/real/vendure.ts";
import { printTable, timed } from "./support/measure.ts";

const VARIANTS = 1000;
const FOR_A_PRODUCT = 50;

const vendure = await startVendure();
const desk = await openDesk();
const named = (name: string): object => ({ translations: [{ languageCode: "en", name }] });
const create = async (what: string, type: string, input: unknown, fields = "id"): Promise<any> =>
  (await vendure.api(`mutation ($input: ${type}!) { made: ${what}(input: $input) { ${fields} } }`, { input })).made;

for (let at = 0; at < VARIANTS / FOR_A_PRODUCT; at++) {
  const translations = [{ languageCode: "en", name: `Bench ${at}`, slug: `bench-${at}`, description: "" }];
  const product = await create("createProduct", "CreateProductInput", { translations });
  const options = Array.from({ length: FOR_A_PRODUCT }, (_, size) => ({ code: `s${at}-${size}`, ...named(`${size}`) }));
  const sizes = { code: `size-${at}`, ...named("Size"), options };
  const group = await create(
    "createProductOptionGroup",
    "CreateProductOptionGroupInput",
    sizes,
    "id options { id code }",
  );
  await vendure.api(
    `mutation { addOptionGroupToProduct(productId: ${product.id}, optionGroupId: ${group.id}) { id } }`,
  );
  const variants = group.options.map(({ id, code }: { id: string; code: string }) => ({
    ...{ productId: product.id, sku: `BENCH-${code}`, optionIds: [id], price: 100, ...named(code) },
    stockLevels: [{ stockLocationId: "1", stockOnHand: 5 }],
  }));
  await create("createProductVariants", "[CreateProductVariantInput!]", variants);
}

async function totalStock(): Promise<number> {
  const { productVariants } = await vendure.api(`{ productVariants(options: { take: ${VARIANTS},
    filter: { sku: { contains: "BENCH-" } } }) { items { stockLevels { stockOnHand } } } }`);
  const levels = productVariants.items.flatMap(({ stockLevels }: any) => stockLevels);
  return levels.reduce((sum: number, { stockOnHand }: any) => sum + stockOnHand, 0);
}

async function restock(): Promise<number> {
  const recipe = { id: "restock", resource: "variants", where: "{% $contains(sku, 'BENCH-') %}", add: { stock: 10 } };
  const before = await totalStock();
  const ms = await timed(() => desk.run(desk.pincer.file("restock.json", recipe), {}));
  if ((await totalStock()) - before !== 10 * VARIANTS) throw new Error("The job did not change every variant once.");
  return ms / 1000;
}

await desk.install("vendure", vendure.url);
await vendure.logIn(await desk.newPage());
const batched = await restock();
const resource = await desk.pincer.json("resources", "show", "variants");
for (const call of [resource.read, resource.update].flat()) call.batch.size = 1;
await desk.pincer.json("resources", "import", desk.pincer.file("variants.json", resource));
printTable(`${VARIANTS} variants, plan to report, one run each`, [
  ["", "s"],
  ["In batches", batched],
  ["One row a request", await restock()],
]);
await desk.close();
await vendure.stop();
