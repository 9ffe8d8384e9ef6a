export { AddressGuard } from "./address-guard.ts";
