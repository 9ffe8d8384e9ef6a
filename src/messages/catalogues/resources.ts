import type { Catalogue } from "../language.ts";

export const resources = {
  "field.wrongType": {
    en: "{field} must be {type, select, string {text} integer {a whole number} boolean {true or false} date {a date such as 2027-02-17} datetime {a time such as 2027-02-17T09:00:00Z} other {a number}}, not {value}",
    zh: "{field} 必须是{type, select, string {文字} integer {整数} boolean {“是”或“否”} date {日期（如 2027-02-17）} datetime {时间（如 2027-02-17T09:00:00Z）} other {数字}}，不能是 {value}",
  },
  "field.notAChoice": {
    en: "{field} cannot be {value}. It is one of: {choices}",
    zh: "{field} 不能是 {value}。可选值：{choices}",
  },
  "field.misspeltChoice": {
    en: "{field} cannot be {value}. Did you mean {near}? It is one of: {choices}",
    zh: "{field} 不能是 {value}。是不是 {near}？可选值：{choices}",
  },
  "field.neededForNew": { en: "a new record needs its {field}", zh: "新记录必须填写{field}" },
  "field.noPlace": { en: "it has no {field} yet. Add that on the site first", zh: "它还没有{field}。请先在网站上添加" },
  "resource.none": {
    en: 'There is no resource "{ref}", and none is saved yet. Install a toolkit, or show Pincer one edit on the site.',
    zh: "没有名为“{ref}”的资源，目前也没有保存任何资源。请安装工具包，或在网站上给 Pincer 演示一次修改。",
  },
  "resource.misspelt": {
    en: 'There is no resource "{ref}". Did you mean {near}?',
    zh: "没有名为“{ref}”的资源。是不是 {near}？",
  },
  "resource.unknown": {
    en: 'There is no resource "{ref}". Choose from: {choices}.',
    zh: "没有名为“{ref}”的资源。可选：{choices}。",
  },
  "resource.ambiguous": {
    en: 'Several sites have "{ref}". Name one: {choices}.',
    zh: "多个网站都有“{ref}”。请指定其中一个：{choices}。",
  },
  "resource.disabled": {
    en: "The resource {ref} is in the toolkit {toolkit}, which is disabled. Run pincer toolkits enable {toolkit}.",
    zh: "资源 {ref} 属于已停用的工具包 {toolkit}。请运行 pincer toolkits enable {toolkit}。",
  },
} satisfies Catalogue;
