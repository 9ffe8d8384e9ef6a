import type { Catalogue } from "../language.ts";

export const cards = {
  "value.none": { en: "none", zh: "空" },
  "money.toZero": {
    en: "{field} drops to zero or nothing {rows, plural, one {for} other {in # rows, such as}} {label}: {before} → {after}",
    zh: "有 {rows} 条的{field}降为零或被清空，例如 {label}：{before} → {after}",
  },
  "money.byHalf": {
    en: "{field} moves by more than half {rows, plural, one {for} other {in # rows, such as}} {label}: {before} → {after}",
    zh: "有 {rows} 条的{field}变动超过一半，例如 {label}：{before} → {after}",
  },
  "money.asks": {
    en: "Money would move by more than half or to zero, so this run asks first.",
    zh: "金额变动超过一半或降为零，因此这次运行需要先批准。",
  },
} satisfies Catalogue;
