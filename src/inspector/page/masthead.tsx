import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { chooseTheme, isDark } from "./theme.js";

function ThemeSwitch(): VNode {
  const [dark, setDark] = useState(isDark);
  const toggle = (): void => {
    chooseTheme(dark ? "light" : "dark");
    setDark(!dark);
  };
  return (
    <button type="button" class="quiet" aria-label="Dark colours" aria-pressed={dark} onClick={toggle}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.3" fill="none" stroke="currentColor" stroke-width="1.4" />
        <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}

export function Masthead(): VNode {
  return (
    <header class="masthead">
      <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="12" r="5" fill="none" stroke="currentColor" stroke-width="1.8" />
        <circle class="seat-0" cx="4.5" cy="4.5" r="3" />
        <circle class="seat-1" cx="19.5" cy="4.5" r="3" />
        <circle class="seat-2" cx="4.5" cy="19.5" r="3" />
        <circle class="seat-3" cx="19.5" cy="19.5" r="3" />
      </svg>
      <strong>SuperBrain</strong>
      <ThemeSwitch />
    </header>
  );
}
