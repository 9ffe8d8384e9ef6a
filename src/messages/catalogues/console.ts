import type { Catalogue } from "../language.ts";

export const consolePages = {} satisfies Catalogue;
