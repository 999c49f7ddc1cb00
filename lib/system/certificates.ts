/** The certificate authorities that this machine trusts. Deno by itself knows only Mozilla's. */
import { variable } from "./environment.ts";
import { attempt, listFolder } from "./files.ts";
import { runProgram } from "./subprocess.ts";

const BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt", // Debian, Arch
  "/etc/pki/tls/certs/ca-bundle.crt", // Fedora
  "/etc/ssl/ca-bundle.pem", // openSUSE
  "/etc/ssl/cert.pem", // macOS
];
/** Where an administrator, or mkcert, adds an authority on macOS. */
const KEYCHAIN = "/Library/Keychains/System.keychain";
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----/g;

/** Each as PEM. `SSL_CERT_FILE` and `SSL_CERT_DIR` add to the system's own. */
export async function systemCertificates(signal: AbortSignal): Promise<string[]> {
  const folders = variable("SSL_CERT_DIR")?.split(":").filter(Boolean) ?? [];
  const files = [
    ...BUNDLES,
    variable("SSL_CERT_FILE") ?? "",
    ...folders.flatMap((folder) =>
      attempt(() => listFolder(folder))?.map((name) => `${folder}/${name}`) ?? []
    ),
  ];
  const texts = files.map((file) => attempt(() => Deno.readTextFileSync(file)) ?? "");
  if (attempt(() => Deno.statSync(KEYCHAIN))) {
    const command = ["/usr/bin/security", "find-certificate", "-a", "-p", KEYCHAIN];
    texts.push(await runProgram(command, { signal }).then(({ stdout }) => stdout, () => ""));
  }
  return [...new Set(texts.join("\n").match(CERTIFICATE))].filter(isWhole);
}

/** Deno refuses every certificate if one is damaged. A whole one starts with its own length. */
function isWhole(pem: string): boolean {
  const bytes = attempt(() => atob(pem.replace(/-----[A-Z ]+-----|\s/g, ""))) ?? "";
  const length = bytes.length - 4;
  return bytes.startsWith(String.fromCharCode(0x30, 0x82, length >> 8, length & 0xff));
}
