import type { Catalogue } from "../language.ts";

/** The cards of calls that wait for a yes. */
export const questions = {
  "ask.replaces": { en: " (replaces the saved one)", zh: "（替换已保存的）" },
  "ask.neverAsks": { en: ", never asks", zh: "，从不询问" },
  "ask.count": {
    en: "{count} {noun}{count, plural, one {} other {s}}",
    zh: "{count} 个{noun, select, skill {技能} resource {资源} other {配方}}",
  },
  "ask.save": { en: "Save {counts}", zh: "保存 {counts}" },
  "ask.read": { en: "Read with {skills}, to make a plan", zh: "用 {skills} 读取数据，以生成计划" },
  "ask.grants": {
    en: "Allowing this also lets Pincer click and type on {host} without asking again.",
    zh: "批准后，Pincer 在 {host} 上点击和输入时将不再询问。",
  },
  "ask.inSharedTab": { en: "{title} in a shared tab", zh: "{title}（在共享的标签页中）" },
  "ask.couldCarry": {
    en: "This conversation has read another site, and an address can carry what was read.",
    zh: "这个对话读取过另一个网站，而网址可能带走读到的内容。",
  },
  "ask.open": { en: "Open {host}", zh: "打开 {host}" },
  "ask.saved": {
    en: "Saved: {ids}{more, plural, =0 {} other { and # more}}.",
    zh: "已保存：{ids}{more, plural, =0 {} other {，以及另外 # 项}}。",
  },
  "ask.field": {
    en: "{name}",
    zh: "{name, select, Element {元素} Text {文字} Address {网址} Key {键} Value {值} Options {选项} Dialog {对话框} Answer {回答} Request {请求} Of {所属} For {用于} Files {文件} Script {脚本} other {{name}}}",
  },
  "ask.action": {
    en: "{action, select, other {{words}}}",
    zh: "{action, select, click {点击} type {输入} fill {填写} fill_form {填写表单} press_key {按键} select_option {选择} hover {悬停} drag {拖动} scroll {滚动} upload {上传文件} download {下载} evaluate {运行脚本} handle_dialog {回答对话框} navigate {打开网页} go_back {后退} go_forward {前进} create_tab {新建标签页} switch_tab {切换标签页} close_tab {关闭标签页} other {{words}}}",
  },
  "trial.notSent": { en: "not sent", zh: "未发送" },
  "trial.works": { en: "works", zh: "可用" },
  "trial.mended": { en: "works, mended by the model with {change}", zh: "可用，模型用 {change} 做了修正" },
  "trial.fails": { en: "fails: {why}", zh: "失败：{why}" },
  "recipe.part": {
    en: "{name, select, recipe {Recipe} resource {Records} source {Rows from} path {Rows are at} where {Only where} limit {Only the first} create {Creates} delete {Each record} join {Matches a table} lookups {Also reads} texts {The model writes} key {Told apart by} label {Named by} read {Checks with} action {Writes with} concurrency {Requests at once} other {{name}}}",
    zh: "{name, select, recipe {配方} resource {记录} source {记录来源} path {记录位置} where {筛选} limit {最多条数} create {新建} delete {每条记录} join {匹配表格} lookups {另外读取} texts {由模型撰写} key {行键} label {名称} read {核对方式} action {写入方式} concurrency {同时请求数} other {{name}}}",
  },
  "recipe.sets": { en: "becomes {value}", zh: "改为 {value}" },
  "recipe.adds": { en: "changes by {value}", zh: "增减 {value}" },
  "recipe.deletes": { en: "is deleted", zh: "将被删除" },
  "recipe.input": { en: "Input {name}", zh: "输入 {name}" },
  "recipe.fromRun": { en: "given at each run", zh: "每次运行时提供" },
  "recipe.fromSender": { en: "given by the sender", zh: "由发送方提供" },
} satisfies Catalogue;
