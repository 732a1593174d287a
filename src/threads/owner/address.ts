import { randomBytes } from "node:crypto";
import { chmodSync, rmSync } from "node:fs";
import type { Server } from "node:net";
import { join } from "node:path";
import type { Host } from "../../base/host.js";
import { PRIVATE_FILE } from "../../base/state-folder.js";
import { createTempFolder } from "../../process/temp-folder.js";
import { threadsFolder } from "../state/journal.js";

/** A longer path is cut short without a word; macOS has the lowest limit. */
const MAX_SOCKET_BYTES = 103;
const SOCKET = "owner.sock";

export interface Address {
  path: string;
  remove(): void;
}

/** The places to listen, best first. Each socket lies in a folder that only its user can enter. */
export function* addressesFor(host: Host): Generator<Address> {
  if (host.platform === "win32") {
    yield { path: `\\\\.\\pipe\\superbrain-${randomBytes(16).toString("hex")}`, remove() {} };
    return;
  }
  const path = join(threadsFolder(host), SOCKET);
  // An owner that was killed leaves its socket behind.
  rmSync(path, { force: true });
  yield { path, remove() {} };
  // Not TMPDIR, which is long on macOS, and may be one that only the first caller can see.
  const folder = createTempFolder({ TMPDIR: "/tmp" });
  yield { path: join(folder.path, SOCKET), remove: folder.remove };
}

/** The state folder may have too long a path for a socket, or lie on a file system that has none. */
export async function listenPrivately(server: Server, host: Host): Promise<Address> {
  let fault: unknown;
  for (const address of addressesFor(host)) {
    if (Buffer.byteLength(address.path) > MAX_SOCKET_BYTES) continue;
    try {
      await new Promise<void>((resolve, reject) => server.once("error", reject).listen(address.path, resolve));
      if (host.platform !== "win32") chmodSync(address.path, PRIVATE_FILE);
      return address;
    } catch (error) {
      server.close();
      address.remove();
      fault = error;
    }
  }
  throw fault;
}
