import { expect, test } from "bun:test";
import { droppingSite } from "../support/dropping-site.ts";
import { Pincer } from "../support/pincer.ts";

test("three creates make three records, though one answer is lost, and the report says which", async () => {
  using site = await droppingSite("HTTP/1.1");
  await using pincer = new Pincer();
  await pincer.serveInside();
  const api = { baseUrl: `http://127.0.0.1:${site.port}`, method: "POST", path: "/{name}" };
  const skill = { id: "create", api, parameters: [{ name: "name", required: true }] };
  await pincer.json("skills", "import", pincer.file("skills.json", [skill]));
  const recipe = pincer.file("recipe.json", {
    id: "three",
    source: { rows: [{ name: "first" }, { name: "drop" }, { name: "last" }] },
    key: "{% name %}",
    action: { skill: "create", args: { name: "{% name %}" } },
  });
  const { rows } = JSON.parse((await pincer.run("run", recipe, "--yes", "--json")).out);
  expect(site.writes.sort()).toEqual(["/drop", "/first", "/last"]);
  expect(rows.map(({ state }: any) => state)).toEqual(["done", "unknown", "done"]);
});
