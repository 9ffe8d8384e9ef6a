import { eq } from "drizzle-orm";
import type { Db } from "../db/index.ts";
import { locales, speakers } from "../db/schema/locales.ts";
import { LANGUAGES, type Language } from "../messages/index.ts";

/** How one person reads words and times. */
export interface Locale {
  language: Language;
  timezone: string;
}

// The owner is one person behind four doors, each of which may have a language of its own.
const OWNERS_DOOR = /^(terminal|web|cli|mcp):/;

/** The language of a tag such as `zh-Hans`, or English where Pincer does not speak it. */
export function languageOfTag(tag: string): Language {
  const [primary] = tag
    .trim()
    .toLowerCase()
    .split(/[-_,;]/);
  return LANGUAGES.find((language) => language === primary) ?? "en";
}

/** Each person's language and time zone: their own choice, then the setting, then their app's language. */
export class Locales {
  constructor(
    private readonly db: Db,
    private readonly settings: { language?: Language; timezone: string },
  ) {}

  /** The language that the settings give everyone, if they do. */
  get forAll(): Language | undefined {
    return this.settings.language;
  }

  of(person: string): Locale {
    const chosen = this.#find(chooserOf(person));
    const app = this.#find(appUserOf(person));
    return {
      language: chosen?.language ?? this.settings.language ?? app?.appLanguage ?? "en",
      timezone: chosen?.timezone ?? this.settings.timezone,
    };
  }

  /** The locale of whoever wrote last in a conversation. */
  in(conversation: string): Locale {
    if (OWNERS_DOOR.test(conversation)) return this.of(conversation);
    const speaker = this.db.select().from(speakers).where(eq(speakers.conversation, conversation)).get();
    // Where nobody has written yet, a Telegram chat with one person has that person's id.
    return this.of(speaker?.person ?? conversation);
  }

  choose(person: string, choice: Partial<Locale>): void {
    this.#store(chooserOf(person), choice);
  }

  /** Notes the language of a person's chat app or browser. */
  noteApp(person: string, tag: string): void {
    const appLanguage = languageOfTag(tag);
    if (this.#find(appUserOf(person))?.appLanguage !== appLanguage) this.#store(appUserOf(person), { appLanguage });
  }

  noteSpeaker(conversation: string, person: string): void {
    const row = { conversation, person };
    this.db.insert(speakers).values(row).onConflictDoUpdate({ target: speakers.conversation, set: row }).run();
  }

  #store(person: string, set: Omit<typeof locales.$inferInsert, "person">): void {
    const row = { person, ...set };
    this.db.insert(locales).values(row).onConflictDoUpdate({ target: locales.person, set }).run();
  }

  #find(person: string): typeof locales.$inferSelect | undefined {
    return this.db.select().from(locales).where(eq(locales.person, person)).get();
  }
}

const chooserOf = (person: string): string => (OWNERS_DOOR.test(person) ? "owner" : person);

const appUserOf = (person: string): string => OWNERS_DOOR.exec(person)?.[0] ?? person;
