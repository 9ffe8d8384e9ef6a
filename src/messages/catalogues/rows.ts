import type { Catalogue } from "../language.ts";

export const rows = {
  "row.leftOut": { en: "left out before the approval", zh: "批准前已排除" },
} satisfies Catalogue;
