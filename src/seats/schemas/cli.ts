import * as z from "zod";
import { PARSERS, VENDORS } from "../vendors/registry.js";
import { seatCommon } from "./common.js";

export type OutputFormat = keyof typeof PARSERS;
export const OUTPUT_FORMATS = Object.keys(PARSERS).filter((name): name is OutputFormat => name in PARSERS);

const argument = z.string().regex(/^[^\0]*$/, "remove the NUL character");
const args = z.array(argument);
const env = z.record(z.string().regex(/^[^=\0]+$/, 'use a variable name without "="'), argument);
const files = z.record(
  z
    .string()
    .regex(
      /^(?![\\/]|[A-Za-z]:)(?!(.*[\\/])?\.\.([\\/]|$))[^\0]+$/,
      "use a relative path that stays in the seat's folder",
    ),
  z.string(),
);
const argGroups = z.record(z.string().regex(/^\w+$/, 'use letters, digits and "_"'), args);
const version = z.string().regex(/^\d+\.\d+\.\d+$/, 'use a version such as "1.2.3"');
const transport = z.enum(["stdin", "argv"]);
const pattern = z.string().refine((source) => {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}, "use a valid regular expression");

/** Another way to start the program. `args` and `optional_args` replace the seat's; `env` and `files` add to them. */
const route = {
  args: args.optional(),
  optional_args: z.array(args.min(1)).optional(),
  prompt_transport: transport.optional(),
  env: env.optional(),
  files: files.optional(),
};

const largePrompt = z
  .strictObject({ ...route, replace: z.record(z.string().min(1), z.string()).optional() })
  .optional();

const login = z.strictObject({
  args,
  logged_in: pattern.describe("Matches the output when there is a login."),
  logged_out: pattern.optional().describe("Matches when there surely is none. Without it, no match means logged out."),
});

export const cliSeatSchema = z.strictObject({
  kind: z.literal("cli").optional(),
  ...seatCommon,
  vendor: z
    .enum(Object.keys(VENDORS))
    .optional()
    .describe("Whose CLI this is, for agents and threads. By default the id, if that is one of these."),
  executable: argument.min(1).describe("A name on PATH, or a path (relative to the config file)."),
  tested_version: version.optional().describe("doctor warns when the installed program is newer."),
  args: args.describe("Arguments, passed without a shell. May hold {prompt}, {dir}, {model} and {options}."),
  arg_groups: argGroups
    .optional()
    .describe("Named lists of arguments, placed by {@NAME}. A thread seat leaves out once and once_*."),
  prompt_transport: transport.describe("With argv, the prompt replaces {prompt} or is appended."),
  stdin: z
    .string()
    .includes("{prompt}", "put {prompt} where the prompt goes")
    .optional()
    .describe("What a single call writes to stdin, if not the bare {prompt}."),
  output_format: z.enum(OUTPUT_FORMATS).describe("The parser for the program's stdout."),
  env: env.optional().describe("Variables added to the inherited environment. Values are never stored."),
  files: files.optional().describe("Files written into the seat's folder before each call."),
  model_args: args.optional().describe("Added at {options} when model is set."),
  effort_args: args.optional().describe("Added at {options} when effort is set."),
  image_args: args
    .refine((list) => list.some((arg) => arg.includes("{image}")), 'use {image}, as in ["--image", "{image}"]')
    .optional()
    .describe("Added at {options} for each image. {image} is its file's name in the seat's folder."),
  block_input: z
    .strictObject({
      args: args.optional().describe("Added at {options}."),
      stdin: z
        .string()
        .includes("{blocks_json}", "use {blocks_json}, which stands for the blocks")
        .describe("What to write in place of the prompt."),
      cache_env: env
        .optional()
        .describe("Variables that switch the program's own cache marks off. With them, the material gets a mark."),
    })
    .optional()
    .describe("How the program reads a prompt as Anthropic's content blocks, for images and the prompt cache."),
  images: z.boolean().optional().describe("false for a model that takes no images, although the program does."),
  effort_files: files.optional().describe("Added to files when effort is set."),
  optional_args: z
    .array(args.min(1))
    .optional()
    .describe("Options added at {options} that may be dropped if the program rejects them before any model call."),
  per_name: z
    .strictObject({
      list_args: args,
      args,
      entry: argument
        .optional()
        .describe("Filled for each name and joined with commas as {entries}; args are then added only once."),
    })
    .optional()
    .describe(
      "Runs list_args, which prints named objects or an mcpServers map as JSON, and adds args for each {name}.",
    ),
  model_catalog: z
    .strictObject({ list_args: args, set: z.record(z.string(), z.unknown()), args })
    .optional()
    .describe(
      "Runs list_args, changes the fields in set on each of its models, writes {dir}/models.json and adds args.",
    ),
  large_prompt: largePrompt.describe(
    "The route for a prompt that is too large for an argument; its files may hold {prompt}.",
  ),
  early_start: z
    .strictObject({ args: args.optional(), stdin: z.string().optional() })
    .optional()
    .describe("Set only if the program waits for stdin without limit: round 2's process then starts during round 1."),
  workspace: z
    .strictObject({
      ...route,
      confined: z.boolean().describe("Whether the program can read nothing outside the workspace."),
      large_prompt: largePrompt.describe("Used in place of the seat's."),
    })
    .optional()
    .describe("The read-only route for --workspace; may hold {workspace}. Without it the seat gets no tools."),
  variants: z
    .array(
      z.strictObject({
        when_version: pattern,
        ...route,
        arg_groups: argGroups.optional(),
        tested_version: version.optional(),
        login: login.optional(),
      }),
    )
    .optional()
    .describe("Routes for other programs of the same name, chosen by their --version output."),
  acp_args: args.optional().describe("Starts the program as an ACP agent, which makes it a backend for threads."),
  search_paths: z.array(z.string()).optional().describe("Folders off PATH where doctor looks for the program."),
  min_node: z
    .string()
    .regex(/^\d+\.\d+$/, 'use a version such as "22.19"')
    .optional()
    .describe("The oldest Node.js that the program runs on."),
  login: login.optional().describe("A login check for doctor that costs nothing."),
  key_env: z.array(z.string()).optional().describe("Variables whose key is used in place of the stored login."),
  install_hint: z.string().optional().describe("The command that installs the program."),
  login_hint: z.string().optional().describe("The command that logs in."),
  login_help: z.string().optional().describe("How to log in, where no one command does it."),
});
export type CliSeat = z.infer<typeof cliSeatSchema>;
export type Route = z.infer<z.ZodObject<typeof route>>;
export type Variant = NonNullable<CliSeat["variants"]>[number];
