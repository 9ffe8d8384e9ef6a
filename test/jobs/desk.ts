import { openDatabase } from "../../src/db/index.ts";
import { type AskModel, bundleOf, Events, Jobs, parseRecipe } from "../../src/jobs/index.ts";
import { parseResource } from "../../src/resources/index.ts";
import { type Outcome, parseSkills, type Sites } from "../../src/skills/index.ts";
import { quietLog } from "../support/basics.ts";
import { Time } from "./simulation/time.ts";

export const BY = { asker: "ann", conversation: "chat", profile: "default" };
export const ok = (data: unknown): Outcome => ({ kind: "ok", status: 200, headers: {}, data });
export const refused = (status: number, message: string): Outcome => ({ kind: "refused", status, message });

export const LATENCY = 10;
const parameter = (name: string, type: string, more = {}) => ({ name, type, location: "body", ...more });
const id = { name: "id", type: "number", location: "path", required: true };
const query = { location: "query" };
const FIELDS = [
  parameter("stock", "number", { validation: { min: 0 } }),
  parameter("by", "number"),
  parameter("price", "number"),
  parameter("note", "string"),
  parameter("title", "string"),
  parameter("status", "string"),
  parameter("cents", "number"),
  parameter("notify", "boolean"),
  parameter("tags", "array", { items: { type: "string" } }),
  parameter("levels", "array", { items: { type: "object" } }),
];

function skill(name: string, method: string, parameters: object[], { api = {}, ...more }: any = {}) {
  const path = parameters.includes(id) ? `/${name}/{id}` : `/${name}`;
  return { id: name, api: { method, baseUrl: "https://shop.example.com", path, ...api }, parameters, ...more };
}

const { skills } = parseSkills(
  [
    skill("list", "GET", [], { response: { type: "json", records: "$.items" } }),
    skill("paged", "GET", [parameter("page", "number", query), parameter("tag", "string", query)], {
      api: { paging: { type: "page", total: "$.total" } },
      response: { type: "json", records: "$.items" },
    }),
    skill("bare_list", "GET", []),
    skill("get", "GET", [id]),
    skill("rival", "GET", [id]),
    skill("feed", "GET", []),
    skill("put", "PUT", [id, ...FIELDS]),
    skill("keyed_put", "PUT", [id, ...FIELDS], { api: { headers: { "Idempotency-Key": "{% $idempotencyKey %}" } } }),
    skill("stored_put", "PUT", [id, ...FIELDS], { response: { stored: true } }),
    skill("remove", "DELETE", [id]),
    skill("post", "POST", [parameter("sku", "string"), ...FIELDS]),
    skill("get_many", "GET", [{ name: "ids", type: "array", location: "query" }]),
    skill("put_many", "POST", [
      parameter("items", "array", { items: { type: "object" } }),
      parameter("group", "string"),
    ]),
  ],
  "desk",
);

/** The action that sends these fields as they are. */
export const put = (...fields: string[]) => ({
  skill: "put",
  args: Object.fromEntries(["id", ...fields].map((name) => [name, `{% ${name} %}`])),
});

/** Adds 10 to every stock, unless `parts` say otherwise. A part that is undefined is left out. `on` is a resource. */
export function bundle(parts: any = {}) {
  const findSkill = (name: string) => skills.find((one) => one.id === name);
  if (parts.on) {
    const { on, ...recipe } = parts;
    const resource = parseResource(JSON.parse(JSON.stringify(on)), "resource.json");
    return bundleOf(
      parseRecipe({ id: "test", resource: on.id, ...recipe }, "recipe.json"),
      findSkill,
      undefined,
      resource,
    );
  }
  const read = { skill: "get", args: { id: "{% id %}" } };
  const change = "set" in parts ? {} : { add: { stock: 10 } };
  const recipe = { id: "test", source: { skill: "list" }, key: "{% id %}", read, action: put("stock"), ...change };
  const parsed = parseRecipe(JSON.parse(JSON.stringify({ ...recipe, ...parts })), "recipe.json");
  return bundleOf(parsed, findSkill);
}

