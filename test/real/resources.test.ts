import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { DAY, MINUTE } from "../../src/clock.ts";
import { REAL } from "../support/basics.ts";
import { openChat } from "../support/chat-desk.ts";
import { allDone } from "../support/desk.ts";
import { startVendure, type Vendure } from "../support/real/vendure.ts";
import { startWordPress, type WordPress } from "../support/real/wordpress.ts";

const SLOW = 5 * MINUTE;

describe.skipIf(!REAL)("resources on real Vendure, from chat", () => {
  let vendure: Vendure;
  let chat: Awaited<ReturnType<typeof openChat>>;

  beforeAll(async () => {
    vendure = await startVendure();
    chat = await openChat();
    await chat.desk.install("vendure", vendure.url);
    await vendure.logIn(await chat.desk.newPage());
  }, 3 * SLOW);

  afterAll(async () => {
    await chat?.close();
    await vendure?.stop();
  }, MINUTE);

  /** Every product by Vendure's own API, by slug, without the ids that a new record does not get back. */
  async function catalogue(): Promise<any[]> {
    const { products } = await vendure.api(`{ products(options: { take: 1000, sort: { slug: ASC } }) { items {
      name slug description enabled facetValues { name } featuredAsset { id }
      variants { name sku price stockLevels { stockLocationId stockOnHand } }
    } } }`);
    return products.items.map(({ facetValues, ...rest }: any) => ({
      ...rest,
      facets: facetValues.map(({ name }: any) => name).sort(),
    }));
  }

  /** `change` makes in a copy of the catalogue what the request should. */
  async function expectChangeAndUndo(request: string, recipe: object, change: (all: any[]) => number, csv?: string) {
    const before = await catalogue();
    const expected = structuredClone(before);
    const rows = change(expected);
    const outcome = await chat.ask(request, recipe, csv);
    expect(outcome.job).toMatchObject(allDone(rows));
    expect(await catalogue()).toEqual(expected);
    expect(await chat.undo(outcome.job)).toMatchObject(allDone(rows));
    expect(await catalogue()).toEqual(before);
    return outcome;
  }

  const each = (items: any[], change: (item: any) => unknown) => items.map(change).length;

  test(
    "the main job takes one model call within 4,000 tokens",
    async () => {
      const recipe = { resource: "variants", where: "{% 'Electronics' in productFacets %}", add: { stock: 10 } };
      const { job, tokens } = await expectChangeAndUndo("add 10 to the stock of all electronics", recipe, (all) =>
        each(
          all.flatMap(({ facets, variants }) => (facets.includes("Electronics") ? variants : [])),
          ({ stockLevels }) => (stockLevels[0].stockOnHand += 10),
        ),
      );
      expect(job.counts.total).toBe(34);
      expect(tokens).toBeLessThanOrEqual(4000);
    },
    SLOW,
  );

  test(
    "a price is in dollars on the card, and in cents on the site",
    async () => {
      const recipe = { resource: "variants", where: "{% product = 'Tablet' %}", set: { price: 299 } };
      const { card } = await expectChangeAndUndo("set the Tablet to 299 dollars", recipe, (all) =>
        each(all.find(({ name }) => name === "Tablet").variants, (variant) => (variant.price = 29_900)),
      );
      expect(card).toContain("$329.00 → $299.00");
    },
    SLOW,
  );

  test(
    "a facet is given to two brands, by name",
    async () => {
      const recipe = {
        resource: "products",
        where: "{% 'Nike' in facets or 'Adidas' in facets %}",
        set: { facets: "{% $append(facets, 'Outdoor') %}" },
      };
      const { card } = await expectChangeAndUndo("mark Nike and Adidas as Outdoor", recipe, (all) =>
        each(
          all.filter(({ facets }) => facets.includes("Nike") || facets.includes("Adidas")),
          (product) => (product.facets = [...product.facets, "Outdoor"].sort()),
        ),
      );
      expect(card).toMatch(/Facets.*Outdoor/);
    },
    SLOW,
  );

  test(
    "a line is added to every description",
    async () => {
      const recipe = { resource: "products", set: { description: "{% description & '<p>Free returns.</p>' %}" } };
      await expectChangeAndUndo("add a line on returns", recipe, (all) =>
        each(all, (product) => (product.description += "<p>Free returns.</p>")),
      );
    },
    SLOW,
  );

  test(
    "40 products are created from a sheet, with price and stock",
    async () => {
      const lines = Array.from({ length: 40 }, (_, at) => ({
        sku: `Z-${at + 10}`,
        name: `Zz ${at + 10}`,
        cents: 1099 + 100 * at,
        stock: at,
      }));
      const csv = [
        "SKU,Name,Price,Stock",
        ...lines.map(({ sku, name, cents, stock }) => [sku, name, (cents / 100).toFixed(2), stock]),
      ].join("\n");
      const recipe = {
        resource: "products",
        inputs: [
          {
            name: "sheet",
            type: "table",
            columns: { SKU: "string", Name: "string", Price: "number", Stock: "number" },
          },
        ],
        join: { table: "sheet", column: "SKU", on: "{% sku %}", unmatched: "create" },
        set: { name: "{% $line.Name %}", price: "{% $line.Price %}", stock: "{% $line.Stock %}" },
      };
      const created = (all: any[]) =>
        each(lines, ({ sku, name, cents, stock }) =>
          all.push({
            name,
            slug: name.toLowerCase().replace(" ", "-"),
            description: "",
            enabled: true,
            facets: [],
            featuredAsset: null,
            variants: [{ name, sku, price: cents, stockLevels: [{ stockLocationId: "1", stockOnHand: stock }] }],
          }),
        );
      await expectChangeAndUndo("create these products", recipe, created, csv);
    },
    SLOW,
  );

  test(
    "deleted products come back with their price, stock and facets",
    async () => {
      const names = ["Tripod", "Instant Camera", "Camera Lens"];
      const recipe = { resource: "products", where: `{% name in ${JSON.stringify(names)} %}`, delete: true };
      const { card } = await expectChangeAndUndo("delete three products", recipe, (all) =>
        each(names, (name) =>
          all.splice(
            all.findIndex((one) => one.name === name),
            1,
          ),
        ),
      );
      expect(card).toContain("will be deleted");
    },
    SLOW,
  );

  test("a new product that lacks its SKU is not half made", async () => {
    const recipe = { id: "bare", resource: "products", create: [{ name: "Bare", price: 5 }] };
    const before = await catalogue();
    const { rows } = await chat.desk.run(chat.desk.pincer.file("bare.json", recipe), {});
    expect(rows).toMatchObject([{ state: "skipped", reason: "a new record needs its SKU" }]);
    expect(await catalogue()).toEqual(before);
  });

  test(
    "a second warehouse is changed alone",
    async () => {
      await vendure.api('mutation { createStockLocation(input: { name: "North" }) { id } }');
      await vendure.api(
        'mutation { updateProductVariants(input: [{ id: "1", stockLevels: [{ stockLocationId: "2", stockOnHand: 5 }] }]) { id } }',
      );
      const recipe = { resource: "variants", where: "{% $key = '1' %}", add: { stock2: 4 } };
      await expectChangeAndUndo("add 4 in the north", recipe, (all) =>
        each(
          all
            .flatMap(({ variants }) => variants)
            .flatMap(({ stockLevels }) => stockLevels.filter((level: any) => level.stockLocationId === "2")),
          (level) => (level.stockOnHand += 4),
        ),
      );
    },
    SLOW,
  );
});

