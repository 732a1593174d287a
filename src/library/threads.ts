import type { Threads } from "./thread-types.js";

/** Loaded on first use, since most programs have no threads. */
async function load(): Promise<Threads> {
  return (await import("./thread-client.js")).client;
}

export const threads: Threads = {
  start: async (...args) => (await load()).start(...args),
  send: async (...args) => (await load()).send(...args),
  queue: async (...args) => (await load()).queue(...args),
  steer: async (...args) => (await load()).steer(...args),
  wait: async (...args) => (await load()).wait(...args),
  status: async (...args) => (await load()).status(...args),
  read: async (...args) => (await load()).read(...args),
  list: async (...args) => (await load()).list(...args),
  answer: async (...args) => (await load()).answer(...args),
  cancel: async (...args) => (await load()).cancel(...args),
  unqueue: async (...args) => (await load()).unqueue(...args),
  rename: async (...args) => (await load()).rename(...args),
  remove: async (...args) => (await load()).remove(...args),
  shutdown: async (...args) => (await load()).shutdown(...args),
};
