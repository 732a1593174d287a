import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { convertPdf } from "../../../src/material/read/pdf.js";
import { KEY, project } from "../project.js";

/** A PDF with one line of text on each page. */
function pdf(pages, trailer = "") {
  const resources = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${3 + 2 * index} 0 R`).join(" ")}]>>`,
    ...pages.flatMap((text, index) => {
      const stream = text ? `BT /F 9 Tf 9 99 Td (${text}) Tj ET` : "9 9 99 99 re f";
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources${resources}/Contents ${4 + 2 * index} 0 R>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + end);
}

const HASH = "ab".repeat(32);
const LOCKED = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${HASH}>/U<${HASH}>>>`;

test("a PDF is sent as masked text with page markers, and pages with no text are named", async () => {
  const { attachments, notes } = await project({ "a.pdf": pdf(["Plan", "", KEY]) }).gather({ files: ["*.pdf"] });
  expect(attachments[0].text).toMatch(/^\[page 1\]\nPlan\n\n\[page 2\]\n+\[page 3\]\n\[masked:[a-z-]+\]\n$/);
  expect(notes.map(({ note }) => note)).toEqual([
    "was sent as the text of its 3 pages, with no images or layout",
    "has 1 page with no text that can be extracted: 2",
  ]);
});

test("a piped PDF is read too, and a range counts the lines of its text", async () => {
  const { attachments } = await project().gather({ files: ["-:4-5"], stdin: pdf(["One", "Two"]) });
  expect(attachments).toMatchObject([{ text: "[page 2]\nTwo\n", first_line: 4 }]);
});

test("a folder leaves its PDFs out", async () => {
  const { skipped } = await project({ "a.md": "a", "b.pdf": pdf(["One"]) }).gather({ files: ["."] });
  expect(skipped).toEqual([{ path: "b.pdf", reason: "is a PDF, which is read only when named" }]);
});

test.each([
  ["a scan", pdf(["", ""]), "run it through OCR"],
  ["an encrypted one", pdf(["One"], LOCKED), "needs a password"],
  ["a damaged one", pdf(["One"]).subarray(0, 40), "is a damaged PDF"],
  ["a long one", pdf(Array(501).fill("x")), "501 pages, and the limit is 500"],
])("%s is refused", async (_, data, problem) => {
  await expect(project({ "a.pdf": data }).paths("a.pdf")).rejects.toThrow(problem);
});

test("a PDF that is too large or too slow is refused", async () => {
  const { paths, at } = project({ "a.pdf": pdf(["One"]) });
  truncateSync(at("a.pdf"), 50_000_001);
  await expect(paths("a.pdf")).rejects.toThrow("more than 50,000,000 bytes");
  await expect(convertPdf(pdf(["One"]), 1)).rejects.toThrow("takes more than 0.001 s");
});