describe.skipIf(!REAL)("resources on real WordPress, from chat", () => {
  let wordpress: WordPress;
  let chat: Awaited<ReturnType<typeof openChat>>;

  beforeAll(async () => {
    wordpress = await startWordPress();
    await wordpress.php(`
      for ($n = 0; $n < 120; $n++) wp_insert_post([
        'post_title' => "Notes & news $n", 'post_content' => "<p>Text $n</p>", 'post_status' => 'future',
        'post_date' => gmdate('Y-m-d 09:30:00', time() + (30 + $n) * DAY_IN_SECONDS),
        'tags_input' => [$n % 2 ? 'other' : 'launch'],
      ]);
      return wp_insert_term('Q&A', 'post_tag');`);
    chat = await openChat();
    await chat.desk.install("wordpress", wordpress.url);
    await wordpress.logIn(await chat.desk.newPage());
  }, 3 * SLOW);

  afterAll(async () => {
    await chat?.close();
    await wordpress?.stop();
  }, MINUTE);

  const posts = (): Promise<any[]> =>
    wordpress.php(`return array_map(fn ($post) => [
      'title' => $post->post_title, 'content' => $post->post_content, 'status' => $post->post_status, 'date' => $post->post_date,
      'tags' => wp_get_post_tags($post->ID, ['fields' => 'slugs']),
    ], get_posts(['post_status' => 'any', 'numberposts' => -1, 'orderby' => 'title', 'order' => 'ASC']));`);

  test(
    "scheduled posts with a tag move a week on and get another tag, and undo takes both back",
    async () => {
      const before = await posts();
      const { job, tokens } = await chat.ask("postpone the launch posts by a week", {
        resource: "posts",
        filter: { status: "future" },
        where: "{% 'launch' in tags %}",
        set: { date: "{% $addDays(date, 7) %}", tags: "{% $append(tags, 'Q&A') %}" },
      });
      expect(tokens).toBeLessThanOrEqual(4000);
      expect(job).toMatchObject(allDone(60));
      const aWeekOn = (date: string) =>
        new Date(Date.parse(`${date}Z`) + 7 * DAY).toISOString().slice(0, 19).replace("T", " ");
      expect(await posts()).toEqual(
        before.map((post) =>
          post.tags.includes("launch") ? { ...post, date: aWeekOn(post.date), tags: ["launch", "qa"] } : post,
        ),
      );
      expect(await chat.undo(job)).toMatchObject(allDone(60));
      expect(await posts()).toEqual(before);
    },
    SLOW,
  );

  test(
    "posts are created and deleted, and each is undone",
    async () => {
      const before = await posts();
      const changes: [object, number][] = [
        [{ create: [{ title: "One", tags: ["other"] }, { title: "Two" }] }, 2],
        [{ where: "{% title in ['Notes & news 3', 'Notes & news 4'] %}", delete: true }, -2],
      ];
      for (const [recipe, more] of changes) {
        const { job } = await chat.ask("change the posts", { resource: "posts", ...recipe });
        expect(job).toMatchObject(allDone(2));
        expect(await posts()).toHaveLength(before.length + more);
        expect(await chat.undo(job)).toMatchObject(allDone(2));
        expect(await posts()).toEqual(before);
      }
    },
    SLOW,
  );
});
