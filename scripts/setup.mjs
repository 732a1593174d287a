import { ensureBundle, ensureDependencies } from "./workspace.mjs";

ensureDependencies();
ensureBundle();
