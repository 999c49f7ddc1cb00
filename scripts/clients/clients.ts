/** How each client is pointed at the scripted model, and how a model calls its tools. */
import { ScriptedModel } from "./model.ts";
import { ANTHROPIC, GEMINI, type ModelApi, OPENAI_CHAT, OPENAI_RESPONSES } from "./model_apis.ts";
import { setUp, unattendedCommand } from "./recipes.ts";
import { append, shell } from "./shell.ts";

const KEY = "dummy";

export interface Client {
  /** Its heading in the manual. */
  name: string;
  api: ModelApi;
  /** Writes what settings it needs to use the model, and gives its variables. */
  pointAt(url: string): Record<string, string>;
  callTool(model: ScriptedModel, tool: string, input: object): Promise<string>;
  /** Uses the client's own shell tool. */
  runShell?(model: ScriptedModel, command: string): Promise<string>;
}

export const CLAUDE_CODE: Client = {
  name: "Claude Code",
  api: ANTHROPIC,
  pointAt: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  callTool: (model, tool, input) => model.call(`mcp__pairmux__${tool}`, input),
  runShell: (model, command) => model.call("Bash", { command }),
};

/** A script that is still running is a cell, which the model must wait on. */
async function codexScript(model: ScriptedModel, expression: string): Promise<string> {
  let shown = await model.call("exec", `text(${expression})`);
  for (let cell; (cell = /^Script running with cell ID (\w+)/.exec(shown));) {
    shown = await model.call("wait", { cell_id: cell[1], yield_time_ms: 60_000 });
  }
  return shown;
}

export const CODEX: Client = {
  name: "Codex",
  api: OPENAI_RESPONSES,
  pointAt: (url) => {
    append(
      "~/.codex/config.toml",
      'model_provider = "scripted"\n[model_providers.scripted]\nname = "scripted"\n' +
        `base_url = "${url}/v1"\nenv_key = "SCRIPTED_KEY"\nwire_api = "responses"\n`,
    );
    return { SCRIPTED_KEY: KEY };
  },
  callTool: (model, tool, input) =>
    codexScript(model, `await tools.mcp__pairmux__${tool}(${JSON.stringify(input)})`),
  runShell: (model, cmd) =>
    codexScript(
      model,
      `(await tools.exec_command(${JSON.stringify({ cmd, login: false })})).output`,
    ),
};

export const GEMINI_CLI: Client = {
  name: "Gemini CLI",
  api: GEMINI,
  pointAt: (url) => {
    const settings = { security: { auth: { selectedType: "gemini-api-key" } } };
    append("~/.gemini/settings.json", JSON.stringify(settings));
    // With no model named, it would first ask another which one to use.
    return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_MODEL: "gemini-2.5-pro" };
  },
  // Gemini adds this argument to every tool's schema, so its models send it.
  callTool: (model, tool, input) =>
    model.call(`mcp_pairmux_${tool}`, { ...input, wait_for_previous: true }),
};

export const OPENCODE: Client = {
  name: "opencode",
  api: OPENAI_CHAT,
  pointAt: (url) => ({
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: "scripted/model",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { model: {} },
        },
      },
    }),
  }),
  callTool: (model, tool, input) => model.call(`pairmux_${tool}`, input),
};

/** A conversation, from the model's side. Each call gives what the model is shown. */
export interface Agent {
  model: ScriptedModel;
  call(command: string, input?: object): Promise<string>;
  shell(command: string): Promise<string>;
}

export interface Conversation {
  /** The headings of the recipes to follow. */
  recipes: string[];
  /** Starts the client. By default, this is the unattended run under its own heading. */
  command?: string;
  env?: Record<string, string>;
}

/** Sets a client up, and runs it to its end with `script` as its model. Gives what it printed. */
export async function converse(
  client: Client,
  { recipes, command = unattendedCommand(client.name), env }: Conversation,
  script: (agent: Agent) => Promise<void>,
): Promise<string> {
  const model = new ScriptedModel(client.api);
  const variables = client.pointAt(model.url);
  for (const heading of recipes) await setUp(heading);
  const printed = shell(command, { ...variables, ...env, task: "Do the task." });
  const agent: Agent = {
    model,
    call: (command, input = {}) => client.callTool(model, `pairmux_${command}`, input),
    shell: (command) => client.runShell!(model, command),
  };
  await Promise.race([
    script(agent).then(() => model.finish()),
    printed.then((text) => Promise.reject(new Error(`${client.name} ended early: ${text}`))),
  ]);
  return printed;
}
