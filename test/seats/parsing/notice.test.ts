import { expect, test } from "vitest";
import { read } from "./read.js";

const outcomeOf = (output) => read("text", [Buffer.from(output)]);

test.each([
  ["You've hit your usage limit. Try again at 1:44 PM.", "rate_limited"],
  ["You’ve hit your limit · resets 3pm (Europe/Paris)", "rate_limited"],
  ["Claude AI usage limit reached|1798200000", "rate_limited"],
  ["5-hour limit reached ∙ resets 2am", "rate_limited"],
  ["Credit balance is too low", "rate_limited"],
  ["Error: quota exceeded for this project", "rate_limited"],
  ["You exceeded your current quota, please check your plan and billing details.", "rate_limited"],
  ["You have exhausted your daily quota on this model.", "rate_limited"],
  ["\x1b[31mRate limit exceeded. Please try again later.\x1b[0m", "rate_limited"],
  ["Opus weekly limit reached ∙ resets Mon 9am", "rate_limited"],
  ["Limit reached · resets 5pm", "rate_limited"],
  ["You have no credits remaining.", "rate_limited"],
  ["Error: RESOURCE_EXHAUSTED", "rate_limited"],
  ['{"error":{"message":"Rate limit reached","type":"rate_limit_error"}}', "rate_limited"],
  ["Loaded cached credentials.\nQuota exceeded for this project", "rate_limited"],
  ["请求过于频繁，请稍后再试", "rate_limited"],
  ["Your session has expired. Please log in again.", "not_logged_in"],
  ["You are not authenticated. Run `foo login`.", "not_logged_in"],
  ["Error: API key not valid. Please pass a valid API key.", "not_logged_in"],
  ["登录已过期，请重新登录", "not_logged_in"],
  ["\u200b\0", "empty_answer"],
  ["账户余额不足，请充值", "rate_limited"],
  ["Not logged in · Please run /login", "not_logged_in"],
  ["Invalid API key · Fix external API key", "not_logged_in"],
  ["Please log in to continue.", "not_logged_in"],
  ["Error: 401 Unauthorized", "not_logged_in"],
  ["You've used all your credits. Add more at https://example.com/billing.", "rate_limited"],
  ["Your credits are used up.", "rate_limited"],
  ["You have run out of credits for this month. Top up to continue.", "rate_limited"],
  ["Your workspace is out of credits. Ask your workspace owner to add more.", "rate_limited"],
  ["You've hit your weekly limit · resets Jul 31, 2am (UTC)", "rate_limited"],
  ["Your weekly usage limit has been reached. It resets on Monday at 09:00.", "rate_limited"],
  ["您的本周额度已用完，请下周再试", "rate_limited"],
  ["Your access token could not be refreshed. Please log out and sign in again.", "not_logged_in"],
  [
    "Your access token could not be refreshed because your refresh token was already used. Please log out and sign in again.",
    "not_logged_in",
  ],
  ["Failed to refresh OAuth token", "not_logged_in"],
  [
    "Your organization has disabled Claude subscription access for Claude Code · Use an Anthropic API key instead, or ask your admin to enable access",
    "not_logged_in",
  ],
  ["Your subscription has been switched off. Contact support.", "not_logged_in"],
  ["This organization has been disabled.", "not_logged_in"],
  ["请先登录", "not_logged_in"],
  ["Error: connect ETIMEDOUT 192.0.2.1:443", "network"],
  ["error: fetch failed", "network"],
  ["[API Error: 500 Internal server error]", "provider_error"],
])("%s is a failure, despite exit code 0", async (output, code) => {
  expect((await outcomeOf(output)).error.code).toBe(code);
});

test.each([
  "Connection refused",
  "Rate limit exceeded errors should be retried with backoff.",
  "When you see 'usage limit reached', wait and try again.",
  "Return 429 Too Many Requests with a Retry-After header.",
  "Not logged in users should be redirected to /login.",
  "Invalid API key: that is what the server should say, with nothing about which part was wrong.",
  "Rate limit exceeded.\nPOSITION: that is the message to show.",
  "429",
  "The token is expired.",
  "No limit.",
  "Yes, the weekly limit is reached.",
  "If credits are used up, show an upgrade link.",
  "Your token could not be refreshed because refresh() drops the cookie. Log in again to see it.",
  "Your access token could not be refreshed because two tabs race for it, so take a lock.",
  "Subscription cancelled: send that event once, and keep access until the paid period is over.",
  "A weekly limit is fairer than credits, since it resets by itself.",
  "Authentication failed, because src/auth.ts compares the hash with the plain password.",
  "Rate limit exceeded: retry after the delay in the Retry-After header, with jitter.",
  "The message is:\nToo many requests.",
  `Quota exceeded. ${"That error means the project has spent its budget. ".repeat(10)}`,
])("%s is an answer", async (output) => {
  expect(await outcomeOf(output)).toMatchObject({ type: "completed", text: output.trim() });
});

test("a reset time given in seconds is made readable", async () => {
  expect((await outcomeOf("Claude AI usage limit reached|1798200000")).error.message).toContain("2026-12-25T12:00");
});
