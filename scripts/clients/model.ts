/** A model on loopback whose turns a case takes: it calls a tool, and gets what a model would see. */
import type { Json, ModelApi, ToolCall } from "./model_apis.ts";
import { record } from "./shell.ts";

interface Turn {
  request: Json;
  answer(call?: ToolCall): void;
}

export class ScriptedModel {
  readonly url: string;
  readonly #api: ModelApi;
  #next = Promise.withResolvers<Turn>();
  #calls = 0;
  #hasFinished = false;

  constructor(api: ModelApi) {
    this.#api = api;
    const options = { hostname: "127.0.0.1", port: 0, onListen: () => {} };
    const { addr } = Deno.serve(options, (request) => this.#serve(request));
    this.url = `http://127.0.0.1:${addr.port}`;
  }

  /** Everything that the model is being shown, once the client asks for its next turn. */
  async context(): Promise<string> {
    const context = JSON.stringify((await this.#next.promise).request);
    record("context", context);
    return context;
  }

  /** Gives the result as the client passes it on. */
  async call(name: string, input: Json): Promise<string> {
    const id = `call_${++this.#calls}`;
    await this.#answer({ id, name, input });
    const result = this.#api.result((await this.#next.promise).request, id) ?? "";
    const shown = typeof result === "string"
      ? result
      : result.map(({ text }: Json) => text).join("\n");
    record(`${name} ${JSON.stringify(input)}`, shown);
    return shown;
  }

  /** Ends the turn with no call. The client may ask for another, as when it has news. */
  pause(): Promise<void> {
    return this.#answer();
  }

  async finish(): Promise<void> {
    await this.#answer();
    this.#hasFinished = true;
  }

  async #answer(call?: ToolCall): Promise<void> {
    const turn = await this.#next.promise;
    this.#next = Promise.withResolvers();
    turn.answer(call);
  }

  async #serve(http: Request): Promise<Response> {
    const { pathname } = new URL(http.url);
    const body = await http.text();
    if (/count_?tokens/i.test(pathname)) {
      const tokens = Math.ceil(body.length / 3);
      return Response.json({ input_tokens: tokens, totalTokens: tokens });
    }
    if (!this.#api.path.test(pathname)) return Response.json({}, { status: 404 });
    // Clients also ask for titles and summaries, and offer no tools then.
    const isTurn = /"tools":\[\{/.test(body) && !this.#hasFinished;
    const call = !isTurn
      ? undefined
      : await new Promise<ToolCall | undefined>((answer) =>
        this.#next.resolve({ request: JSON.parse(body), answer })
      );
    const events = this.#api.events(call).map((event) =>
      `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
    );
    return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
  }
}
