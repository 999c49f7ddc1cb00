const [first, ...rest] = Deno.args;

if (first === "__record") await (await import("./lib/recorder/main.ts")).record(rest);
else Deno.exit(await (await import("./lib/cli/main.ts")).main(Deno.args));
