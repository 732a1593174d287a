import type { Host } from "../../contracts/host.js";
import { Owner } from "../../threads/owner/owner.js";
import { planLaunch } from "./launch.js";

/** Makes this process the owner of the state folder's threads, unless there is one already. */
export function startThreadOwner(host: Host): Promise<Owner | undefined> {
  return Owner.start(host, (request) => planLaunch(request, host.platform));
}
