import type { Catalogue } from "../language.ts";

/** Changes that start or end by themselves. */
export const timed = {
  "timed.starts": { en: "Starts {time}", zh: "开始时间：{time}" },
  "timed.ends": {
    en: "Ends {time}. The old values then come back by themselves, unless someone has changed them.",
    zh: "结束时间：{time}。届时自动恢复原值；期间被他人改过的除外。",
  },
  "timed.endsBriefly": { en: "Ends {time}", zh: "结束时间：{time}" },
  "timed.kept": { en: "Kept: it will not end by itself.", zh: "已保留：不会自动结束。" },
  "timed.endIs": { en: "Its end is {id}.", zh: "其结束任务是 {id}。" },
  "timed.origin": {
    en: "{kind, select, end {The end of the timed change {id}} other {Started at its time}}{late, select, true {, but late: Pincer was not running} other {}}",
    zh: "{kind, select, end {定时修改 {id} 到期结束} other {已到时间，自动开始}}{late, select, true {，已延迟：到点时 Pincer 未在运行} other {}}",
  },
  "timed.waits": { en: "Scheduled. Nothing is written until its start.", zh: "已定时，开始之前不会修改任何内容。" },
  "timed.needsServe": {
    en: "It starts and ends by itself only while pincer serve runs.",
    zh: "只有 pincer serve 在运行时，它才会自动开始和结束。",
  },
  "timed.hint": {
    en: "{offer, select, move {Another time: pincer jobs move {id} --until TIME} end {End it now: pincer jobs end {id}} other {Keep the new values: pincer jobs keep {id}}}",
    zh: "{offer, select, move {改时间：pincer jobs move {id} --until TIME} end {立即结束：pincer jobs end {id}} other {保留新值：pincer jobs keep {id}}}",
  },
  "button.move": { en: "Change time", zh: "改时间" },
  "button.end": { en: "End now", zh: "立即结束" },
  "button.keep": { en: "Keep new values", zh: "保留新值" },
  "timed.start": { en: "Start", zh: "开始" },
  "timed.end": { en: "End", zh: "结束" },
  "timed.inZone": { en: "Times are in {zone}.", zh: "时区：{zone}。" },
  "timed.howToMove": {
    en: "Say the new time in words, or change the times in this line and send /move {id} {times}",
    zh: "请直接说出新的时间，或改好这一行里的时间后发送 /move {id} {times}",
  },
  "timed.ask": {
    en: "{action, select, move {Change the time of {name}} end {End {name} now, and put the old values back} other {Keep {name}: it will not end by itself}}",
    zh: "{action, select, move {更改“{name}”的时间} end {立即结束“{name}”并恢复原值} other {保留“{name}”：不再自动结束}}",
  },
  "timed.askToEnd": { en: "End it now, and put the old values back?", zh: "要立即结束并恢复原值吗？" },
  "timed.notATime": {
    en: "“{text}” is not a time. Write it as {example}.",
    zh: "“{text}”不是有效的时间。请写成 {example} 的形式。",
  },
  "timed.startPassed": {
    en: "The start, {time}, has passed: it is {now}. Give a later one, or “now”.",
    zh: "开始时间 {time} 已过，现在是 {now}。请给出更晚的时间，或写 now 立即开始。",
  },
  "timed.endPassed": {
    en: "The end, {time}, has passed: it is {now}. Give a later one.",
    zh: "结束时间 {time} 已过，现在是 {now}。请给出更晚的时间。",
  },
  "timed.endBeforeStart": {
    en: "The end, {until}, must come after the start, {at}.",
    zh: "结束时间 {until} 必须晚于开始时间 {at}。",
  },
  "timed.noTimeGiven": {
    en: "Give a new start (at), a new end (until), or both.",
    zh: "请给出新的开始时间（at）或结束时间（until）。",
  },
  "timed.onlyReads": {
    en: "This changes nothing, so it takes no start or end. To run it later, make a schedule.",
    zh: "它不修改任何内容，因此不能设置开始或结束时间。如需稍后运行，请创建定时任务。",
  },
  "timed.notUndoable": {
    en: "This change cannot be wholly undone, so it cannot end by itself. Leave the end out, or give the opposite change a start of its own.",
    zh: "这项修改无法完全撤销，因此不能自动结束。请去掉结束时间，或另外定时做一次相反的修改。",
  },
  "timed.alreadyStarted": {
    en: "{id} has started, so only its end can be moved.",
    zh: "{id} 已经开始，只能更改结束时间。",
  },
  "timed.notTimed": { en: "{id} has no start or end still to come.", zh: "{id} 没有尚未到来的开始或结束时间。" },
  "timed.noEnd": { en: "{id} has no end still to come.", zh: "{id} 没有尚未到来的结束时间。" },
  "timed.notStarted": {
    en: "{id} has not started, so there is nothing to end. Cancel it instead.",
    zh: "{id} 尚未开始，无需结束。请直接取消。",
  },
  "timed.beingEnded": {
    en: "{id} is being ended by {end}. Wait for that, or cancel it to keep the new values.",
    zh: "{end} 正在结束 {id}。请等它完成；如要保留新值，请取消它。",
  },
  "timed.over": {
    en: "{id} is a timed change whose end has come. To make the change again, ask for it afresh.",
    zh: "定时修改 {id} 已经结束。如需再做一次，请重新提出。",
  },
  "timed.held": {
    en: "the timed change {id} holds it until that is over",
    zh: "定时修改 {id} 结束之前，它不能参加另一项定时修改",
  },
  "timed.heldFields": {
    en: "In {count, plural, one {# row} other {# rows}}, {fields} stays as it is: the timed change {id} holds it until that is over.",
    zh: "有 {count} 条的 {fields} 保持不变：定时修改 {id} 尚未结束。",
  },
  "timed.notApprovedInTime": { en: "Nobody approved it before its end.", zh: "到结束时间仍无人批准。" },
  "timed.notResumedInTime": {
    en: "Its end came before it had finished. It comes from a restored backup, and may have gone on after that was taken.",
    zh: "尚未完成就已到结束时间。它来自恢复的备份，备份之后可能已继续执行。",
  },
  "timed.neverStarted": {
    en: "Its end came before it could start, so nothing was changed.",
    zh: "还没能开始就已到结束时间，因此未做任何修改。",
  },
  "timed.cutShort": {
    en: "Its end came before it had finished. What it changed is put back.",
    zh: "尚未完成就已到结束时间。已做的修改会被恢复。",
  },
  "timed.maybeSent": { en: "it may have been sent after the backup was taken", zh: "它可能在备份之后已经发送" },
  "timed.endTookOver": {
    en: "The end of the timed change has taken over its rows.",
    zh: "这些行已交由定时修改的结束任务处理。",
  },
  "timed.approverGone": {
    en: "Its time has come, but whoever approved it is no longer an operator.",
    zh: "已到开始时间，但当初的批准人已不再是操作员。",
  },
  "timed.toolkitPaused": {
    en: "The timed change {id} is paused, because the toolkit {toolkit} was {how, select, removed {removed} other {disabled}}. It will not start until you resume it: send /job {id}.",
    zh: "工具包 {toolkit} 已{how, select, removed {移除} other {停用}}，因此定时修改 {id} 已暂停。点“继续”之前它不会开始：请发送 /job {id}。",
  },
  "timed.endRestored": {
    en: "This end was due before a backup was restored, and may have run. Resume puts back only what still holds the new values.",
    zh: "此结束任务在恢复备份之前已到期，可能已经执行过。点“继续”后，只恢复仍是新值的部分。",
  },
  "timed.stillEnds": {
    en: "A backup was restored. By that backup, {id} ends {time}. If it was moved or kept since, do so again: send /job {id}.",
    zh: "已恢复备份。按该备份，{id} 将于 {time} 结束。如果之后改过时间或选择了保留，请发送 /job {id} 重新设置。",
  },
} satisfies Catalogue;
