import type { Catalogue } from "../language.ts";

export const records = {
  "records.title": { en: "Records", zh: "数据" },
  "records.about": {
    en: "Search, export and change what is on your sites.",
    zh: "搜索、导出和修改你网站上的数据。",
  },
  "records.name": { en: "Name", zh: "名称" },
  "records.filter": { en: "Filter", zh: "筛选" },
  "records.siteFilters": { en: "The site’s own filters", zh: "网站自带的筛选条件" },
  "records.field": { en: "Field", zh: "字段" },
  "records.condition": { en: "Condition", zh: "条件" },
  "records.test": {
    en: "{test, select, is {is} not {is not} under {is under} over {is over} other {contains}}",
    zh: "{test, select, is {等于} not {不等于} under {小于} over {大于} other {包含}}",
  },
  "records.value": { en: "Value", zh: "值" },
  "records.apply": { en: "Apply", zh: "应用" },
  "records.readAt": { en: "as of {time}", zh: "截至 {time}" },
  "records.refresh": { en: "Refresh", zh: "刷新" },
  "records.none": { en: "Nothing found", zh: "没有找到" },
  "records.guarded": {
    en: "Reading these records needs an approval each time. Send /export in the chat, which asks for it.",
    zh: "每次读取这些记录都需要批准。请在对话中发送 /export 来请求批准。",
  },
  "records.definition": { en: "Its fields and definition", zh: "字段与定义" },
  "records.allFound": { en: "For all {records} found, or tick some", zh: "针对找到的全部 {records}，也可勾选部分" },
  "records.ticked": { en: "For those ticked", zh: "针对已勾选的" },
  "records.untick": { en: "Untick all", zh: "清除勾选" },
  "records.change": { en: "Change a field", zh: "修改字段" },
  "records.how": { en: "Change", zh: "方式" },
  "records.way": {
    en: "{how, select, set {Set to} add {Add or subtract} percent {Raise or lower by %} append {Add} remove {Remove} other {Empty it}}",
    zh: "{how, select, set {设为} add {增减数值} percent {增减百分比} append {添加} remove {移除} other {清空}}",
  },
  "records.preview": { en: "Preview", zh: "预览" },
  "records.nothingYet": { en: "Nothing is written until you approve.", zh: "批准之前不会写入任何内容。" },
  "records.changeTitle": { en: "Change {field}", zh: "修改{field}" },
  // It names a recipe's input, so it is one word.
  "records.selection": { en: "selection", zh: "所选记录" },
  "records.noValue": { en: "Give a value, or choose “Empty it”.", zh: "请填写一个值，或选择“清空”。" },
  "records.noField": { en: "Choose a field.", zh: "请选择字段。" },
  "records.export": { en: "Export", zh: "导出" },
  "records.import": { en: "Import a spreadsheet", zh: "导入表格" },
  "records.file": { en: "File", zh: "文件" },
  "records.fileHint": {
    en: "An export that you edited, or any sheet whose columns are named as the fields are.",
    zh: "改过的导出文件，或任何列名与字段名一致的表格。",
  },
  "records.noFile": { en: "Choose a file to import.", zh: "请选择要导入的文件。" },
  "records.create": { en: "Also create a record for each new line", zh: "同时为新增的行新建记录" },
} satisfies Catalogue;
