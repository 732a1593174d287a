/** One file's part of a git patch. */
export interface FilePatch {
  /** From the repository's top. A renamed file has two; the last is its name now. */
  paths: string[];
  /** The ids of its contents before and after. */
  blobs: string[];
  binary: boolean;
  text: string;
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };
const INDEX_LINE = /\nindex ([0-9a-f]+)\.\.([0-9a-f]+)[^\n]*/;

/** Git quotes a name, in C's manner, when it holds a quote, a backslash or a control character. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\(?:([0-7]{3})|(.))/g, (_, octal: string | undefined, letter: string) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
    );
}

function pathsOf(text: string): string[] {
  const renamed = [...text.matchAll(/\nrename (?:from|to) ([^\n]+)/g)].map(([, name = ""]) => unquoted(name));
  if (renamed.length) return renamed;
  // The header names the file twice, and a name may hold spaces: the second half is the only safe cut.
  const names = text.slice("diff --git ".length, text.indexOf("\n"));
  return [unquoted(names.slice((names.length + 1) / 2)).slice("b/".length)];
}

/** Every line of content starts with a sign or a space, so none can pass for a header. */
export function splitPatch(patch: string): FilePatch[] {
  return patch
    .split(/(?<=\n)(?=diff --git )/)
    .filter((text) => text.startsWith("diff --git "))
    .map((text) => ({
      paths: pathsOf(text),
      blobs: INDEX_LINE.exec(text)?.slice(1) ?? [],
      binary: text.includes("\nBinary files "),
      text: text.replace(INDEX_LINE, ""),
    }));
}

/** What git would show for an untracked file once it was added. */
export function newFilePatch(path: string, text: string): string {
  const name = (side: string): string => (/["\\\p{Cc}]/u.test(path) ? JSON.stringify(side + path) : side + path);
  const header = `diff --git ${name("a/")} ${name("b/")}\nnew file mode 100644\n`;
  if (!text) return header;
  const lines = text.replace(/\n$/, "").split("\n");
  const ending = text.endsWith("\n") ? "" : "\\ No newline at end of file\n";
  const body = lines.map((line) => `+${line}\n`).join("");
  return `${header}--- /dev/null\n+++ ${name("b/")}\n@@ -0,0 +1,${lines.length} @@\n${body}${ending}`;
}
