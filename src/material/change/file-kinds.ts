import { posix } from "node:path";
import type { ChangedFile } from "./change.js";

const LOCK_FILE =
  /[.-]lock(?:\.(?:json|ya?ml|hcl|toml))?$|\.lockfile$|^(?:npm-shrinkwrap\.json|go(?:\.work)?\.sum|Package\.resolved|pylock\.toml)$/;
const MINIFIED_NAME = /[.-]min\.(?:[cm]?js|css)$|\.(?:[cm]?[jt]s|css)\.map$/;
const MINIFIABLE_NAME = /\.(?:[cm]?js|css)$/;
const MINIFIED_AVERAGE_CHARS = 500;
/** A comment that opens with one of the conventional markers, not prose that mentions one. */
const GENERATED_MARKER =
  /^\W{1,8}(?:@generated\b|(?:this (?:file|code) (?:is|was) |code )?(?:auto-?|automatically )?generated\b.{0,200}\bdo not (?:edit|modify))/i;
const MARKER_LINES = 5;

const CREDENTIALS_NAME =
  /^(?:\.env(?:\..*)?|.*\.env|\.envrc|\.npmrc|\.netrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|credentials|id_(?:rsa|dsa|ecdsa|ed25519)|.*\.(?:pem|key|tfvars)|secrets?\.(?:json|ya?ml|toml))$/i;
const TEMPLATE_NAME = /\.(?:example|sample|template|dist)$/i;

function isMinified({ lines }: ChangedFile, name: string): boolean {
  if (MINIFIED_NAME.test(name)) return true;
  if (!MINIFIABLE_NAME.test(name)) return false;
  const chars = lines.reduce((sum, { text }) => sum + text.length, 0);
  return chars > lines.length * MINIFIED_AVERAGE_CHARS;
}

/** A marker that this very change adds to an existing file does not count, or any edit could hide behind one. */
function hasGeneratedMarker({ lines, status }: ChangedFile): boolean {
  const isWholly = status === "added" || status === "deleted";
  return lines
    .slice(0, MARKER_LINES)
    .some(
      ({ mark, number, text }) =>
        (isWholly || mark === "context") && number <= MARKER_LINES && GENERATED_MARKER.test(text),
    );
}

/** Why a program, not a person, seems to have written this file. Git's `linguist-generated` attribute decides if set. */
export function describeGenerated(file: ChangedFile, attribute: boolean | undefined): string | undefined {
  if (attribute !== undefined) return attribute ? "is marked linguist-generated" : undefined;
  const name = posix.basename(file.path);
  if (LOCK_FILE.test(name)) return "is a lock file";
  if (isMinified(file, name)) return "is minified";
  return hasGeneratedMarker(file) ? "says that it is generated" : undefined;
}

export function mayHoldCredentials(path: string): boolean {
  const name = posix.basename(path);
  return CREDENTIALS_NAME.test(name) && !TEMPLATE_NAME.test(name);
}
