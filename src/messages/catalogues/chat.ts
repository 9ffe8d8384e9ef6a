import type { Catalogue } from "../language.ts";

export const chat = {} satisfies Catalogue;
