import { bundleOf, parseRecipe } from "../../../src/jobs/index.ts";
import { parseResource } from "../../../src/resources/index.ts";
import { parseSkills } from "../../../src/skills/index.ts";
import type { Dice } from "./time.ts";

/** What a job adds. Sales are far smaller, so a stock shows how often it was added to. */
export const STEP = 10_000;
export const RISE = 20.25;

/** A kind of API, of recipe for it, and of browser. */
export interface Shape {
  /** `action` is a recipe that names its own skills. The others are on a resource. */
  job: "action" | "update" | "create" | "delete";
  /** The API takes the stock itself, or a difference. */
  takes: "absolute" | "difference";
  changes: "stock" | "price" | "both";
  /** Whether a resource's stock has a call of its own, and when that is made. */
  stockCall: "none" | "first" | "last";
  /** A new item needs a parent, which another call makes first. */
  parents: boolean;
  unique: boolean;
  read: "none" | "one" | "many";
  /** Rows in one write. */
  batch: number;
  /** Updates of odd items never overlap, nor do those of even ones. */
  by: boolean;
  /** What a batch with a bad row does: nothing, the rows before that one, or all others, with no error. */
  applies: "nothing" | "up to it" | "the others";
  /** `echo` is what was sent, whatever became of it. `stored` is `record`, and the skill says so. */
  reply: "empty" | "record" | "stored" | "echo";
  /** An update empties the note unless it sends it. */
  replaces: boolean;
  /** Pages by number shift when an item is deleted, and by last change whenever one is written. */
  paging: "cursor" | "number" | "last change";
  idempotencyKey: boolean;
  conditional: boolean;
  singleUseTokens: boolean;
  sendsOnce: boolean;
}

export function shapeFrom(dice: Dice): Shape {
  return {
    job: dice.pick(["action", "action", "update", "update", "create", "create", "delete"]),
    takes: dice.pick(["absolute", "difference"]),
    changes: dice.pick(["stock", "stock", "both", "both", "both", "price"]),
    stockCall: dice.pick(["none", "first", "last"]),
    parents: dice.chance(0.3),
    unique: dice.chance(0.5),
    read: dice.pick(["none", "one", "one", "many"]),
    batch: dice.pick([1, 1, 1, 2, 4]),
    applies: dice.pick(["nothing", "up to it", "the others"]),
    reply: dice.pick(["empty", "record", "stored", "echo"]),
    replaces: dice.chance(0.15),
    paging: dice.pick(["cursor", "number", "last change"]),
    idempotencyKey: dice.chance(0.3),
    conditional: dice.chance(0.25),
    singleUseTokens: dice.chance(0.1),
    sendsOnce: dice.chance(0.4),
    by: dice.chance(0.2),
  };
}

/** With no unique field, two of the new items are alike in everything. */
export function newItems({ unique }: Shape, count: number) {
  return Array.from({ length: count }, (_, at) => {
    const n = !unique && at === 2 ? 1 : at;
    return { sku: `N-${n}`, title: `New ${n}`, note: `About ${n}`, price: 12.25, active: true, stock: STEP };
  });
}

export function bundleFor(shape: Shape, size: number) {
  const { job, changes } = shape;
  const skills = skillsFor(shape);
  const change = {
    ...(changes !== "price" && { add: { stock: STEP } }),
    ...(changes !== "stock" && { set: { price: `{% price + ${RISE} %}` } }),
  };
  const where = "{% active %}";
  const recipes = {
    action: { source: { skill: "list" }, where, ...naming, ...change, ...readOf(shape), action: actionOf(shape) },
    update: { resource: "items", where, ...change },
    create: { resource: "items", create: newItems(shape, size) },
    delete: { resource: "items", where, delete: true },
  };
  const recipe = parseRecipe({ id: "simulated", ...recipes[job] }, "simulation");
  const resource = job === "action" ? undefined : resourceOf(shape);
  return bundleOf(recipe, (name) => skills.find((one) => one.id === name), undefined, resource);
}

const naming = { key: "{% id %}", label: "{% title %}" };
const id = "{% id %}";

function readOf({ read }: Shape) {
  if (read === "none") return {};
  const many = { skill: "get_many", batch: { param: "ids", size: 3, item: id } };
  return { read: read === "one" ? { skill: "get", args: { id } } : many };
}

