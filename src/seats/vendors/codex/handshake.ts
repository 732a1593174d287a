import { VERSION } from "../../../base/version.js";
import type { RpcPeer } from "../../../process/rpc.js";

/** The app-server takes no other request before this. */
export async function initialize(peer: RpcPeer): Promise<void> {
  const clientInfo = { name: "superbrain", version: VERSION };
  await peer.request("initialize", { clientInfo, capabilities: { experimentalApi: true } });
  peer.notify("initialized");
}
