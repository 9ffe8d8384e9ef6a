import type { Catalogue } from "../language.ts";

export const learning = {} satisfies Catalogue;
