import { rmSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Home } from "../../config/home.ts";
import { cdpAddress, type Settings } from "../../config/settings.ts";
import type { Db } from "../../db/index.ts";
import { openedTabs, profiles } from "../../db/schema/browser.ts";
import { InputError, parseInput } from "../../errors.ts";
import { freeProfile } from "./profile-lock.ts";
import { shownAddress } from "./remote.ts";

export const DEFAULT_PROFILE = "default";

/** Where a profile's browser is. */
export type Place =
  { mode: "lazy_local"; folder: string } | { mode: "direct_cdp"; cdpUrl: string } | { mode: "extension_relay" };

export interface Profile {
  id: string;
  mode: Place["mode"];
  /** A remote Chrome's address, without its secrets. */
  address?: string;
}

const newProfile = z.object({
  name: z.string().regex(/^[a-z0-9][a-z0-9_-]{0,39}$/, "must be up to 40 lower-case letters, digits, - or _"),
  cdpUrl: cdpAddress.optional(),
});

export class Profiles {
  constructor(
    private readonly deps: { db: Db; home: Home; settings: Settings },
    private readonly whileStopped: (name: string, work: () => Promise<void>) => Promise<void>,
  ) {}

  list(): Profile[] {
    return this.#names().map((name) => this.get(name));
  }

  /** Gives the profile of that name, or throws an InputError. */
  get(name: string): Profile {
    const place = this.placeOf(name);
    return { id: name, mode: place.mode, ...(place.mode === "direct_cdp" && { address: shownAddress(place.cdpUrl) }) };
  }

  placeOf(name: string): Place {
    const { mode, cdpUrl } = name === DEFAULT_PROFILE ? this.deps.settings.browser : this.#named(name);
    if (mode === "extension_relay") return { mode };
    if (mode === "direct_cdp" && cdpUrl) return { mode, cdpUrl };
    return { mode: "lazy_local", folder: join(this.deps.home.profiles, name) };
  }

  create(name: string, cdpUrl?: string): Profile {
    const profile = parseInput(newProfile, { name, cdpUrl }, "The profile");
    if (this.#names().includes(name)) throw new InputError(`There is already a profile "${name}". Pick another name.`);
    this.deps.db.insert(profiles).values(profile).run();
    return this.get(name);
  }

  /** Deletes a profile. A remote Chrome is only forgotten: its logins are not Pincer's to delete. */
  async remove(name: string): Promise<void> {
    if (name === DEFAULT_PROFILE) throw new InputError("The default profile cannot be deleted. Reset it instead.");
    await this.whileStopped(name, async () => {
      await this.#clear(name);
      this.deps.db.delete(profiles).where(eq(profiles.name, name)).run();
    });
  }

  /** Deletes every login of the profile. */
  async reset(name: string): Promise<void> {
    if (this.placeOf(name).mode !== "lazy_local") {
      throw new InputError(`The profile "${name}" is a browser that Pincer did not start. Log out in that browser.`);
    }
    await this.whileStopped(name, () => this.#clear(name));
  }

  async #clear(name: string): Promise<void> {
    const place = this.placeOf(name);
    this.deps.db.delete(openedTabs).where(eq(openedTabs.profile, name)).run();
    if (place.mode !== "lazy_local") return;
    await freeProfile(place.folder);
    rmSync(place.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  #names(): string[] {
    const named = this.deps.db.select().from(profiles).orderBy(profiles.name).all();
    return [DEFAULT_PROFILE, ...named.map(({ name }) => name)];
  }

  #named(name: string): { mode: Place["mode"]; cdpUrl?: string } {
    const row = this.deps.db.select().from(profiles).where(eq(profiles.name, name)).get();
    if (row) return row.cdpUrl ? { mode: "direct_cdp", cdpUrl: row.cdpUrl } : { mode: "lazy_local" };
    throw new InputError(
      `There is no profile "${name}" (only ${this.#names().join(", ")}). Make it with: pincer browser profiles create NAME`,
    );
  }
}
