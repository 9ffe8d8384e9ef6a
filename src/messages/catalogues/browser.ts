import type { Catalogue } from "../language.ts";

export const browser = {} satisfies Catalogue;
