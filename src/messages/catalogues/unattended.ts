import type { Catalogue } from "../language.ts";

export const unattended = {} satisfies Catalogue;
