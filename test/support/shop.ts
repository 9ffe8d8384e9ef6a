import { join } from "node:path";
import { type Product, SHOP_LOGIN, startShop } from "../../src/demo/shop/index.ts";
import { ROOT } from "./basics.ts";

const SHOP_TOOLKIT = join(ROOT, "skills/sample-shop.json");

export interface ShopRequest {
  method: string;
  url: URL;
  headers: Headers;
  /** The product that the path names. */
  id?: number;
  body?: any;
  isApi: boolean;
  isWrite: boolean;
}

/** Answer in the shop's place, wait first, or call `next` (which applies a write) and then spoil its reply. */
export type ShopHook = (request: ShopRequest, next: () => Promise<Response>) => Response | Promise<Response>;

const LOGIN_PATH = "/test-login";

/** The sample shop, with a back door for tests. */
export function startTestShop({ products = 50, port }: { products?: number; port?: number } = {}) {
  const shop = startShop({ products, port, around });
  const self = {
    url: shop.url,
    /** One navigation here logs a browser in, and lands on the admin page. */
    loginUrl: shop.url + LOGIN_PATH,
    /** Every API request that arrived, whether or not the hook let it through. */
    requests: [] as ShopRequest[],
    /** Every write that the shop applied, in order. */
    writes: [] as { method: string; id: number; body: any }[],
    hook: undefined as ShopHook | undefined,
    /** The live record: changing it changes the shop. */
    product: (id: number): Product => shop.catalogue.find(id)!,
    /** The live records, in id order. */
    products: (filter?: { tag?: string; status?: string }): Product[] => shop.catalogue.list(filter),
    snapshot: (): Product[] => structuredClone(shop.catalogue.list()),
    remove: (id: number) => shop.catalogue.remove(id),
    sell(id: number, units = 1) {
      shop.catalogue.update(self.product(id), { stock: self.product(id).stock - units });
    },
    logOutEveryone: () => shop.sessions.closeAll(),
    /** The shipped toolkit, pointed at this shop. */
    async toolkit() {
      const toolkit = await Bun.file(SHOP_TOOLKIT).json();
      for (const skill of toolkit.skills) skill.api.baseUrl = shop.url;
      return toolkit;
    },
    stop: shop.stop,
  };

  async function around(raw: Request, answer: () => Promise<Response>): Promise<Response> {
    const request = await describe(raw);
    if (request.url.pathname === LOGIN_PATH) {
      const headers = { "Set-Cookie": shop.sessions.open(raw.url), Location: SHOP_LOGIN.landing };
      return new Response(null, { status: 303, headers });
    }
    if (request.isApi) self.requests.push(request);
    const next = async () => {
      const response = await answer();
      if (request.isWrite && response.ok) self.writes.push({ method: raw.method, id: request.id!, body: request.body });
      return response;
    };
    return self.hook ? self.hook(request, next) : next();
  }

  return self;
}

export type TestShop = ReturnType<typeof startTestShop>;

async function describe(request: Request): Promise<ShopRequest> {
  const { method, headers } = request;
  const url = new URL(request.url);
  const isApi = url.pathname.startsWith("/admin/api/");
  const isWrite = isApi && method !== "GET";
  const id = Number(url.pathname.match(/\/products\/(\d+)$/)?.[1]) || undefined;
  const body = isWrite
    ? await request
        .clone()
        .json()
        .catch(() => undefined)
    : undefined;
  return { method, url, headers, id, body, isApi, isWrite };
}
