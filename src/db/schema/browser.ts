import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Named profiles. The default one comes from the settings. */
export const profiles = sqliteTable("profiles", {
  name: text().primaryKey(),
  cdpUrl: text(),
});

/** The tabs that Pincer has open, so that those left by a crash can be told from a person's. */
export const openedTabs = sqliteTable(
  "opened_tabs",
  { profile: text().notNull(), target: text().notNull() },
  (table) => [primaryKey({ columns: [table.profile, table.target] })],
);

/** Pairing codes for the extension, by their hash. */
export const relayCodes = sqliteTable("relay_codes", {
  hash: text().primaryKey(),
  expiresAt: integer().notNull(),
});

/** The paired extension, by the hash of its token. There is one at most. */
export const relayPairings = sqliteTable("relay_pairings", {
  hash: text().primaryKey(),
  pairedAt: integer().notNull(),
});