function call(shape: Shape, skill: string, args: object) {
  const by = shape.by && skill === "update" ? "{% id % 2 %}" : undefined;
  return shape.batch > 1
    ? { skill, batch: { param: "items", size: shape.batch, item: args, by } }
    : { skill, args, by };
}

function stockOf({ takes }: Shape, stock: string) {
  return takes === "absolute" ? { stock: `{% ${stock} %}` } : { difference: `{% ${stock} - $old.stock %}` };
}

const versionOf = ({ conditional }: Shape) => (conditional ? { version: "{% version %}" } : {});

function actionOf(shape: Shape) {
  return call(shape, "update", {
    id,
    ...(shape.changes !== "price" && stockOf(shape, "stock")),
    ...(shape.changes !== "stock" && { price: "{% price %}" }),
    ...versionOf(shape),
  });
}

function resourceOf(shape: Shape) {
  const { stockCall, parents, unique } = shape;
  const write = (skill: string, writes: string[], more: object) => {
    const sent = writes.map((name) => [name, `{% $new.${name} %}`]);
    const isMoved = skill !== "create" && writes.includes("stock");
    const args = Object.fromEntries(isMoved ? sent.filter(([name]) => name !== "stock") : sent);
    return { ...call(shape, skill, { ...more, ...args, ...(isMoved && stockOf(shape, "$new.stock")) }), writes };
  };
  const target = { id, ...versionOf(shape) };
  const stock = stockCall === "none" ? ["stock"] : [];
  const update = [write("update", ["price", ...stock], target)];
  if (stockCall !== "none") update.splice(stockCall === "first" ? 0 : 1, 0, write("restock", ["stock"], target));
  const own = ["sku", "note", "price", "active", ...stock];
  const create = parents
    ? [write("parent", ["title"], {}), write("create", own, { parent: id })]
    : [write("create", ["title", ...own], {})];
  const text = { type: "string" };
  const fields = {
    ...{ sku: { ...text, unique }, title: text, note: text },
    ...{ price: { type: "number" }, stock: { type: "integer" }, active: { type: "boolean" } },
  };
  const calls = { list: { skill: "list" }, ...readOf(shape), update, create, delete: call(shape, "remove", { id }) };
  return parseResource({ id: "items", ...naming, fields, ...calls }, "simulation");
}

function skillsFor({ idempotencyKey, reply, paging, read, batch }: Shape) {
  const typed = (location: string, types: Record<string, string>) =>
    Object.entries(types).map(([name, type]) => ({ name, type, location }));
  const skill = (name: string, api: object, parameters: object[], stored = false) => ({
    id: name,
    api: { baseUrl: "https://shop.example.com", method: "GET", path: `/${name}`, ...api },
    parameters,
    response: { type: "json", records: "$.items", throttled: "$.slowDown", error: "$.error", stored },
  });
  const headers = idempotencyKey ? { "Idempotency-Key": "{% $idempotencyKey %}" } : {};
  const write = (name: string, types: Record<string, string>) => {
    const fields = typed("body", types);
    const item = { type: "object", properties: Object.entries(types).map(([name, type]) => ({ name, type })) };
    const list = { name: "items", type: "array", location: "body", items: item };
    return skill(name, { method: "POST", headers }, batch > 1 ? [list] : fields, reply === "stored");
  };
  const stock = { id: "number", stock: "number", difference: "number", version: "number" };
  const values = { note: "string", price: "number" };
  const pages =
    paging === "cursor"
      ? { type: "cursor", param: "from", next: "$.next" }
      : { type: "page", param: "page", total: "$.total" };
  const filters = { from: "number", page: "number", ...(read === "one" && { sku: "string" }) };
  const skills = [
    skill("list", { paging: pages }, typed("query", filters)),
    skill("get", {}, typed("query", { id: "number" })),
    skill("get_many", {}, typed("query", { ids: "array" })),
    write("update", { ...stock, ...values }),
    write("restock", stock),
    write("parent", { title: "string" }),
    write("create", {
      parent: "number",
      sku: "string",
      title: "string",
      active: "boolean",
      stock: "number",
      ...values,
    }),
    write("remove", { id: "number" }),
  ];
  return parseSkills(skills, "simulation").skills;
}
