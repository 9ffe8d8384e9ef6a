import type { Catalogue } from "../language.ts";

export const plans = {} satisfies Catalogue;
