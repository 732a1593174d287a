import * as z from "zod";

// zod would try to compile its parsers, which the content policy forbids. This must run before any schema is built.
z.config({ jitless: true });
