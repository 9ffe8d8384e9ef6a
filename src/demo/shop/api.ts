import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { Catalogue } from "./catalogue.ts";
import { type Product, STATUSES } from "./products.ts";
import type { Sessions } from "./sessions.ts";

/** Like many real shops, this one caps a page without saying so. */
const LARGEST_PAGE = 100;

const listing = z.object({
  page: z.coerce.number().int().min(1).default(1),
  limit: z.coerce.number().int().min(1).default(25),
  tag: z.string().optional(),
  status: z.string().optional(),
  sku: z.string().optional(),
  search: z.string().optional(),
  sort: z.enum(["id", "updated"]).default("id"),
});

const edit = z
  .strictObject({
    title: z.string().min(1),
    status: z.enum(STATUSES),
    tags: z.array(z.string()),
    price: z.number().min(0, "cannot be negative"),
    stock: z.number().int("must be a whole number").min(0, "cannot be negative"),
    startsAt: z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })], "must be a date").nullable(),
  })
  .partial();

const newProduct = edit.extend({ sku: z.string().min(1), title: z.string().min(1) });
const manyIds = z.array(z.coerce.number<string>().int()).max(LARGEST_PAGE);
const manyEdits = z.strictObject({ products: z.array(edit.extend({ id: z.int() })).max(LARGEST_PAGE) });

function changesOf({ startsAt, ...fields }: z.output<typeof edit>): Partial<Product> {
  return startsAt === undefined ? fields : { ...fields, sale: { startsAt } };
}

const bodyOf = (c: Context): Promise<unknown> => c.req.json().catch(() => undefined);

function refuse(status: 401 | 403 | 404 | 422, message: string): never {
  throw new HTTPException(status, { res: Response.json({ errors: [{ message }] }, { status }) });
}

function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  return refuse(422, result.error.issues.map(({ path, message }) => [...path, message].join(" ")).join("; "));
}

export function productsApi(catalogue: Catalogue, sessions: Sessions): Hono {
  const productOf = (c: Context): Product =>
    catalogue.find(Number(c.req.param("id"))) ?? refuse(404, "There is no such product");

  return new Hono()
    .use(async (c, next) => {
      const session = sessions.of(c) ?? refuse(401, "Please sign in");
      if (c.req.method !== "GET" && c.req.header("X-CSRF-Token") !== session.csrfToken) {
        refuse(403, "The CSRF token is missing or wrong");
      }
      c.header("Cache-Control", "no-store");
      await next();
    })
    .get("/", (c) => {
      const { page, limit, ...filter } = parse(listing, c.req.query());
      const size = Math.min(limit, LARGEST_PAGE);
      const found = catalogue.list(filter);
      return c.json({ count: found.length, page, products: found.slice((page - 1) * size, page * size) });
    })
    .post("/", async (c) => {
      const { sku, title, ...rest } = parse(newProduct, await bodyOf(c));
      if (catalogue.list({ sku }).length > 0) refuse(422, `sku ${sku} is taken`);
      return c.json({ product: catalogue.add({ ...changesOf(rest), sku, title }) }, 201);
    })
    .get("/batch", (c) => {
      const ids = parse(manyIds, c.req.query("ids")?.split(","));
      return c.json({ products: ids.flatMap((id) => catalogue.find(id) ?? []) });
    })
    .patch("/batch", async (c) => {
      // Every edit is checked before the first is made, so a refused batch changes nothing.
      const edits = parse(manyEdits, await bodyOf(c)).products.map(({ id, ...fields }) => ({
        product: catalogue.find(id) ?? refuse(422, `There is no product ${id}`),
        changes: changesOf(fields),
      }));
      return c.json({ products: edits.map(({ product, changes }) => catalogue.update(product, changes)) });
    })
    .get("/:id", (c) => c.json({ product: productOf(c) }))
    .patch("/:id", async (c) => {
      const changes = changesOf(parse(edit, await bodyOf(c)));
      return c.json({ product: catalogue.update(productOf(c), changes) });
    })
    .delete("/:id", (c) => {
      catalogue.remove(productOf(c).id);
      return c.body(null, 204);
    });
}
