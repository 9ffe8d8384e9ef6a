import type { Catalogue } from "../language.ts";

export const cards = {} satisfies Catalogue;
