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
} satisfies Catalogue;
