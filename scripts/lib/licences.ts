// Prints the licences of Deno and of each package that the program holds.
import { licencesOf, readKeptLicence } from "./package_licences.ts";

const sections = [
  `== Deno ${Deno.version.deno} ==\n\n${readKeptLicence("deno")}\n`,
  ...await licencesOf("main.ts"),
  Deno.readTextFileSync("lib/vendor/LICENSES"),
  // The MCP SDK's build has these inside it, where no manifest lists them.
  `${readKeptLicence("vendored")}\n`,
];
await new Blob([sections.join("\n")]).stream().pipeTo(Deno.stdout.writable);
