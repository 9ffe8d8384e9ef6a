import type { ModelServer } from "./model.ts";
import type { Pincer } from "./pincer.ts";
import type { Platform } from "./platform.ts";
import type { TestShop } from "./shop.ts";

/** People who each have a direct chat, and the setting that allows them. */
export function crowdOn(platform: Platform, size: number) {
  const ids = Array.from({ length: size }, (_, n) => platform.users.colleague + n);
  return {
    people: ids.map((id) => platform.person(id)),
    env: { [`${platform.name.toUpperCase()}_ALLOWED_USERS`]: [platform.users.owner, ...ids].join() },
  };
}

/** The model answers with everything that this conversation has said, so a stray or late message shows. */
export function echoHistory(model: ModelServer) {
  model.always(({ messages }) => {
    const said = messages.filter(({ role }) => role === "user").map(({ content }) => content);
    return `Heard ${said.join(" ")}`;
  });
}

/** Logs in, and saves the recipe `everything`, which adds 1 to the stock of every product. */
export async function prepareWholeShop(pincer: Pincer, shop: TestShop) {
  const toolkit = await shop.toolkit();
  const everything = {
    id: "everything",
    source: { skill: "shop_list_products" },
    key: "{% id %}",
    label: "{% title %}",
    add: { stock: 1 },
    read: { skill: "shop_get_product", args: { id: "{% id %}" } },
    action: { skill: "shop_update_product", args: { id: "{% id %}", stock: "{% stock %}" } },
  };
  await pincer.use({ ...shop, toolkit: async () => ({ ...toolkit, recipes: [...toolkit.recipes, everything] }) });
}
