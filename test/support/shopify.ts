import { GraphQLError, graphql } from "graphql";
import { shopifySchema } from "./shopify-schema.ts";

export const SHOPIFY_TOKEN = "shpat_test_0123456789";
export const SHOPIFY_CLIENT = { id: "client-1234", secret: "shpss_test_9876543210" };
export const SHOPIFY_LOCATION = "gid://shopify/Location/1";

const VARIANTS_OF_A_PRODUCT = 4;
const LOCK_MS = 30;
const gid = (type: string, number: number) => `gid://shopify/${type}/${number}`;
const refusal = (code: string, message: string) => ({ userErrors: [{ code, field: ["input"], message }] });

/**
 * A double of the parts of Shopify's GraphQL Admin API that the toolkit uses. Each operation runs against the published
 * schema. From the docs and public clients come both kinds of credential, cursors, search fields that are ignored with a
 * warning, throttling inside a 200, `userErrors`, the lock on a product, compare-and-set and idempotency keys.
 */
export async function startShopify(size: number) {
  const schema = await shopifySchema();
  const products = Array.from({ length: Math.ceil(size / VARIANTS_OF_A_PRODUCT) }, (_, at) => ({
    __typename: "Product",
    id: gid("Product", at + 1),
    title: `Pack ${at + 1}`,
    handle: `pack-${at + 1}`,
    status: at === 0 ? "DRAFT" : "ACTIVE",
    vendor: "Ridge",
    productType: "Bags",
    tags: ["backpack"],
    priceRangeV2: { minVariantPrice: { currencyCode: "EUR" } },
  }));
  const variants = Array.from({ length: size }, (_, at) => ({
    id: gid("ProductVariant", at + 1),
    sku: `PACK-${at + 1}`,
    barcode: null,
    price: "19.90",
    compareAtPrice: null,
    product: products[Math.floor(at / VARIANTS_OF_A_PRODUCT)]!,
    item: gid("InventoryItem", at + 1),
    level: `${gid("InventoryLevel", 1)}?inventory_item_id=${at + 1}`,
    available: at,
  }));
  type Variant = (typeof variants)[number];
  const location = { id: SHOPIFY_LOCATION, name: "Depot" };

  const shown = (variant: Variant): object => ({
    ...variant,
    __typename: "ProductVariant",
    displayName: `${variant.product.title} - ${variant.sku}`,
    inventoryItem: () => itemOf(variant),
  });
  const itemOf = (variant: Variant): object => ({
    id: variant.item,
    sku: variant.sku,
    tracked: true,
    variants: () => ({ nodes: [shown(variant)] }),
    inventoryLevel: ({ locationId }: any) => (locationId === location.id ? levelOf(variant) : null),
  });
  const levelOf = (variant: Variant) => ({
    __typename: "InventoryLevel",
    id: variant.level,
    location,
    item: () => itemOf(variant),
    quantities: [{ name: "available", quantity: variant.available }],
  });
  const node = ({ id }: any) => {
    const variant = variants.find((one) => one.id === id || one.level === id);
    return variant ? (variant.id === id ? shown(variant) : levelOf(variant)) : products.find((one) => one.id === id);
  };

  function page(all: object[], { first, after = "0" }: any) {
    const end = Number(after) + first;
    return { nodes: all.slice(Number(after), end), pageInfo: { hasNextPage: end < all.length, endCursor: `${end}` } };
  }

  /** The schema lists a connection's search fields in its `query` argument's description. */
  function search<T>(all: T[], query = "", values: (one: T) => any, warnings: object[], { fieldName }: any): T[] {
    const { args } = schema.getQueryType()!.getFields()[fieldName]!;
    const known = args.find(({ name }) => name === "query")!.description!;
    return [...query.matchAll(/(\w+):(\S+)/g)].reduce((left, [, field, wanted]) => {
      const holds = (one: T) => [values(one)[field!]].flat().some((it) => it.toLowerCase() === wanted!.toLowerCase());
      if (known.includes(`\n| ${field} |`)) return left.filter(holds);
      warnings.push({ field, message: "Invalid search field for this query.", code: "invalid_field" });
      return left;
    }, all);
  }

  const keys = new Set<string>();
  const locked = new Set<string>();
  const rootValue = {
    product: node,
    productVariant: node,
    nodes: ({ ids }: any) => ids.map((id: string) => node({ id })),
    locations: (args: any) => page([location], args),
    products: (args: any, warnings: object[], info: any) =>
      page(
        search(products, args.query, (one) => ({ ...one, tag: one.tags }), warnings, info),
        args,
      ),
    productVariants(args: any, warnings: object[], info: any) {
      const values = ({ sku, product }: Variant) => ({ sku, tag: product.tags, product_status: product.status });
      return page(search(variants, args.query, values, warnings, info).map(shown), args);
    },
    productUpdate: ({ product: { deleteConflictingConstrainedMetafields: _, ...product } }: any) => ({
      product: Object.assign(node(product)!, product),
      userErrors: [],
    }),
    async productVariantsBulkUpdate({ productId, variants: changes }: any) {
      if (locked.has(productId)) {
        self.collisions++;
        const extensions = { code: "TOO_MANY_PARALLEL_REQUESTS_FOR_THIS_PRODUCT" };
        throw new GraphQLError("This product is currently being modified. Please try again later.", { extensions });
      }
      locked.add(productId);
      await Bun.sleep(LOCK_MS);
      locked.delete(productId);
      const own = changes.map(({ id }: any) => variants.find((one) => one.id === id && one.product.id === productId));
      if (own.includes(undefined)) return refusal("PRODUCT_VARIANT_DOES_NOT_EXIST", "Product variant does not exist");
      for (const [at, { inventoryItem, ...change }] of changes.entries()) {
        for (const name of ["price", "compareAtPrice"]) change[name] &&= Number(change[name]).toFixed(2);
        Object.assign(own[at], change, inventoryItem);
      }
      return { productVariants: own.map(shown), userErrors: [] };
    },
    inventorySetQuantities({ input }: any, _: unknown, { fieldNodes, variableValues }: any) {
      const { key } = variableValues.coerced ?? variableValues;
      if (!fieldNodes[0].directives?.some(({ name }: any) => name.value === "idempotent")) {
        throw new GraphQLError("The @idempotent directive is required for this mutation.");
      }
      if (keys.has(key)) return { userErrors: [] };
      const itemFor = ({ inventoryItemId }: any) => variants.find(({ item }) => item === inventoryItemId)!;
      for (const one of input.quantities) {
        if (one.locationId !== location.id) return refusal("INVALID_LOCATION", "The location could not be found");
        if (one.changeFromQuantity !== itemFor(one).available) {
          return refusal("CHANGE_FROM_QUANTITY_STALE", "The quantity is stale");
        }
      }
      keys.add(key);
      for (const one of input.quantities) itemFor(one).available = one.quantity;
      return { userErrors: [] };
    },
  };

  const tokens = new Set([SHOPIFY_TOKEN]);
  async function tradeForToken(request: Request) {
    const form = Object.fromEntries(await request.formData());
    const { id, secret } = SHOPIFY_CLIENT;
    if (form.grant_type !== "client_credentials" || form.client_id !== id || form.client_secret !== secret) {
      return Response.json({ error: "invalid_client" }, { status: 400 });
    }
    const token = `shpat_traded_${tokens.size}`;
    tokens.add(token);
    return Response.json({ access_token: token, scope: "write_products", expires_in: 86_399 });
  }

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.method === "GET") return new Response("<h1>Shop</h1>", { headers: { "Content-Type": "text/html" } });
      if (request.url.endsWith("/admin/oauth/access_token")) return tradeForToken(request);
      if (!tokens.has(request.headers.get("X-Shopify-Access-Token")!)) {
        return Response.json({ errors: "Invalid API key or access token" }, { status: 401 });
      }
      if (self.throttleNext-- > 0) {
        return Response.json({ errors: [{ message: "Throttled", extensions: { code: "THROTTLED" } }] });
      }
      const { query, variables } = await request.json();
      if (query.startsWith("mutation")) self.mutations++;
      const warnings: object[] = [];
      const result = await graphql({
        schema,
        source: query,
        rootValue,
        contextValue: warnings,
        variableValues: variables,
      });
      return Response.json({ ...result, extensions: warnings.length > 0 ? { search: [{ warnings }] } : {} });
    },
  });
  const self = {
    url: server.url.origin,
    schema,
    products,
    variants,
    throttleNext: 0,
    mutations: 0,
    /** Writes that met their product's lock. */
    collisions: 0,
    stop: () => server.stop(true),
  };
  return self;
}