export const stocked = (count: number) => Array.from({ length: count }, (_, n) => ({ id: n + 1, stock: 5 }));

/** Real jobs on real SQLite and virtual time, in front of a site that is a list of items. */
export function desk(items: any[] = stocked(3), timezone = "UTC", askModel?: AskModel) {
  const time = new Time();
  const clock = time.clock();
  const answer = (name: string, { id, by, ...fields }: any): Outcome => {
    if (name === "list" || name === "bare_list") return ok({ items });
    if (name === "paged")
      return ok({ items: items.slice(fields.page * 10 - 10, fields.page * 10), total: items.length });
    if (name === "feed") return ok(self.feed);
    if (name === "post") return ok(items[items.push({ id: ++self.lastId, ...fields }) - 1]);
    if (name === "get_many") return ok(items.filter((one) => fields.ids.includes(one.id)));
    if (name === "put_many") return ok(fields.items.map((one: any) => (answer("put", one) as any).data));
    const item = items.find((one) => one.id === id);
    if (!item) return refused(404, "No such item");
    if (name === "rival") return ok({ price: id * 100 });
    if (name === "remove") items.splice(items.indexOf(item), 1);
    return ok(Object.assign(item, fields, by && { stock: item.stock + by }));
  };
  const sites: Sites = {
    async call({ id: name, api }, args) {
      const call = { name, args, isWrite: api.method !== "GET", at: time.now };
      self.calls.push(call);
      await clock.sleep(LATENCY);
      return structuredClone(self.hook?.(call, () => answer(name, args)) ?? answer(name, args));
    },
    sendsOnce: () => self.sendsOnce,
    screenshot: () => Promise.reject(new Error("This site has no pages")),
  };
  const db = openDatabase(":memory:");
  const events = new Events(db, clock, quietLog);
  const open = () => new Jobs({ db, sites, clock, timezone, log: quietLog, events, askModel });
  type Call = { name: string; args: any; isWrite: boolean; at: number };
  const self = {
    time,
    events,
    items,
    jobs: open(),
    db,
    lastId: 100,
    sendsOnce: true,
    feed: [] as object[],
    calls: [] as Call[],
    /** Answers in the site's place, unless it gives nothing. */
    hook: undefined as ((call: Call, next: () => Outcome) => Outcome | undefined) | undefined,
    writes: () => self.calls.filter(({ isWrite }) => isWrite).map(({ args }) => args),
    stocks: () => items.map(({ stock }) => stock),
    /** The job once it rests, with its rows and its card. */
    async settled(job: { id: string }) {
      const rested = await time.wait(self.jobs.settled(job.id));
      return { ...rested, rows: self.jobs.rows(job.id), preview: self.jobs.preview(job.id) };
    },
    plan: async (parts?: object, inputs = {}, more = {}) =>
      self.settled(await time.wait(self.jobs.plan({ ...BY, bundle: bundle(parts), inputs, ...more }))),
    approve: (job: { id: string }) => self.settled(self.jobs.approve(job.id, "bob")),
    run: async (parts?: object, inputs = {}) => self.approve(await self.plan(parts, inputs)),
    follow: async (kind: "undo" | "retry", job: { id: string }) =>
      self.settled(await time.wait(self.jobs[kind](job.id, BY))),
    undo: async (job: { id: string }) => self.approve(await self.follow("undo", job)),
    async restart() {
      await time.wait(self.jobs.stop());
      self.jobs = open();
      self.jobs.start();
    },
  };
  return self;
}

export const statesOf = ({ rows }: { rows: { state: string }[] }) => rows.map(({ state }) => state);
export const failureOf = (promise: Promise<unknown>) => promise.then(String, (error) => error.message);
