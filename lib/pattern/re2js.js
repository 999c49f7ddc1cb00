// @ts-self-types="./re2js.d.ts"
// Named in full, as the library must import without our import map.
export { RE2JS, RE2JSSyntaxException, RE2Set } from "npm:re2js@2.12.0";
