import type { Catalogue } from "../language.ts";

export const spreadsheets = {
  "export.caption": {
    en: "{records}. Edit the file and send it back: only the cells that you edit will change.",
    zh: "{records}。修改文件后发回即可：只有你改过的单元格会生效。",
  },
  "export.tooLarge": {
    en: "It is over 20 MB. To send it back, first remove the lines that you did not edit.",
    zh: "文件超过 20 MB。发回之前，请先删除没有改过的行。",
  },
  "export.noResources": {
    en: "No resource is saved yet. Install a toolkit, or show Pincer one edit on the site.",
    zh: "还没有保存任何资源。请安装工具包，或在网站上给 Pincer 演示一次修改。",
  },
  "export.whichResource": {
    en: "Say what to export, as in /export {example}. Choose from: {choices}.",
    zh: "请说明要导出什么，例如 /export {example}。可选：{choices}。",
  },
  "export.noSuchField": {
    en: 'There is no field "{name}".{near, select, none {} other { Did you mean {near}?}} Choose from: {fields}.',
    zh: "没有名为“{name}”的字段。{near, select, none {} other {是不是 {near}？}}可选：{fields}。",
  },
  "import.title": { en: "Import {file}", zh: "导入 {file}" },
  "import.whichResource": {
    en: "Say what the file holds, as in /import {example}. Choose from: {choices}.",
    zh: "请说明文件里是什么，例如 /import {example}。可选：{choices}。",
  },
  "import.noFile": {
    en: "There is no spreadsheet to import. Attach one, or send it first.",
    zh: "没有可导入的表格。请附上表格，或先发送表格。",
  },
  "import.readOnly": {
    en: "Pincer can only read {ref}, so no file can change them.",
    zh: "Pincer 只能读取 {ref}，无法通过文件修改。",
  },
  "import.cannotCreate": {
    en: "Pincer cannot create {ref}. Import the file without creating its new lines.",
    zh: "Pincer 无法新建 {ref}。请在不新建的情况下导入文件。",
  },
  "import.exportGone": {
    en: "{file} is an export that this Pincer did not make, or made over {days} days ago, so your edits cannot be told from old values. Export again. Or, to apply every filled cell, remove its key and _export columns.",
    zh: "{file} 不是这台 Pincer 导出的，或导出已超过 {days} 天，因此分不清哪些是你的修改、哪些是旧值。请重新导出；若要应用所有已填写的单元格，请删除 key 和 _export 两列。",
  },
  "import.otherExport": {
    en: "{file} is an export of {ref} on {site}, in the profile {profile}. Import it there. Or, to apply every filled cell here, remove its key and _export columns.",
    zh: "{file} 导出自 {site} 的 {ref}（浏览器配置 {profile}），请导入到那里；若要在这里应用所有已填写的单元格，请删除 key 和 _export 两列。",
  },
  "import.noKeyColumn": {
    en: "{file} has no column that says which record a line is about. Give it one of these: {wanted}. It has: {found}.",
    zh: "{file} 中没有哪一列能说明每行对应哪条记录。请加上其中一列：{wanted}。现有的列：{found}。",
  },
  "import.noFieldColumn": {
    en: "{file} has no column to take new values from. Name its columns as the fields are named: {fields}. It has: {found}.",
    zh: "{file} 中没有可提供新值的列。请按字段名命名各列：{fields}。现有的列：{found}。",
  },
  "import.twoColumns": {
    en: 'The columns "{one}" and "{other}" of {file} stand for the same field. Remove or rename one.',
    zh: "{file} 的“{one}”和“{other}”两列对应同一个字段。请删除或重命名其中一列。",
  },
  "import.notJson": { en: "{field} must be written as JSON, not {value}", zh: "{field} 必须写成 JSON，不能是 {value}" },
  "import.keyMoved": {
    en: "the key {key} in line {line} is not the one that this line was exported with. Sort all columns together; for a new record, empty the key",
    zh: "第 {line} 行的 key（{key}）与导出时不一致。排序时请选中所有列；若是新记录，请清空 key",
  },
  "import.linesDisagree": {
    en: "lines {first} and {second} are both about it, and differ in {field}. Remove one{exported, select, true {; for a new record, empty its key} other {}}",
    zh: "第 {first} 行和第 {second} 行都对应它，但{field}不同。请删除其中一行{exported, select, true {；若是新记录，请清空它的 key} other {}}",
  },
  "import.bothChanged": {
    en: "{field} is {yours} in your file, but went from {was} to {site} on the site since the export",
    zh: "你的文件里{field}是 {yours}，但导出后网站上已从 {was} 变为 {site}",
  },
  "import.sinceExport": {
    en: "Only cells edited since the export of {time}{guessed, select, true {, which the file is most like. To apply every filled cell, remove its key column too} other {}}",
    zh: "只应用 {time} 导出后改过的单元格{guessed, select, true {（文件与这次导出最接近）。若要应用所有已填写的单元格，请把 key 列也删除} other {}}",
  },
  "import.matchedBy": { en: "Matched by {column}", zh: "匹配依据：{column}" },
  "import.columns": { en: "Columns: {columns}", zh: "列对应：{columns}" },
  "import.unusedColumns": { en: "Not used: {columns}", zh: "未使用的列：{columns}" },
  "import.spoilt": {
    en: "{count, plural, one {# cell is} other {# cells are}} left alone, holding a formula's error or a value that the spreadsheet rewrote, such as 00123 as 123 (column and line: {cells}).",
    zh: "有 {count} 个单元格未应用：其中是公式错误，或被表格软件改写的值（如 00123 变成 123）。列和行号：{cells}。",
  },
  "import.notCreated": {
    en: "{count, plural, one {# line is new, and is} other {# lines are new, and are}} not created unless you ask for that.",
    zh: "有 {count} 行是新增的，除非你要求，否则不会新建。",
  },
  "import.askToCreate": {
    en: "{count, plural, one {# line of {file} is} other {# lines of {file} are}} new",
    zh: "{file} 中有 {count} 行是新增的",
  },
  "import.createToo": { en: "Create them too", zh: "同时新建" },
  "import.createFlag": {
    en: "To create the new lines too, add --create.",
    zh: "若要同时新建这些行，请加上 --create。",
  },
  "import.nothingEdited": { en: "No cell of the file was edited.", zh: "文件中没有改过的单元格。" },
  "import.nothingDiffers": {
    en: "No line of the file differs from its record on the site.",
    zh: "文件中没有哪一行与网站上对应的记录不同。",
  },
} satisfies Catalogue;
