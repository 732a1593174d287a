import { expect, test } from "vitest";
import { decode, isWellEncoded, loadEncoding } from "../../src/base/decode.js";

test.each([
  ["GBK", "d4b2d7c0", "圆桌"],
  ["sjis", "93fa967b", "日本"],
  ["latin1", "80e9", "€é"],
  ["utf-16le", "68006900", "hi"],
  ["gbk", "efbbbfe59c86", "圆"],
  ["gbk", "feff5706", "圆"],
])("%s decodes %s, unless a byte order mark says otherwise", async (name, hex, text) => {
  expect(decode(Buffer.from(hex, "hex"), await loadEncoding(name))).toBe(text);
});

test("a replacement character in the file is told from one that decoding made", () => {
  expect(isWellEncoded(Buffer.from("\ufffd"))).toBe(true);
  expect(isWellEncoded(Buffer.from("\ufeff\ufffd", "utf16le"))).toBe(true);
  expect(isWellEncoded(Buffer.from("d4b2d7c0", "hex"))).toBe(false);
});

test.each(["klingon", "iso-2022-kr", ""])("the encoding %j is refused", async (name) => {
  await expect(loadEncoding(name)).rejects.toMatchObject({ code: "bad_usage", hint: expect.stringContaining("gbk") });
});
