// @ts-self-types="./re2js.d.ts"
// deno-lint-ignore no-import-prefix -- the library must import without our import map
export { RE2JS, RE2JSSyntaxException, RE2Set } from "npm:re2js@2.12.0";
