import { startChat } from "./chat.ts";
import { guardForms } from "./forms.ts";
import { follow, keepAlive } from "./live.ts";

const { live } = document.body.dataset;
const composer = document.querySelector<HTMLFormElement>("#composer");

guardForms();
keepAlive();
if (composer) startChat(composer);
if (live) void follow(live);
// A page that answers a form would send that form again on a reload.
history.replaceState(null, "", location.href);
