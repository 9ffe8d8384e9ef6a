import type { Catalogue } from "../language.ts";

export const answers = {
  "alert.found": { en: "{records} found", zh: "找到 {records}" },
  "alert.none": { en: "nothing found", zh: "没有符合条件的记录" },
  "alert.unnamed": { en: "Search", zh: "查找" },
  "alert.terms": {
    en: "only reads, and reports only when it finds something",
    zh: "只读取数据，有符合条件的记录时才通知",
  },
  "answer.count": { en: "Count", zh: "数量" },
  "answer.total": { en: "Total", zh: "合计" },
  "answer.sum": { en: "{field}, total", zh: "{field}合计" },
  "answer.by": { en: "{values} by {group}", zh: "{values}（按{group}）" },
  "answer.source": { en: "{records} on {site}", zh: "{site} 上的 {records}" },
  "answer.first": {
    en: "The first {shown, number} of {total, number}",
    zh: "共 {total, number} 项，显示前 {shown, number} 项",
  },
  "answer.shifting": {
    en: "The list kept changing while it was read, so some records may be missing.",
    zh: "读取期间列表一直在变化，可能漏掉了一些记录。",
  },
  "answer.restInFile": { en: "… and {count, number} more, in the file", zh: "…另有 {count, number} 项，见文件" },
  "answer.withoutValue": { en: "{count, number} with no value left out", zh: "{count, number} 项没有数值，未画出" },
} satisfies Catalogue;
