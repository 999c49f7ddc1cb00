// The npm build of @std has no types, so the functions that scripts use are declared here.

declare module "@std/cli/parse-args" {
  export function parseArgs(
    args: string[],
    options?: { boolean?: string[] },
  ): { _: (string | number)[]; [flag: string]: unknown };
}

declare module "@std/path/dirname" {
  export function dirname(path: string): string;
}

declare module "@std/path/from-file-url" {
  export function fromFileUrl(url: string | URL): string;
}

declare module "@std/regexp/escape" {
  export function escape(text: string): string;
}

declare module "@std/streams/text-line-stream" {
  export class TextLineStream extends TransformStream<string, string> {}
}
