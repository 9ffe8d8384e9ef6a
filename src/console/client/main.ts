import { startChat } from "./chat.ts";
import { guardForms } from "./forms.ts";
import { keepAlive, pollForUpdates } from "./live.ts";
import { showChosenField } from "./records.ts";
import { restoreScroll } from "./scroll.ts";
import { keepTicks } from "./ticks.ts";

const { live } = document.body.dataset;
const composer = document.querySelector<HTMLFormElement>("#composer");
const leaveOut = document.querySelector<HTMLFormElement>("#leave-out");
const selection = document.querySelector<HTMLFormElement>("#selection");

guardForms();
keepAlive();
if (composer) startChat(composer);
else restoreScroll();
if (leaveOut) keepTicks(leaveOut);
if (selection) for (const start of [keepTicks, showChosenField]) start(selection);
if (live) void pollForUpdates(live);
// A reload must not send a form again, and a refusal must not be scrolled out of sight by a fragment.
window.addEventListener("load", () => history.replaceState(null, "", location.pathname + location.search));
