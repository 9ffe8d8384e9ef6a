import type { Catalogue } from "../language.ts";

export const learning = {
  "form.cannotShow": {
    en: "its form cannot show the stored value of {field}, which saving would lose. Change this one on the site",
    zh: "表单无法显示“{field}”的现有值，保存会丢失该值。请在网站上单独修改这一条",
  },
  "form.noField": { en: "its form has no field {field}", zh: "它的表单没有“{field}”字段" },
  "form.locked": { en: "its form does not let {field} be changed", zh: "它的表单不允许修改“{field}”" },
  "form.notOffered": {
    en: 'its form does not offer "{value}" for {field}',
    zh: "它的表单中，“{field}”没有“{value}”这个选项",
  },
  "form.encoding": {
    en: "the site does not use UTF-8, so saving would garble the text of {field}. Change this one on the site",
    zh: "该网站未使用 UTF-8 编码，保存会使“{field}”的文字变成乱码。请在网站上单独修改这一条",
  },
  "learn.noSave": {
    en: "Pincer saw nothing being saved. Load the list, open one item from it, change it, and save.",
    zh: "Pincer 没有看到任何保存操作。请打开列表，从中打开一条记录，修改后保存。",
  },
  "learn.noList": {
    en: "Pincer saw the save, but not the list that the item is in. Load the list, open an item by clicking it there, change it, and save.",
    zh: "Pincer 看到了保存操作，但没有看到这条记录所在的列表。请打开列表，在列表中点开一条记录，修改后保存。",
  },
  "learn.noChange": {
    en: "Pincer saw the save, but no field changed on the site. Open an item again, change a field, and check that the site accepts it.",
    zh: "Pincer 看到了保存操作，但网站上没有任何字段发生变化。请再打开一条记录，修改一个字段，并确认网站保存成功。",
  },
  "learn.noForm": {
    en: "Pincer could not open another item's form by its address. Open an item by its link in the list, change it, and save.",
    zh: "Pincer 无法通过地址打开其他记录的表单。请通过列表中的链接打开一条记录，修改后保存。",
  },
  "learn.scripted": {
    en: "The page's own script fills in {fields}, which saving without it could erase. If you typed that yourself, show the edit again and leave it empty.",
    zh: "“{fields}”由页面脚本填写，不经脚本保存可能会将其清空。如果是您自己输入的，请留空后再演示一次。",
  },
  "learn.derived": {
    en: "When you saved, the page's own script also changed {fields}, which Pincer cannot work out for other rows. If you changed that yourself, show an edit of one field alone.",
    zh: "保存时，页面脚本还修改了“{fields}”，Pincer 无法为其他记录算出该值。如果是您自己修改的，请只改一个字段再演示一次。",
  },
  "learn.writeOnly": {
    en: "Left out, as no record that Pincer opened keeps a value there: {fields}. If the site does keep one, show an edit of it.",
    zh: "Pincer 打开的记录都未在这些输入框中保存值，因此未纳入：{fields}。如果网站确实会保存，请演示一次对它的修改。",
  },
  "learn.noFilter": {
    en: "The filter {filter} was not learned, so the recipe covers every row of {page}, and not only those that you saw. Choose the rows by their fields.",
    zh: "未能学会筛选条件 {filter}，因此配方会涵盖 {page} 的全部记录，而不只是您看到的那些。请按字段选择记录。",
  },
  "learn.stillWatching": {
    en: "{step} The tab is still being watched: finish again after that.",
    zh: "{step}该标签页仍在记录中，完成后请再次结束演示。",
  },
  "learn.noDelete": {
    en: "The delete was not learned. Show it again from the item's own page.",
    zh: "未能学会删除操作。请在该记录自己的页面上再演示一次。",
  },
  "learn.leftOut": {
    en: "The page also sent {fields}, which no record gives, so Pincer leaves that out. Try one row first, and see that the site keeps it.",
    zh: "页面还发送了 {fields}，但记录中没有这些值，Pincer 不会发送。请先试一条，确认网站会保留它们。",
  },
  "learn.again": {
    en: "The site has changed since {resource} was learned, so nothing was written: {how} To learn it again, send /learn {address} (in a terminal: pincer skills learn {address}).",
    zh: "学习 {resource} 之后网站已有变化，因此没有写入任何内容：{how}如需重新学习，请发送 /learn {address}（终端中：pincer skills learn {address}）。",
  },
  "learn.lostField": { en: "its records no longer have {field}.", zh: "记录中已没有“{field}”。" },
  "learn.lostRead": { en: "none of its records can be opened.", zh: "所有记录都无法打开。" },
  "learn.title": { en: "Save what was learned on {host}", zh: "保存在 {host} 上学到的内容" },
  "learn.found": {
    en: "{rows, plural, other {#}}{more, select, true { or more} other {}} found",
    zh: "找到{more, select, true {至少} other {}} {rows, plural, other {#}} 条",
  },
  "learn.canChange": { en: "can change {fields}", zh: "可修改：{fields}" },
  "learn.canFilter": { en: "can filter by {filters}", zh: "可筛选：{filters}" },
  "learn.canCreate": { en: "can create", zh: "可新建" },
  "learn.canDelete": { en: "can delete", zh: "可删除" },
  "learn.replaces": { en: "replaces what was learned before", zh: "将替换之前学到的内容" },
} satisfies Catalogue;
