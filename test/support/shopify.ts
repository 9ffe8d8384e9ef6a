export const SHOPIFY_TOKEN = "shpat_test_0123456789";
export const SHOPIFY_LOCATION = "gid://shopify/Location/1";

/**
 * A double of the parts of Shopify's GraphQL Admin API that the toolkit uses, from its public documentation: cursors,
 * throttling inside a 200, `userErrors`, compare-and-set and idempotency keys. It does not check queries against a schema.
 */
export function startShopify(size: number) {
  const variants = Array.from({ length: size }, (_, at) => ({
    id: `gid://shopify/ProductVariant/${at + 1}`,
    displayName: `Pack ${at + 1}`,
    price: "19.90",
    product: { id: `gid://shopify/Product/${at + 1}` },
    item: `gid://shopify/InventoryItem/${at + 1}`,
    available: at,
  }));
  const shown = ({ item, available, ...variant }: (typeof variants)[number]) => ({
    ...variant,
    inventoryItem: {
      id: item,
      tracked: true,
      inventoryLevel: { quantities: [{ name: "available", quantity: available }] },
    },
  });
  const keys = new Set<string>();
  const refusal = (code: string, message: string) => ({ userErrors: [{ code, field: ["input"], message }] });

  const fields: Record<string, (variables: any, query: string) => unknown> = {
    productVariants({ first, after = "0" }) {
      const end = Number(after) + first;
      const pageInfo = { hasNextPage: end < size, endCursor: String(end) };
      return { nodes: variants.slice(Number(after), end).map(shown), pageInfo };
    },
    productVariant: ({ id }) => shown(variants.find((variant) => variant.id === id)!),
    productVariantsBulkUpdate({ productId, variant: { id, price } }) {
      const variant = variants.find((one) => one.id === id && one.product.id === productId);
      if (!variant) return refusal("PRODUCT_VARIANT_DOES_NOT_EXIST", "Product variant does not exist");
      variant.price = Number(price).toFixed(2);
      return { productVariants: [shown(variant)], userErrors: [] };
    },
    inventorySetQuantities({ key, input }, query) {
      const [{ inventoryItemId, locationId, quantity, changeFromQuantity }] = input.quantities;
      const variant = variants.find(({ item }) => item === inventoryItemId)!;
      if (!key || !query.includes("@idempotent(key: $key)")) return refusal("INVALID", "@idempotent is required");
      if (keys.has(key)) return { userErrors: [] };
      if (locationId !== SHOPIFY_LOCATION) return refusal("INVALID_LOCATION", "The location could not be found");
      if (changeFromQuantity !== variant.available)
        return refusal("CHANGE_FROM_QUANTITY_STALE", "The quantity is stale");
      keys.add(key);
      variant.available = quantity;
      return { userErrors: [] };
    },
  };

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.method === "GET") return new Response("<h1>Shop</h1>", { headers: { "Content-Type": "text/html" } });
      if (request.headers.get("X-Shopify-Access-Token") !== SHOPIFY_TOKEN) {
        return Response.json({ errors: "Invalid API key or access token" }, { status: 401 });
      }
      if (self.throttleNext-- > 0)
        return Response.json({ errors: [{ message: "Throttled", extensions: { code: "THROTTLED" } }] });
      const { query, variables } = await request.json();
      const field = query.match(/\{ (\w+)/)[1];
      return Response.json({ data: { [field]: fields[field]!(variables, query) } });
    },
  });
  const self = { url: server.url.origin, variants, throttleNext: 0, stop: () => server.stop(true) };
  return self;
}
