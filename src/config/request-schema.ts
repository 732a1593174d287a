import * as z from "zod";

const text = z.string().regex(/\S/, "write some text");
const glob = text.max(1000);

export const requestSchema = z.strictObject({
  schema_version: z.literal(1).optional().describe("The format's version; 1 when absent."),
  question: text.describe("What the table is asked. Seats know nothing that the request does not say."),
  context: z.string().optional().describe("Facts that the seats need, without your own view."),
  constraints: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("What any answer must respect."),
  files: z
    .array(text)
    .optional()
    .describe("Files, images, folders and globs to send. FILE:10-20 is those lines, and FILE:-200 the last 200."),
  staged: z.boolean().optional().describe("Send the changes that are staged in git."),
  paths: z
    .array(glob)
    .optional()
    .describe("Of a diff, folder or glob, send only the files that match one of these globs."),
  exclude: z.array(glob).optional().describe("Of a diff, folder or glob, leave out the files that match these globs."),
  encoding: text.max(40).optional().describe("The encoding of the files, such as gbk or shift_jis; UTF-8 by default."),
  choices: z.array(text).min(2).max(26).optional().describe("Options to pick one of; the picks are tallied."),
  short_answer: z.boolean().optional().describe("Ask for a short final answer, such as a number, and tally it."),
  language: text.max(60).optional().describe("The language to answer in; by default, the question's."),
  output_schema: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("A JSON Schema that each answer should satisfy."),
});
export type Request = z.infer<typeof requestSchema>;
