import type { Catalogue } from "../language.ts";

export const files = {} satisfies Catalogue;
