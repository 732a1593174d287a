// Names, tags and favourites, which are kept in our own state.
import * as z from "zod";
import type { ThreadView } from "../../seats/session/thread.js";
import type { ThreadAccess } from "../../threads/client/access.js";
import { type Labels, labelThread, reportTags } from "../../threads/client/labels.js";
import { LOCAL_READ, LOCAL_WRITE, type McpTool } from "../tool.js";
import { flag, namedQuery } from "./arguments.js";
import { type Json, jsonTool } from "./json-tool.js";
import { findThread } from "./lookup.js";
import { identifyThread } from "./views.js";

const tags = z.array(z.string()).optional().describe("Replaces all its tags. Leave it out to read them.");

function tagOptions(access: ThreadAccess): Json[] {
  return [...access.tagCounts()].map(([label, usageCount]) => ({
    slug: label.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-"),
    label,
    usageCount,
  }));
}

async function withLabels(access: ThreadAccess, threadId: string, labels: Labels): Promise<ThreadView> {
  const thread = access.byId(threadId);
  if (Object.values(labels).every((value) => value === undefined)) return thread;
  return (await labelThread(thread.id, labels, access.host)).thread;
}

export function labellingTools(access: ThreadAccess): McpTool[] {
  return [
    jsonTool({
      name: "super_agents_rename",
      title: "Rename a thread",
      description: "Gives a thread a new name. Its threadId stays the same.",
      input: { ...namedQuery, newName: z.string() },
      annotations: LOCAL_WRITE,
      async run(given) {
        const { id, name: previousName } = findThread(access, { prefer: "latest_any", ...given });
        return {
          renamed: true,
          ...identifyThread(await withLabels(access, id, { name: given.newName })),
          previousName,
        };
      },
    }),
    jsonTool({
      name: "super_agents_thread_favorite",
      title: "Read or set a favourite",
      description: "Says whether a thread is a favourite, after setting that if favorite is given.",
      input: { threadId: z.string(), favorite: flag },
      annotations: LOCAL_WRITE,
      async run({ threadId, favorite }) {
        const { favorited_at: favoritedAt = null } = await withLabels(access, threadId, { favorite });
        return { threadId, isFavorite: favoritedAt !== null, favoritedAt };
      },
    }),
    jsonTool({
      name: "super_agents_tags",
      title: "List the tags",
      description: "Lists the tags in use on threads and reports, and how often each is used.",
      input: {},
      annotations: LOCAL_READ,
      run: () => ({ tags: tagOptions(access) }),
    }),
    jsonTool({
      name: "super_agents_thread_tags",
      title: "Read or set a thread's tags",
      description: "Gives a thread's tags, after replacing them if tags is given.",
      input: { threadId: z.string(), tags },
      annotations: LOCAL_WRITE,
      async run({ threadId, tags }) {
        return { threadId, tags: (await withLabels(access, threadId, { tags })).tags, tagOptions: tagOptions(access) };
      },
    }),
    jsonTool({
      name: "super_agents_report_tags",
      title: "Read or set a report's tags",
      description:
        "Gives the tags of a report in a project, after replacing them if tags is given. No file is touched.",
      input: { projectPath: z.string(), path: z.string().describe("Names the report within the project."), tags },
      annotations: LOCAL_WRITE,
      async run({ projectPath, path, tags }) {
        const report = await reportTags({ project: access.policy.folder(projectPath), path, tags }, access.host);
        return { projectPath: report.project, path, tags: report.tags, tagOptions: tagOptions(access) };
      },
    }),
  ];
}
