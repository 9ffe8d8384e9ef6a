import { join } from "node:path";
import { buildClientSchema, type GraphQLSchema } from "graphql";
import { cached, run } from "./real/install.ts";

const PACKAGE = "1.16.0";
const FILE = "package/dist/data/admin_2026-04.json.gz";

/** The Admin API's schema as Shopify publishes it. Only that file is unpacked, and none of the package is run. */
export async function shopifySchema(): Promise<GraphQLSchema> {
  const folder = await cached(`shopify-schema-${PACKAGE}`, async (into) => {
    await run(["npm", "pack", `@shopify/dev-mcp@${PACKAGE}`], into);
    await run(["tar", "xzf", `shopify-dev-mcp-${PACKAGE}.tgz`, FILE], into);
  });
  const packed = await Bun.file(join(folder, FILE)).bytes();
  return buildClientSchema(JSON.parse(new TextDecoder().decode(Bun.gunzipSync(packed))).data, { assumeValid: true });
}
