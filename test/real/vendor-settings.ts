// What a user of each CLI would have set up, with the model service as the provider. Each CLI gets a path
// prefix of its own, so that a request tells which of them sent it.

export type VendorCli =
  "claude" | "codex" | "kimi" | "python-kimi" | "gemini" | "qwen" | "opencode" | "copilot" | "pi" | "droid";

export function vendorVariables(url: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: `${url}/claude`,
    ANTHROPIC_API_KEY: "sk-ant-dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    MOCK_KEY: "dummy",
    GEMINI_API_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: `${url}/gemini`,
    OPENAI_API_KEY: "dummy",
    OPENAI_BASE_URL: `${url}/qwen/v1`,
    OPENAI_MODEL: "qwen-users-model",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    COPILOT_PROVIDER_BASE_URL: `${url}/copilot/v1`,
    COPILOT_MODEL: "copilot-users-model",
    COPILOT_OFFLINE: "true",
  };
}

const codex = (url: string) => `model_provider = "mock"
openai_base_url = "${url}/codex/builtin/v1"
chatgpt_base_url = "${url}/codex/backend-api/"
check_for_update_on_startup = false

[features]
plugins = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "${url}/codex/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`;

const kimi = (baseUrl: string) => `default_model = "mock"
telemetry = false

[providers.mock]
type = "kimi"
base_url = "${baseUrl}"
api_key = "dummy"

[models.mock]
provider = "mock"
model = "kimi-users-model"
max_context_size = 1000000
`;

const opencode = (url: string) => ({
  model: "mock/opencode-users-model",
  enabled_providers: ["mock"],
  provider: {
    mock: {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/opencode/v1`, apiKey: "dummy" },
      models: { "opencode-users-model": {} },
    },
  },
});

const pi = (url: string) => ({
  providers: {
    mock: {
      baseUrl: `${url}/pi/v1`,
      api: "openai-completions",
      apiKey: "dummy",
      models: [{ id: "pi-users-model", reasoning: true }],
    },
  },
});

const droid = (url: string) => ({
  sessionDefaultSettings: { model: "custom:mock" },
  customModels: [
    {
      id: "custom:mock",
      model: "droid-users-model",
      baseUrl: `${url}/droid/v1`,
      apiKey: "dummy",
      provider: "generic-chat-completion-api",
    },
  ],
});

/** By path within the home folder. */
export function vendorFiles(url: string): Record<string, string> {
  return {
    ".codex/config.toml": codex(url),
    ".kimi-code/config.toml": kimi(`${url}/kimi/v1`),
    ".kimi/config.toml": kimi(`${url}/python-kimi/v1`),
    ".gemini/settings.json": JSON.stringify({
      model: { name: "gemini-2.5-pro" },
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
    }),
    ".qwen/settings.json": JSON.stringify({ privacy: { usageStatisticsEnabled: false } }),
    ".config/opencode/opencode.json": JSON.stringify(opencode(url)),
    ".pi/agent/models.json": JSON.stringify(pi(url)),
    ".pi/agent/settings.json": JSON.stringify({ defaultProvider: "mock", defaultModel: "pi-users-model" }),
    ".factory/settings.json": JSON.stringify(droid(url)),
  };
}
