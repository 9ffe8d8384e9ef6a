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
} satisfies Catalogue;
