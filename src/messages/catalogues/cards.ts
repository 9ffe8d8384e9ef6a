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
  "value.yes": { en: "yes", zh: "是" },
  "value.no": { en: "no", zh: "否" },
  "list.comma": { en: ", ", zh: "，" },
  "list.more": { en: "{count} more", zh: "另外 {count} 项" },
  "list.andMore": { en: "… and {count} more", zh: "… 还有 {count} 条" },
  "count.rows": { en: "{count} {count, plural, one {row} other {rows}}", zh: "{count} 条记录" },
  "count.records": { en: "{count} {count, plural, one {record} other {records}}", zh: "{count} 条记录" },
  "count.named": { en: "{count} {noun}", zh: "{count} 个{noun}" },
  "plan.future": {
    en: "{records} on {site} will {effect, select, create {be created} delete {be deleted} other {change}}",
    zh: "将{effect, select, create {新建} delete {删除} other {修改}} {site} 上的 {records}",
  },
  "plan.futureRows": {
    en: "{records} will {effect, select, create {be created} delete {be deleted} other {change}} on {site}",
    zh: "将{effect, select, create {新建} delete {删除} other {修改}} {site} 上的 {records}",
  },
  "plan.past": {
    en: "{effect, select, create {Created} delete {Deleted} other {Changed}} {records} on {site}",
    zh: "已{effect, select, create {新建} delete {删除} other {修改}} {site} 上的 {records}",
  },
  "plan.meant": {
    en: "The plan was to {effect, select, create {create} delete {delete} other {change}} {records} on {site}",
    zh: "原计划{effect, select, create {新建} delete {删除} other {修改}} {site} 上的 {records}",
  },
  "plan.action": { en: "For each: {name}", zh: "每条执行：{name}" },
  "plan.largest": { en: "Largest change: {row}, {change}", zh: "变动最大：{row}，{change}" },
  "plan.inputs": { en: "With: {inputs}", zh: "输入：{inputs}" },
  "plan.moreIn": { en: "… and {count} more in {place}", zh: "… 还有 {count} 条，见 {place}" },
  "plan.skipped": {
    en: "{records} {ended, select, true {skipped} other {will be skipped}}:",
    zh: "{ended, select, true {已} other {将}}跳过 {records}：",
  },
  "plan.undo": {
    en: "{undoable, select, true {Can} other {Cannot}} be undone",
    zh: "{undoable, select, true {可以} other {无法}}撤销",
  },
  "plan.body": { en: "Body sent", zh: "发送的内容" },
  "row.effect": {
    en: "{effect, select, create {new} other {to be deleted}}",
    zh: "{effect, select, create {新建} other {删除}}",
  },
  "field.each": { en: "{step} each", zh: "各 {step}" },
  "field.varies": { en: "{field} changes in {records}", zh: "{records}的{field}有变动" },
  "field.inSome": { en: "{rule} in {records}", zh: "{rule}（{records}）" },
  "field.total": { en: "total {before} → {after}", zh: "合计 {before} → {after}" },
  "field.addition": { en: "gains “{text}” at its {at}", zh: "{at, select, start {开头} other {末尾}}加上“{text}”" },
  "filter.line": { en: "Only where {conditions}", zh: "筛选：{conditions}" },
  "filter.condition": {
    en: "{field} {test, select, not {is not} under {is under} over {is over} most {is at most} least {is at least} has {has} other {is}} {value}",
    zh: "{field} {test, select, not {不是} under {小于} over {大于} most {不超过} least {不低于} has {包含} other {为}} {value}",
  },
  "filter.inDetails": { en: "a rule holds (see Details)", zh: "符合一条规则（见“详情”）" },
  "unmatched.count": {
    en: "{count} {count, plural, one {line} other {lines}} of {file} matched no row:",
    zh: "{file} 中有 {count} 行没有匹配到记录：",
  },
  "unmatched.line": { en: "{key} (line {line})", zh: "{key}（第 {line} 行）" },
  "details.title": { en: "Details of {id}: {title}", zh: "{id} 的详情：{title}" },
  "details.risk": { en: "{risk}", zh: "{risk, select, safe {安全} dangerous {危险} other {一般}}" },
  "details.where": { en: "On {site}, in the browser profile {profile}", zh: "网站 {site}，浏览器配置 {profile}" },
  "unmatched.table": { en: "the table", zh: "表格" },
  "unmatched.near": { en: "{line}: nearly {value}, {label}", zh: "{line}：接近 {value}，{label}" },
  "plan.files": { en: "From {files}", zh: "来自文件 {files}" },
  "plan.alsoSends": { en: "Also sends {values}", zh: "同时发送：{values}" },
  "row.sends": { en: "sends {values}", zh: "发送 {values}" },
  "plan.undoExcept": { en: "Can be undone, except for {fields}", zh: "可以撤销，但{fields}除外" },
  "plan.undoDelete": { en: "Can be undone, but they come back with new ids", zh: "可以撤销，但恢复后的编号会不同" },
  "plan.undoDeleteWithout": {
    en: "Can be undone, but they come back with new ids, and without {fields}",
    zh: "可以撤销，但恢复后的编号会不同，且无法恢复：{fields}",
  },
  "filter.limit": { en: "Only the first {count}", zh: "仅限前 {count} 条" },
} satisfies Catalogue;
