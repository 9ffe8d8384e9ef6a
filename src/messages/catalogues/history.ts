import type { Catalogue } from "../language.ts";

export const history = {
  "history.title": { en: "History", zh: "修改记录" },
  "history.of": { en: "History of “{text}”", zh: "“{text}”的修改记录" },
  "history.about": {
    en: "What Pincer’s jobs did to a record. Changes made on the site itself are not here.",
    zh: "Pincer 的任务对某条记录做过的修改。直接在网站上做的修改不在其中。",
  },
  "history.sayWhat": {
    en: "Give a record’s name, SKU or key to look for.",
    zh: "请输入要查找的名称、SKU 或编号。",
  },
  "history.placeholder": { en: "Name, SKU or key", zh: "名称、SKU 或编号" },
  "history.none": {
    en: "No job has changed a record with the name, SKU or key “{text}”.",
    zh: "没有任务修改过名称、SKU 或编号为“{text}”的记录。",
  },
  "history.more": {
    en: "These are the latest {count}. There are older ones.",
    zh: "以上是最近的 {count} 条，还有更早的记录。",
  },
  "history.whole": {
    en: "{op, select, create {Created} other {Deleted}}: {values}",
    zh: "{op, select, create {新建} other {删除}}：{values}",
  },
  "history.askedBy": { en: "asked by {name}", zh: "{name} 发起" },
  "history.approvedBy": { en: "approved by {name}", zh: "{name} 批准" },
  "history.unknown": { en: "not known to have landed", zh: "不确定是否已生效" },
  "history.undoneBy": { en: "(undone by {id})", zh: "（已由 {id} 撤销）" },
  "history.undoNumber": { en: "Undo {numbers}", zh: "撤销 {numbers}" },
  "history.undoRow": { en: "Undo all of these", zh: "全部撤销" },
  "history.undoCommand": {
    en: "To undo one: pincer jobs undo JOB --key KEY [--field FIELD]",
    zh: "撤销其中一条：pincer jobs undo 任务号 --key KEY [--field 字段]",
  },
  "history.undoUsage": {
    en: "To undo one row or field, write it as /undo j7 key=14 field=price.",
    zh: "要撤销某一行或某个字段，请这样写：/undo j7 key=14 field=price。",
  },
  "history.noJobs": { en: "No job matches “{text}”.", zh: "没有与“{text}”匹配的任务。" },
  "history.searchJobs": { en: "Title, person, input or file", zh: "标题、人员、参数或文件" },
  "history.nothingToRetry": {
    en: "No recent job in this conversation has rows to try again. Name one, as in /retry j7.",
    zh: "此对话最近的任务中没有可重试的行。请指定任务，例如 /retry j7。",
  },
} satisfies Catalogue;
