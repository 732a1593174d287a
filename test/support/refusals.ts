import { expect } from "vitest";

const MODEL = ["provider_error", /Name a current one/];
const POLICY = ["provider_error", /content policy/];
const REGION = ["provider_error", /region or network/];
const ACCOUNT = ["not_logged_in", /logging in again will not help/];
const QUOTA = ["rate_limited", /add credit/];

/** What vendors say when they refuse a request, after their public reports: status, message, our code and hint. */
export const REFUSALS = {
  "OpenAI's retired model": [404, "The model `gpt-4-32k` has been deprecated, learn more here", ...MODEL],
  "OpenAI's unknown model": [404, "The model `gpt-9` does not exist or you do not have access to it.", ...MODEL],
  "Anthropic's retired model": [404, "model: claude-3-opus-20240229", ...MODEL],
  "DeepSeek's old name": [400, "Model Not Exist", ...MODEL],
  "Google's retired model": [404, "models/gemini-1.5-pro is not found for API version v1beta", ...MODEL],
  "a model outside the plan": [
    400,
    "The 'o3' model is not supported when using Codex with a ChatGPT account.",
    ...MODEL,
  ],
  "OpenAI's policy": [
    400,
    "Invalid prompt: your prompt was flagged as potentially violating our usage policy.",
    ...POLICY,
  ],
  "Anthropic's policy": [400, "Output blocked by content filtering policy", ...POLICY],
  "OpenRouter's moderation": [
    403,
    'o3 requires moderation on OpenAI. Your input was flagged for "harassment"',
    ...POLICY,
  ],
  "Moonshot's policy": [400, "The request was rejected because it was considered high risk", ...POLICY],
  "OpenAI's region": [403, "Country, region, or territory not supported", ...REGION],
  "Anthropic's region": [403, "Request not allowed", ...REGION],
  "Google's region": [400, "User location is not supported for the API use.", ...REGION],
  "a subscription switched off": [
    403,
    "OAuth authentication is currently not allowed for this organization.",
    ...ACCOUNT,
  ],
  "a disabled organisation": [400, "This organization has been disabled.", ...ACCOUNT],
  "OpenRouter's spent key": [403, "Key limit exceeded (total limit).", ...QUOTA],
  "Kimi's spent plan": [403, "You've reached your usage limit for this billing cycle.", ...QUOTA],
  "an account without funds": [429, "Your account is suspended due to insufficient balance", ...QUOTA],
  "an unexplained 403": [403, "Blocked by rule 12", expect.any(String), /^Access was refused/],
  "an unknown error": [400, "The frobnicator is misaligned", "provider_error", /all that is known/],
};
