import { bundleOf, parseRecipe } from "../../../src/jobs/index.ts";
import { parseSkills } from "../../../src/skills/index.ts";

/** What a job adds. Sales are far smaller, so a stock shows how often it was added to. */
export const STEP = 10_000;

/** A kind of API, and of recipe for it. */
export interface Shape {
  /** The API takes the stock itself, or a difference. */
  takes: "absolute" | "difference";
  changes: "stock" | "price" | "both";
  read: boolean;
  idempotencyKey: boolean;
  conditional: boolean;
  replyHasRecord: boolean;
}

export function bundleFor({ takes, changes, read, idempotencyKey, conditional }: Shape) {
  const number = (name: string, location: string) => ({ name, type: "number", location });
  const skill = (id: string, api: object, records: string, parameters: object[]) => ({
    id,
    api: { baseUrl: "https://shop.example.com", ...api },
    parameters,
    response: { type: "json", records, throttled: "$.slowDown", error: "$.error" },
  });
  const id = { ...number("id", "path"), required: true };
  const paging = { type: "cursor", param: "from", next: "$.next" };
  const headers = idempotencyKey ? { "Idempotency-Key": "{% $idempotencyKey %}" } : {};
  const body = ["stock", "difference", "price", "version"].map((name) => number(name, "body"));
  const { skills } = parseSkills(
    [
      skill("list", { method: "GET", path: "/items", paging }, "$.items", [number("from", "query")]),
      skill("get", { method: "GET", path: "/items/{id}" }, "$.item", [id]),
      skill("write", { method: "POST", path: "/items/{id}", headers }, "$.item", [id, ...body]),
    ],
    "simulation",
  );
  const stock = takes === "absolute" ? { stock: "{% stock %}" } : { difference: "{% stock - $old.stock %}" };
  const args = {
    id: "{% id %}",
    ...(changes !== "price" && stock),
    ...(changes !== "stock" && { price: "{% price %}" }),
    ...(conditional && { version: "{% version %}" }),
  };
  const recipe = {
    id: "simulated",
    source: { skill: "list" },
    where: "{% active %}",
    key: "{% id %}",
    ...(changes !== "price" && { add: { stock: STEP } }),
    ...(changes !== "stock" && { set: { price: "{% price + 20.25 %}" } }),
    ...(read && { read: { skill: "get", args: { id: "{% id %}" } } }),
    action: { skill: "write", args },
  };
  return bundleOf(parseRecipe(recipe, "simulation"), (name) => skills.find((one) => one.id === name));
}
