export { bypassServiceWorker } from "./courier.ts";
export {
  MAX_REPLY_BYTES,
  type PageRequest,
  type PageResult,
  type PageToken,
  type Reply,
  type SitePage,
} from "./request.ts";
export { type Fetched, SiteTabs } from "./site-tabs.ts";
