import { encode, type Film } from "./encode.ts";

addEventListener("message", (event: MessageEvent<Film>) => {
  encode(event.data).then((gif) => postMessage(gif), reportError);
});
