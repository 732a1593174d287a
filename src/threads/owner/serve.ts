import type { Host } from "../../base/host.js";
import { planLaunch } from "./launch.js";
import { Owner } from "./owner.js";

/** Makes this process the owner of the state folder's threads, unless there is one already. */
export function startThreadOwner(host: Host): Promise<Owner | undefined> {
  return Owner.start(host, (request) => planLaunch(request, host.platform));
}
