const KEY = "superbrain-theme";

/** A browser may refuse storage to a shared file, and then the choice lasts until the page closes. */
function withStorage<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** The page follows the system's colours until a theme is chosen. */
export function isDark(): boolean {
  const chosen = document.documentElement.style.colorScheme;
  return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

export function chooseTheme(theme: "light" | "dark"): void {
  document.documentElement.style.colorScheme = theme;
  withStorage((storage) => storage.setItem(KEY, theme));
}

export function restoreTheme(): void {
  const theme = withStorage((storage) => storage.getItem(KEY));
  if (theme === "light" || theme === "dark") chooseTheme(theme);
}
