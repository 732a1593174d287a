import "./without-eval.js";
import { render } from "preact";
import { runUpdateSchema } from "../messages.js";
import { Inspector, SharedRun } from "./app.js";
import { restoreTheme } from "./theme.js";

restoreTheme();
const shared = document.getElementById("shared-run")?.textContent;
render(
  shared ? <SharedRun journal={runUpdateSchema.parse(JSON.parse(shared))} /> : <Inspector />,
  document.body.appendChild(document.createElement("div")),
);
