import * as z from "zod";
import type { Workspace } from "../../material/workspace.js";
import { type Tool, typedTool } from "../../seats/loop/tool.js";
import { filePath } from "../../seats/loop/tools/read.js";
import { changeFile } from "./change-file.js";

// Records, because an object schema would reorder the keys and so change every cell.
const fieldsSchema = z.record(z.string(), z.unknown());
const cellsSchema = z.array(fieldsSchema);
type Fields = z.infer<typeof fieldsSchema>;

const input = z.object({
  notebook_path: filePath,
  cell_id: z.string().optional().describe("The cell's id. An insert goes after this cell."),
  cell_number: z.int().min(0).optional().describe("Or its place, counted from 0. An insert goes at this place."),
  new_source: z.string().optional(),
  cell_type: z.enum(["code", "markdown"]).optional(),
  edit_mode: z.enum(["replace", "insert", "delete"]).optional().describe("replace by default."),
});
type Edit = z.infer<typeof input>;

function findCellIndex(cells: Fields[], { cell_id, cell_number, edit_mode }: Edit): number {
  const inserting = edit_mode === "insert" ? 1 : 0;
  if (cell_id !== undefined) {
    const index = cells.findIndex((cell) => cell.id === cell_id);
    if (index === -1) throw new Error(`No cell has the id ${cell_id}.`);
    return index + inserting;
  }
  const place = cell_number ?? (inserting ? 0 : undefined);
  if (place === undefined) throw new Error("Give cell_id or cell_number.");
  if (place >= cells.length + inserting) throw new Error(`The notebook has only ${cells.length} cells.`);
  return place;
}

/** Old outputs go, because they came from other code. */
function withSource(cell: Fields, { new_source, cell_type }: Edit): Fields {
  if (new_source === undefined) throw new Error("Give new_source.");
  const type = cell_type ?? cell.cell_type;
  const isCode = type === "code";
  return {
    ...cell,
    cell_type: type,
    source: new_source.split(/(?<=\n)/),
    execution_count: isCode ? null : undefined,
    outputs: isCode ? [] : undefined,
    ...(isCode && { attachments: undefined }),
  };
}

function edited(text: string, edit: Edit): string {
  const notebook = fieldsSchema.parse(JSON.parse(text));
  const cells = cellsSchema.safeParse(notebook.cells).data;
  if (!cells) throw new Error(`${edit.notebook_path} is not a Jupyter notebook: it has no cells.`);
  const place = findCellIndex(cells, edit);
  // Cell ids are required from format 4.5 on, and forbidden before it.
  const id = Number(notebook.nbformat_minor) >= 5 ? crypto.randomUUID().slice(0, 8) : undefined;
  if (edit.edit_mode === "delete") cells.splice(place, 1);
  else if (edit.edit_mode === "insert")
    cells.splice(place, 0, withSource({ cell_type: "code", id, metadata: {} }, edit));
  else cells[place] = withSource(cells[place] ?? {}, edit);
  return `${JSON.stringify({ ...notebook, cells }, null, /^[ \t]+/m.exec(text)?.[0] ?? " ")}\n`;
}

export function notebookEditTool(workspace: Workspace): Tool {
  return typedTool({
    name: "NotebookEdit",
    description: "Replaces, inserts or deletes one cell of a Jupyter notebook.",
    readOnly: false,
    input,
    run: (edit, context) => changeFile(workspace, edit.notebook_path, context, (text) => edited(text, edit)),
  });
}
