import { z } from "zod";
import { quote, siteOf } from "../../../browser/page/index.ts";
import { addressOf, answerChallenges, type Tab } from "../../../browser/tabs/index.ts";
import { InputError, messageOf, PincerError } from "../../../errors.ts";
import { type ActionContext, defineAction } from "../action.ts";
import { look } from "../steps.ts";

const SETTING = { risk: "always", offered: false } as const;
const side = z.int().min(1).max(10_000);

/** Each setting holds for the current tab until it is closed. */
function set(context: ActionContext, what: string, work: (tab: Tab) => Promise<unknown>): Promise<string> {
  return look(context, async (tab) => {
    await work(tab).catch((error) => {
      throw error instanceof PincerError ? error : new InputError(`The browser refused ${what}: ${messageOf(error)}`);
    });
    return `This tab now has ${what}.`;
  });
}

export const resize = defineAction({
  name: "resize",
  description: "Set the size of the current tab's viewport, in pixels.",
  input: z.object({ width: side, height: side }),
  risk: "read",
  offered: false,
  pictured: true,
  mcp: { name: "browser_resize" },
  cli: { command: "resize", positionals: ["width", "height"] },
  run: ({ width, height }, context) =>
    set(context, `a viewport of ${width}x${height}`, ({ page }) =>
      page.setViewport({ ...page.viewport(), width, height }),
    ),
});

export const setOffline = defineAction({
  name: "set_offline",
  description: "Cut the current tab off from the network, or let it back on.",
  input: z.object({ offline: z.boolean().default(true).describe("on or off") }),
  ...SETTING,
  cli: { command: "set offline", positionals: ["offline"] },
  run: ({ offline }, context) =>
    set(context, offline ? "no network" : "its network", ({ client }) =>
      client.send("Network.emulateNetworkConditions", {
        offline,
        latency: 0,
        downloadThroughput: -1,
        uploadThroughput: -1,
      }),
    ),
});

export const setHeaders = defineAction({
  name: "set_headers",
  description: "Add headers to every request of the current tab, to whatever site.",
  input: z.object({
    headers: z.record(z.string(), z.string()).default({}).describe("A JSON object; none removes them"),
  }),
  ...SETTING,
  cli: { command: "set headers", positionals: ["headers"] },
  run: ({ headers }, context) =>
    set(context, `${Object.keys(headers).length} extra headers`, ({ client }) =>
      client.send("Network.setExtraHTTPHeaders", { headers }),
    ),
});

export const setCredentials = defineAction({
  name: "set_credentials",
  description: "Answer one site's HTTP authentication in the current tab.",
  input: z.object({
    username: z.string().optional().describe("None forgets them"),
    password: z.string().default(""),
    url: z.string().optional().describe("The site that may have them; the first that asks if absent"),
  }),
  ...SETTING,
  cli: { command: "set credentials", positionals: ["username", "password"] },
  run({ username, password, url }, context) {
    // They share Chrome's request interception with the address guard, which must keep it.
    if (context.tabs.guarded) throw new InputError("Only the pincer browser commands can set credentials.");
    const origin = url && new URL(addressOf(url)).origin;
    const credentials = username === undefined ? undefined : { username, password, origin };
    return set(context, credentials ? "credentials" : "no credentials", ({ client }) =>
      answerChallenges(client, credentials),
    );
  },
});

export const setGeo = defineAction({
  name: "set_geo",
  description: "Set the current tab's position, and let the sites in it ask for it.",
  input: z.object({
    latitude: z.number().min(-90).max(90),
    longitude: z.number().min(-180).max(180),
    accuracy: z.number().min(0).default(10).describe("In metres"),
  }),
  ...SETTING,
  cli: { command: "set geo", positionals: ["latitude", "longitude"] },
  async run(position, context) {
    let isPermitted = true;
    const done = await set(
      context,
      `the position ${position.latitude}, ${position.longitude}`,
      async ({ page, client }) => {
        const permit = async (): Promise<void> => {
          const origin = siteOf(page.mainFrame());
          const grant = { origin, permission: { name: "geolocation" }, setting: "granted" } as const;
          if (origin) await client.send("Browser.setPermission", grant).catch(() => (isPermitted = false));
        };
        await client.send("Emulation.setGeolocationOverride", position);
        page.on("framenavigated", permit);
        await permit();
      },
    );
    return isPermitted ? done : `${done} When a site asks for it, the person at that browser has to allow it.`;
  },
});

export const setMedia = defineAction({
  name: "set_media",
  description: "Set the current tab's colour scheme or media type.",
  input: z.object({ media: z.enum(["dark", "light", "print", "screen", "none"]) }),
  ...SETTING,
  cli: { command: "set media", positionals: ["media"] },
  run: ({ media }, context) =>
    set(context, `the media setting ${media}`, ({ client }) =>
      client.send("Emulation.setEmulatedMedia", {
        media: media === "print" || media === "screen" ? media : "",
        features: [{ name: "prefers-color-scheme", value: media === "dark" || media === "light" ? media : "" }],
      }),
    ),
});

export const setTimezone = defineAction({
  name: "set_timezone",
  description: "Set the current tab's time zone.",
  input: z.object({ timezone: z.string().min(1).describe("Such as Europe/Berlin") }),
  ...SETTING,
  cli: { command: "set timezone", positionals: ["timezone"] },
  run: ({ timezone }, context) =>
    set(context, `the time zone ${quote(timezone)}`, async ({ client }) => {
      // Chrome takes a name that it does not know without a word.
      const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: timezone }).resolvedOptions();
      await client.send("Emulation.setTimezoneOverride", { timezoneId: timeZone });
    }),
});

export const setLocale = defineAction({
  name: "set_locale",
  description: "Set the current tab's language and formats.",
  input: z.object({ locale: z.string().regex(/^[a-z]{2,3}(-\w{2,8})*$/i, "write it like de-DE") }),
  ...SETTING,
  cli: { command: "set locale", positionals: ["locale"] },
  run: ({ locale }, context) =>
    set(context, `the locale ${locale}`, async ({ client, view }) => {
      const { userAgent } = await (await view.frames.main()).call("identity");
      await client.send("Emulation.setLocaleOverride", { locale });
      await client.send("Emulation.setUserAgentOverride", { userAgent, acceptLanguage: locale });
    }),
});

export const setDevice = defineAction({
  name: "set_device",
  description: "Give the current tab the screen and user agent of a phone or tablet.",
  input: z.object({ device: z.string().min(1).describe("Such as iPhone 15 or Pixel 5") }),
  ...SETTING,
  cli: { command: "set device", positionals: ["device"] },
  async run({ device }, context) {
    const devices = Object.entries((await import("puppeteer-core")).KnownDevices);
    const [name, known] = devices.find(([other]) => other.toLowerCase() === device.toLowerCase()) ?? [];
    if (!name || !known) {
      const names = devices.map(([other]) => other).filter((other) => !other.endsWith("landscape"));
      throw new InputError(`There is no device ${quote(device)}. There are: ${names.join(", ")}.`);
    }
    return set(context, `the screen and user agent of ${name}`, async ({ client, page, view }) => {
      const { acceptLanguage } = await (await view.frames.main()).call("identity");
      await client.send("Emulation.setUserAgentOverride", { userAgent: known.userAgent, acceptLanguage });
      await page.setViewport(known.viewport);
    });
  },
});
