/** As much of four model APIs as it takes to call a tool, and to see what came back. */

// deno-lint-ignore no-explicit-any
export type Json = any;

/** A call of one of the client's tools. */
export interface ToolCall {
  id: string;
  name: string;
  /** An object, or for Codex's `exec`, a script. */
  input: Json;
}

export interface ModelApi {
  /** The path of a request for the model's next turn. */
  path: RegExp;
  /** What the request shows the model of the last call's result. */
  result(request: Json, id: string): Json;
  /** The stream of a turn that makes this call, or else ends the conversation. */
  events(call: ToolCall | undefined): Json[];
}

const LAST_WORD = "finished";

export const ANTHROPIC: ModelApi = {
  path: /\/messages$/,
  result: ({ messages }, id) =>
    messages.flatMap(({ content }: Json) => content)
      .find((part: Json) => part.tool_use_id === id)?.content,
  events: (call) => [
    {
      type: "message_start",
      message: {
        id: `msg_${crypto.randomUUID()}`,
        type: "message",
        role: "assistant",
        model: "scripted",
        content: [],
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: call ? { type: "tool_use", ...call, input: {} } : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
        : { type: "text_delta", text: LAST_WORD },
    },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: call ? "tool_use" : "end_turn" },
      usage: { output_tokens: 1 },
    },
    { type: "message_stop" },
  ],
};

export const OPENAI_RESPONSES: ModelApi = {
  path: /\/responses$/,
  result: ({ input }, id) =>
    input.find((item: Json) => item.call_id === id && "output" in item)?.output,
  events: (call) => {
    const id = crypto.randomUUID();
    const item = !call
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: LAST_WORD }] }
      : typeof call.input === "string"
      ? { type: "custom_tool_call", name: call.name, input: call.input }
      : { type: "function_call", name: call.name, arguments: JSON.stringify(call.input) };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: { ...item, call_id: call?.id } },
      { type: "response.completed", response: { id, usage } },
    ];
  },
};

export const OPENAI_CHAT: ModelApi = {
  path: /\/chat\/completions$/,
  result: ({ messages }, id) =>
    messages.find((message: Json) => message.tool_call_id === id)?.content,
  events: (call) => {
    const made = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: call.id, type: "function", function: made }] }
      : { content: LAST_WORD };
    return [
      { choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }] },
    ];
  },
};

export const GEMINI: ModelApi = {
  path: /:streamGenerateContent$/,
  result: ({ contents }) => {
    const { output, error } = contents.flatMap(({ parts }: Json) => parts)
      .findLast((part: Json) => part.functionResponse)?.functionResponse.response ?? {};
    return output ?? error;
  },
  events: (call) => {
    const part = call
      ? { functionCall: { name: call.name, args: call.input } }
      : { text: LAST_WORD };
    return [{
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 1, totalTokenCount: 2 },
    }];
  },
};
