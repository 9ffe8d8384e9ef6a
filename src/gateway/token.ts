import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import type { Home } from "../config/home.ts";
import { InputError } from "../errors.ts";
import { readIfThere } from "./address.ts";

/** The bearer token of the HTTP API: the one that is set, or one that is made at the first start and kept. */
export class Token {
  #value: string;

  constructor(
    private readonly home: Home,
    private readonly configured: string | undefined,
  ) {
    this.#value = configured ?? (readIfThere(home.token)?.trim() || this.#make());
  }

  get value(): string {
    return this.#value;
  }

  replace(): void {
    if (this.configured) throw new InputError("The token comes from PINCER_TOKEN. Change it there, and restart.");
    this.#value = this.#make();
  }

  #make(): string {
    const token = randomBytes(32).toString("base64url");
    writeFileSync(this.home.token, token, { mode: 0o600 });
    return token;
  }
}
