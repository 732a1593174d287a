import { useEffect, useState } from "preact/hooks";

export interface PageRoute {
  id: string | undefined;
  tab: string | undefined;
}

export function linkTo(id: string, tab?: string): string {
  return tab ? `#/${id}/${tab}` : `#/${id}`;
}

function currentRoute(): PageRoute {
  const [, id, tab] = /^#\/([\w-]+)(?:\/(\w+))?$/.exec(location.hash) ?? [];
  return { id, tab };
}

/** The run and tab named in the address, so that reloading and going back both work. */
export function useRoute(): PageRoute {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
