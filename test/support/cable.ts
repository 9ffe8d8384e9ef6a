import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** The network between two machines: it passes TCP on to a loopback port, until it is pulled out. */
export async function layCable(port: number) {
  const sockets = new Set<Socket>();
  let plugged = true;
  const server = createServer((near) => {
    if (!plugged) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from.setNoDelay());
      from.pipe(to);
      from.on("error", () => {});
      from.on("close", () => {
        sockets.delete(from);
        to.end();
      });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function pull() {
    plugged = false;
    for (const socket of sockets) socket.destroy();
  }
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    pull,
    /** As when a laptop's lid closes: nothing is refused, and what is sent meanwhile arrives afterwards. */
    freeze() {
      plugged = false;
      for (const socket of sockets) socket.pause();
    },
    plugIn() {
      plugged = true;
      for (const socket of sockets) socket.resume();
    },
    [Symbol.dispose]() {
      pull();
      server.close();
    },
  };
}
