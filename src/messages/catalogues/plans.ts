import type { Catalogue } from "../language.ts";

const LINES = "{count, plural, one {# line} other {# lines}} of {file} ({lines})";
const LINES_ZH = "{file} 中有 {count} 行（第 {lines} 行）";
const DISAGREE = "{file}: lines {first} and {second} are both for {key}, but disagree on {column} ({one} and {other}).";
const DISAGREE_ZH = "{file}：第 {first} 行和第 {second} 行都是 {key}，但“{column}”不一致（{one} 和 {other}）。";

/** What planning says of a recipe's inputs, its list and its table. */
export const plans = {
  "plan.inputBlank": {
    en: "{name} is blank. Give it a value{required, select, true {} other {, or leave it out}}.",
    zh: "{name} 是空的。请填写一个值{required, select, true {} other {，或不传这一项}}。",
  },
  "plan.inputMissing": {
    en: "{name} is not given, but it decides which rows change. Give it a value.",
    zh: "没有提供 {name}，但它决定要修改哪些行。请填写一个值。",
  },
  "plan.unfiltered": {
    en: "The list is not narrowed by {names}, which was not given.",
    zh: "没有提供 {names}，列表未按它筛选。",
  },
  "plan.shifting": {
    en: "The list kept changing while it was read, so rows may be missing. Plan again when the site is quieter.",
    zh: "读取期间列表一直在变化，可能有遗漏的行。请在网站较空闲时重新生成计划。",
  },
  "plan.repeats": {
    en: "The source repeats {count} of its rows. Each is planned once.",
    zh: "来源中有 {count} 行重复，每行只计划一次。",
  },
  "plan.rowsSummed": {
    en: "{count, plural, one {# given row has} other {# given rows have}} the key of an earlier one. Their amounts are added up.",
    zh: "有 {count} 行与前面的行是同一条记录，数量已合计。",
  },
  "plan.rowsDisagree": {
    en: "{key} is given twice, and {field} would be both {one} and {other}. Remove one.",
    zh: "{key} 出现了两次，{field} 既是 {one} 又是 {other}。请删除其中一行。",
  },
  "plan.noneListed": {
    en: "The source gave no rows{filters, select, none {} other { for {filters}}}.",
    zh: "来源{filters, select, none {} other {按 {filters} 筛选后}}没有任何行。",
  },
  "plan.allLeftOut": {
    en: "{listed, plural, one {# row was} other {# rows were}} listed.{line, plural, =0 {} one { # has no line in {file}.} other { # have no line in {file}.}}{where, plural, =0 {} other { The condition (where) left out #: {condition}.}}{unchanged, plural, =0 {} one { # has the new values already.} other { # have the new values already.}}",
    zh: "共列出 {listed} 行。{line, plural, =0 {} other {# 行在 {file} 中没有对应的行。}}{where, plural, =0 {} other {# 行不符合条件（where）：{condition}。}}{unchanged, plural, =0 {} other {# 行已经是新值。}}",
  },
  "plan.mended": { en: "Replaced by {by} before it was shown.", zh: "尚未显示，已被 {by} 取代。" },
  "plan.progress": {
    en: "Planning: {listed, number}{total, plural, =0 {} other { of #}} rows read…",
    zh: "正在生成计划：已读取 {listed, number}{total, plural, =0 {} other {/#}} 行…",
  },
  "plan.read": { en: "Read {listed, number} rows.", zh: "已读取 {listed, number} 行。" },
  "feed.empty": { en: 'The feed "{name}" came empty.', zh: "数据源“{name}”是空的。" },
  "feed.halved": {
    en: 'The feed "{name}" has {lines} lines; last time it had {before}.',
    zh: "数据源“{name}”有 {lines} 行，上次有 {before} 行。",
  },
  "feed.shifting": {
    en: 'The feed "{name}" kept changing while it was read. Try again later.',
    zh: "读取期间数据源“{name}”一直在变化。请稍后再试。",
  },
  "join.noKeys": { en: "{file}: no line has a value for {column}.", zh: "{file}：没有任何一行填写了“{column}”。" },
  "join.nonePicked": {
    en: "join.where picks no line of {file}, so every row would count as missing from it. Check its spelling.",
    zh: "join.where 没有选中 {file} 的任何一行，所有记录都会被当作不在表中。请检查拼写。",
  },
  "join.disagree": { en: `${DISAGREE} Remove one.`, zh: `${DISAGREE_ZH}请删除其中一行。` },
  "join.disagreeBy": {
    en: `${DISAGREE} They also differ in {telling}: say which lines count, with a join.where such as {example}`,
    zh: `${DISAGREE_ZH}它们的“{telling}”也不同：请说明以哪些行为准，例如把 join.where 设为 {example}`,
  },
  "join.lineEmpty": { en: "line {line} has no value for it", zh: "第 {line} 行没有填写数值" },
  "join.filtered": { en: `Left out by join.where: ${LINES}.`, zh: `${LINES_ZH}被 join.where 排除。` },
  "join.summed": { en: `Added up, as they share a row: ${LINES}.`, zh: `${LINES_ZH}有重复的记录，数量已合计。` },
  "join.countedOnce": {
    en: `Not counted, being the same as an earlier line: ${LINES}.`,
    zh: `${LINES_ZH}与前面的行相同，未重复计算。`,
  },
  "join.merged": {
    en: `Merged, as they share a row and do not disagree: ${LINES}.`,
    zh: `${LINES_ZH}有重复的记录且互不冲突，已合并。`,
  },
  "join.leftByWhere": {
    en: `Matched a row, but left out by the condition (where): ${LINES}.`,
    zh: `${LINES_ZH}找到了对应记录，但不符合条件（where），未采用。`,
  },
  "join.emptyCells": {
    en: `An empty cell leaves its field alone in ${LINES}.`,
    zh: `${LINES_ZH}有空单元格，对应字段保持不变。`,
  },
} satisfies Catalogue;
