import type { Catalogue } from "../language.ts";

export const unattended = {
  "asks.dangerous": { en: "A dangerous action never runs by itself.", zh: "危险操作不会自动运行。" },
  "asks.manyRows": { en: "{rows} rows would change; the limit is {limit}.", zh: "将修改 {rows} 行，上限是 {limit}。" },
  "asks.largeChange": {
    en: "{field} of {label} would move by {size}; the limit is {limit}.",
    zh: "{label} 的 {field} 将变动 {size}，上限是 {limit}。",
  },
  "asks.unmeasured": {
    en: "{field} of {label} would become {value}, which cannot be measured against the limit.",
    zh: "{label} 的 {field} 将变为 {value}，无法与上限比较。",
  },
  "asks.noValues": {
    en: "This recipe shows no old and new values, so the limit of {limit} on a change cannot be checked.",
    zh: "此配方没有修改前后的数值，无法检查 {limit} 的变动上限。",
  },
  "asks.otherLabels": {
    en: "{others} of the {known} rows seen before now have other names: “{was}” is now “{now}”. Check that the browser is signed in to the right store.",
    zh: "之前见过的 {known} 行中有 {others} 行名称不同：“{was}”现在是“{now}”。请确认浏览器登录的是正确的店铺。",
  },
  "asks.heldByToolkit": {
    en: "This run was held while the toolkit {toolkit} was off. Approve it if it is still wanted.",
    zh: "工具包 {toolkit} 停用期间，这次运行被搁置。如仍需要，请批准。",
  },
  "pause.held": { en: "Held until {id} is resumed.", zh: "已搁置，等待 {id} 恢复。" },
  "toolkit.paused": {
    en: "{id} is paused, because the toolkit {toolkit} was {how, select, removed {removed} other {disabled}}. What it has changed can still be undone.",
    zh: "工具包 {toolkit} 已{how, select, removed {移除} other {停用}}，因此 {id} 已暂停。它做过的修改仍可撤销。",
  },
  "toolkit.resumed": {
    en: "{id} goes on, because the toolkit {toolkit} was enabled. Any run that it held asks first.",
    zh: "工具包 {toolkit} 已启用，{id} 已恢复。搁置的运行会先请求批准。",
  },
  "toolkit.stillDisabled": {
    en: "{id} uses the toolkit {toolkit}, which is disabled. Enable that, and it goes on.",
    zh: "{id} 使用的工具包 {toolkit} 已停用。启用后它会恢复。",
  },
  "schedule.late": { en: "Schedule {id} is running late.", zh: "定时任务 {id} 延迟运行。" },
  "restore.paused": {
    en: "This job comes from a restored backup, and may have gone on after that was taken. On Resume, a row that no longer holds its old value is not written.",
    zh: "此任务来自恢复的备份，备份之后它可能已继续执行。点“继续”后，原值已变的行不会再写入。",
  },
  "restore.run": {
    en: "This run comes from a restored backup, and may have happened already. Check the site before you approve it.",
    zh: "这次运行来自恢复的备份，可能已经执行过。批准前请先到网站核对。",
  },
  "restore.plan": {
    en: "This plan comes from a restored backup, and may have been run since. A row that no longer holds its old value is not written.",
    zh: "此计划来自恢复的备份，可能已经执行过。原值已变的行不会再写入。",
  },
  "restore.planUnsafe": {
    en: "This plan comes from a restored backup and may have been run since. Pincer cannot check that, so it will not send it. Look at the site, then ask again.",
    zh: "此计划来自恢复的备份，可能已经执行过。Pincer 无法核实，因此不会发送。请先查看网站，再重新提出。",
  },
  "restore.row": {
    en: "it may have been sent after the backup was taken, and cannot be checked",
    zh: "它可能在备份之后已经发送，且无法核实",
  },
  "restore.moved": {
    en: "it has changed since the backup was taken, so this may have been done already. If it was not, Retry takes it",
    zh: "备份之后它已发生变化，此操作可能已经做过。如果没有，可用“重试”处理",
  },
  "restore.mayExist": {
    en: "it may have been created since the backup was taken. If it was not, Retry creates it",
    zh: "备份之后它可能已被创建。如果没有，可用“重试”创建",
  },
  "restore.followUp": {
    en: "{id} comes from a restored backup, and may have been {kind, select, undo {undone} other {retried}} since that was taken.",
    zh: "{id} 来自恢复的备份，备份之后它可能已被{kind, select, undo {撤销} other {重试}}过。",
  },
  "restore.schedule": {
    en: "A backup was restored. Schedule {id} has been due since it was taken, and may have run, so no run is made up.",
    zh: "已恢复备份。定时任务 {id} 在备份之后到过运行时间，可能已经运行，因此不会补跑。",
  },
  "digest.title": {
    en: "{runs, plural, one {# more run has} other {# more runs have}} ended: {done, plural, one {# row} other {# rows}} done{troubled, plural, =0 {} one {, and # run had trouble} other {, and # runs had trouble}}",
    zh: "又有 {runs} 次运行结束：完成 {done} 行{troubled, plural, =0 {} other {，其中 # 次运行有问题}}",
  },
  "digest.trouble": {
    en: "{id} {title}: {done} of {total} done{unmatched, plural, =0 {} one {; # line matched nothing} other {; # lines matched nothing}}.",
    zh: "{id} {title}：共 {total} 行，完成 {done} 行{unmatched, plural, =0 {} other {；# 行没有匹配}}。",
  },
  "digest.moreTrouble": { en: "Also with trouble: {ids}", zh: "其他有问题的：{ids}" },
  "digest.others": { en: "Every row done: {ids}", zh: "全部完成：{ids}" },
  "digest.footer": {
    en: "Send /job ID for the whole report of one, with Undo.",
    zh: "发送 /job ID 可查看某次运行的完整报告并撤销。",
  },
  "schedule.leftOut": { en: "Schedule {id} did not run: {problem}", zh: "定时任务 {id} 未运行：{problem}" },
  "schedule.unanswered": {
    en: "Nobody answered before schedule {id} ran again.",
    zh: "定时任务 {id} 再次运行前无人回应。",
  },
  "schedule.lastPaused": {
    en: "its last job, {id}, is paused. Resume or cancel that.",
    zh: "上一个任务 {id} 已暂停。请先继续或取消它。",
  },
  "schedule.rowsNotDone": { en: "{undone} of {total} rows not done", zh: "{total} 行中有 {undone} 行未完成" },
  "schedule.lastOpen": { en: "its last job, {id}, has not ended yet.", zh: "上一个任务 {id} 尚未结束。" },
  "limits.none": { en: "each run asks for approval", zh: "每次运行都需批准" },
  "limits.auto": {
    en: "runs by itself up to {rows, plural, one {# row} other {# rows}}{change, select, any {} other { and a change of {change}}}",
    zh: "不超过 {rows} 行{change, select, any {} other {且变动不超过 {change} }}时自动运行",
  },
  "listed.toolkit": {
    en: "the toolkit {toolkit} was {how}",
    zh: "工具包 {toolkit} 已{how, select, removed {移除} other {停用}}",
  },
  "listed.reportMissing": { en: "its report has not been delivered", zh: "其报告尚未送达" },
  "listed.last": {
    en: "last {time} {job} {state, select, none {} other {{state}}}",
    zh: "上次 {time} {job} {state, select, none {} queued {排队中} planned {待批准} running {运行中} paused {已暂停} done {已完成} cancelled {已取消} other {失败}}",
  },
  "listed.state": {
    en: "{state, select, paused {paused} other {ended}}",
    zh: "{state, select, paused {已暂停} other {已结束}}",
  },
  "listed.next": { en: "next {time}", zh: "下次 {time}" },
  "automate.once": { en: "Once, on {time}", zh: "仅一次：{time}" },
  "automate.change": {
    en: "{action, select, resume {Resume} other {Remove}} {id}",
    zh: "{action, select, resume {恢复} other {删除}} {id}",
  },
  "automate.terms": {
    en: "Approval: {limits}{quiet, select, true {; reports only changes and trouble} other {}}",
    zh: "批准方式：{limits}{quiet, select, true {；只报告变更和问题} other {}}",
  },
  "automate.hook": { en: "Add a webhook", zh: "添加 Webhook" },
  "automate.schedule": { en: "Schedule: {words} ({timezone})", zh: "定时任务：{words}（{timezone}）" },
  "automate.nextRuns": { en: "Next runs: {times}", zh: "接下来的运行：{times}" },
  "automate.dryRun": { en: "Dry run, as of now. {title}", zh: "按当前数据试运行：{title}" },
  "automate.theDryRun": { en: "the dry run", zh: "试运行" },
  "automate.secret": {
    en: "Hook {id}: POST {url}\nSecret: {secret}",
    zh: "Webhook {id}：POST {url}\n密钥：{secret}",
  },
  "automate.secretSent": { en: "{hook}. Its secret was sent to the approver.", zh: "{hook}。密钥已发给批准人。" },
  "automate.removed": { en: "Removed {id}.", zh: "已删除 {id}。" },
  "automate.prompt": { en: "Prompt", zh: "指令" },
} satisfies Catalogue;
