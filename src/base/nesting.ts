export const MAX_DEPTH = 64;

/** A value nested thousands deep would overflow the stack of whatever copies or stores it. */
export function isTooDeep(value: unknown, room: number = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((item) => isTooDeep(item, room - 1));
}
