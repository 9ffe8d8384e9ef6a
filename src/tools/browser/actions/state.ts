import type { Protocol } from "puppeteer-core";
import { z } from "zod";
import { quote, siteOf } from "../../../browser/page/index.ts";
import { addressOf, type Tab } from "../../../browser/tabs/index.ts";
import { InputError } from "../../../errors.ts";
import { type ActionContext, defineAction } from "../action.ts";
import { look } from "../steps.ts";

const SECRET = { risk: "always", offered: false } as const;
const url = z.string().optional().describe("The site's address; the current page's if absent");
const area = z.boolean().default(false).describe("sessionStorage in place of localStorage");

function siteAddress(tab: Tab, given?: string): string {
  if (given) return addressOf(given);
  if (!siteOf(tab.page.mainFrame())) throw new InputError("No site is open in this tab. Navigate to one first.");
  return tab.url();
}

async function cookiesOf(tab: Tab, given?: string): Promise<Protocol.Network.Cookie[]> {
  return (await tab.client.send("Network.getCookies", { urls: [siteAddress(tab, given)] })).cookies;
}

export const getCookies = defineAction({
  name: "cookies",
  description: "Give the cookies that are sent to a site.",
  input: z.object({ url }),
  ...SECRET,
  offered: true,
  cli: { command: "cookies" },
  reach: ({ url }) => ({ fields: { Of: url } }),
  run: ({ url }, context) =>
    look(context, async (tab) => {
      const data = await cookiesOf(tab, url);
      return {
        text:
          data.map(({ name, value, domain, path }) => `${name}=${value} (${domain}${path})`).join("\n") ||
          "No cookies.",
        data,
      };
    }),
});

export const setCookie = defineAction({
  name: "cookies_set",
  description: "Set a cookie for a site.",
  input: z.object({
    name: z.string().min(1),
    value: z.string(),
    url,
    domain: z.string().optional(),
    path: z.string().default("/"),
    expires: z.number().optional().describe("Seconds since 1970; the session's end if absent"),
    httpOnly: z.boolean().optional(),
    secure: z.boolean().optional(),
    sameSite: z.enum(["Strict", "Lax", "None"]).optional(),
  }),
  ...SECRET,
  cli: { command: "cookies set", positionals: ["name", "value"] },
  reach: ({ name, url, domain }) => ({ fields: { Cookie: name, For: url ?? domain } }),
  run: (cookie, context) =>
    look(context, async (tab) => {
      const url = cookie.domain && !cookie.url ? undefined : siteAddress(tab, cookie.url);
      const { success } = await tab.client
        .send("Network.setCookie", { ...cookie, url })
        .catch(() => ({ success: false }));
      if (!success)
        throw new InputError(`The browser refused the cookie ${quote(cookie.name)}. Check its name, value and flags.`);
      return `Set the cookie ${quote(cookie.name)}.`;
    }),
});

export const clearCookies = defineAction({
  name: "cookies_clear",
  description: "Remove the cookies that are sent to a site. Other sites stay logged in.",
  input: z.object({ url }),
  ...SECRET,
  cli: { command: "cookies clear" },
  reach: ({ url }) => ({ fields: { Of: url } }),
  run: ({ url }, context) =>
    look(context, async (tab) => {
      const cookies = await cookiesOf(tab, url);
      for (const { name, domain, path, partitionKey } of cookies) {
        await tab.client.send("Network.deleteCookies", { name, domain, path, partitionKey });
      }
      return `Removed ${cookies.length} cookies.`;
    }),
});

function storage(
  context: ActionContext,
  session: boolean,
  change?: [string, string] | "clear",
): Promise<[string, string][]> {
  return look(context, async (tab) => {
    siteAddress(tab);
    return (await tab.view.frames.main()).call("storage", session, change ?? null);
  });
}

export const getStorage = defineAction({
  name: "storage_get",
  description: "Give the current site's localStorage, or one key of it.",
  input: z.object({ key: z.string().optional(), session: area }),
  ...SECRET,
  cli: { command: "storage get", positionals: ["key"] },
  reach: ({ key }) => ({ fields: { Key: key } }),
  async run({ key, session }, context) {
    const entries = (await storage(context, session)).filter(([name]) => key === undefined || name === key);
    const text = entries.map(([name, value]) => (key === undefined ? `${name}=${value}` : value)).join("\n");
    return { text: entries.length > 0 ? text : "Nothing is stored.", data: Object.fromEntries(entries) };
  },
});

export const setStorage = defineAction({
  name: "storage_set",
  description: "Set a key in the current site's localStorage.",
  input: z.object({ key: z.string(), value: z.string(), session: area }),
  ...SECRET,
  cli: { command: "storage set", positionals: ["key", "value"] },
  reach: ({ key, value }) => ({ fields: { Key: key, Value: value } }),
  run: ({ key, value, session }, context) =>
    storage(context, session, [key, value]).then(() => `Stored ${quote(key)}.`),
});

export const clearStorage = defineAction({
  name: "storage_clear",
  description: "Empty the current site's localStorage.",
  input: z.object({ session: area }),
  ...SECRET,
  cli: { command: "storage clear" },
  run: ({ session }, context) => storage(context, session, "clear").then(() => "Emptied the storage."),
});
