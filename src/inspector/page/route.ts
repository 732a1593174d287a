// The address holds the run, the view and what was chosen in them, so that reloading and going back both work.
import { useEffect, useState } from "preact/hooks";

export interface PageRoute {
  id: string | undefined;
  tab: string | undefined;
  settings: URLSearchParams;
}

/** These stay when another run is opened. The others belong to one run. */
const LIST_SETTINGS = ["words", "status"];

function readRoute(): PageRoute {
  const [, id, tab, query] = /^#\/(?:([\w-]+)(?:\/(\w+))?)?(?:\?(.*))?$/.exec(location.hash) ?? [];
  return { id, tab, settings: new URLSearchParams(query) };
}

function formatRoute({ id, tab, settings }: PageRoute): string {
  return `#/${id ?? ""}${tab ? `/${tab}` : ""}${settings.size > 0 ? `?${settings}` : ""}`;
}

/** Without an id, the list. */
export function linkTo(id?: string, tab?: string): string {
  const current = readRoute();
  const kept = [...current.settings].filter(([name]) => id === current.id || LIST_SETTINGS.includes(name));
  return formatRoute({ id, tab, settings: new URLSearchParams(kept) });
}

export function useRoute(): PageRoute {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    if (hash !== location.hash) follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return readRoute();
}

/** Choosing something in run `runId` also names that run, so the page stops following the newest. */
export function useSetting(name: string, runId?: string): [string | undefined, (value: string | undefined) => void] {
  const choose = (value: string | undefined): void => {
    const route = readRoute();
    if (value) route.settings.set(name, value);
    else route.settings.delete(name);
    location.replace(formatRoute({ ...route, id: runId ?? route.id }));
  };
  return [useRoute().settings.get(name) ?? undefined, choose];
}
