import { InputError } from "../../errors.ts";
import { type Language, message, type Text } from "../../messages/index.ts";
import { oneLine, timeIn } from "../../tools/wording/index.ts";
import { splitId } from "../conversations.ts";
import type { WorkContext } from "../parts.ts";
import type { Command } from "./command.ts";

type LocaleParts = Pick<WorkContext, "locales" | "caller" | "channels" | "clock">;

const SPELLINGS: [Language, RegExp][] = [
  ["en", /^(en([-_]\w+)?|english|英文|英语)$/i],
  ["zh", /^(zh([-_][\w-]+)?|cn|chinese|中文|简体中文|汉语)$/i],
];

function language({ locales, caller, channels }: LocaleParts, args: string): Text {
  if (!args) return message("locale.language");
  const [chosen] = SPELLINGS.find(([, spelling]) => spelling.test(args.trim())) ?? [];
  if (!chosen) throw new InputError(message("locale.noSuchLanguage", { given: oneLine(args, 40) }));
  locales.choose(caller.person, { language: chosen });
  const [channel, user] = splitId(caller.person);
  channels.get(channel)?.showMenu?.(user, chosen);
  return message("locale.languageSet");
}

/** Finds a zone by its name or city. An abbreviation (CST) is ambiguous, and an offset has no summer time. */
function zoneNamed(given: string): string | undefined {
  const name = given.trim().replace(/\s+/g, "_").toLowerCase();
  const inCity = Intl.supportedValuesOf("timeZone").filter((zone) => zone.toLowerCase().endsWith(`/${name}`));
  if (inCity.length === 1) return inCity[0];
  if (!name.includes("/") && name !== "utc") return undefined;
  try {
    return new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

function timezone({ locales, caller, clock }: LocaleParts, args: string): Text {
  if (args) {
    const zone = zoneNamed(args);
    if (!zone) throw new InputError(message("locale.noSuchZone", { given: oneLine(args, 40) }));
    locales.choose(caller.person, { timezone: zone });
  }
  const locale = locales.of(caller.person);
  const now = timeIn(locale.timezone, clock.now(), locale.language);
  return message(args ? "locale.zoneSet" : "locale.zone", { zone: locale.timezone, now });
}

export const localeCommands: Command<LocaleParts>[] = [
  { name: "language", usage: "[en|zh]", description: message("command.language"), run: language },
  { name: "timezone", usage: "[ZONE]", description: message("command.timezone"), run: timezone },
];
