import type { Client } from "../../src/gateway/client.ts";

/** What a gateway shows of its database, less the parts that depend on where it listens. */
export async function contentsOf(client: Client) {
  const jobs = await client.call("jobs.list", {});
  const ids = jobs.map(({ json }) => String(json.id));
  return {
    library: await client.call("library.export", {}),
    recipes: await client.call("recipes.list", {}),
    toolkits: await client.call("toolkits.list", {}),
    jobs: await Promise.all(ids.map((id) => client.call("jobs.json", { id }))),
    schedules: (await client.call("schedules.list", {})).map(({ json: { id, cron, state, next, auto } }) => ({
      id,
      cron,
      state,
      next,
      auto,
    })),
    hooks: (await client.call("hooks.list", {})).map(({ json: { id, path, map, auto } }) => ({ id, path, map, auto })),
    people: await client.call("people.list", {}),
    approvals: (await client.call("approvals.list", {})).map(({ id, state, conversation }) => ({
      id,
      state,
      conversation,
    })),
  };
}
