const ESC = 0x1b;
const REPLACEMENT = 0xfffd;
const MAX_SEQUENCE_BYTES = 256;
const MAX_PARAMETERS = 32;
const MAX_PARAMETER = 0xffff;
/** How much of a string is kept: 16 KiB of payload, and its number. */
const KEPT_STRING_BYTES = 16 * 1024 + 5;
/** How much of a string is skipped before it counts as unterminated. Images get this long. */
const MAX_STRING_BYTES = 4 * 1024 * 1024;

const GROUND = 0;
const CHARACTER = 1;
const ESCAPE = 2;
const CSI = 3;
const STRING = 4;
const STRING_ESCAPE = 5;

/** A control sequence. The parser reuses the object. */
export interface Csi {
  /** The private marker (`?`, `>`, `=`, `<`), intermediates and final byte, such as `?$p`. */
  name: string;
  /** 0 where omitted, and up to `count`. */
  parameters: Int32Array;
  count: number;
}

export interface ParserHandler {
  /** May take any whole characters and sequences at `start`. Returns the index after them. */
  run(chunk: Uint8Array, start: number): number;
  print(codePoint: number): void;
  control(byte: number): void;
  /** A two-byte escape sequence, by its second byte. */
  escape(final: string): void;
  csi(sequence: Csi): void;
  /** A terminated string, cut to 16 KiB. `kind` is the byte after ESC: `]` for OSC, `P` for DCS. */
  string(kind: string, body: Uint8Array): void;
  /** Whether an OSC that starts like this may hold newlines. */
  spansLines(start: Uint8Array): boolean;
}

/** Splits a byte stream into characters, controls and bounded sequences, across any chunking. */
export class Parser {
  readonly #handler: ParserHandler;
  readonly #csi: Csi = { name: "", parameters: new Int32Array(MAX_PARAMETERS), count: 0 };
  readonly #body = new Uint8Array(KEPT_STRING_BYTES);
  #state = GROUND;
  /** Bytes so far in the sequence or string. */
  #length = 0;
  #kind = "";
  /** The body holds what followed a newline: text after all, unless a terminator comes. */
  #inDoubt = false;
  #codePoint = 0;
  #missingBytes = 0;
  #lowestNext = 0;
  #highestNext = 0;

  constructor(handler: ParserHandler) {
    this.#handler = handler;
  }

  write(chunk: Uint8Array): void {
    let at = 0;
    while (at < chunk.length) {
      if (this.#state === GROUND) {
        at = this.#handler.run(chunk, at);
        if (at === chunk.length) return;
      }
      this.#step(chunk[at++]!);
    }
  }

  /** Takes the lines that an unterminated string is holding back to be text. */
  releaseText(): void {
    if (this.#state === STRING && this.#inDoubt) this.#abandonString();
  }

  #step(byte: number): void {
    switch (this.#state) {
      case GROUND:
        return this.#ground(byte);
      case CHARACTER:
        return this.#continueCharacter(byte);
      case STRING:
        return this.#continueString(byte);
      case STRING_ESCAPE:
        if (byte === 0x5c) return this.#endString();
        this.#abandonString();
        this.#step(ESC);
        return this.#step(byte);
      default:
        return this.#continueSequence(byte);
    }
  }

  #ground(byte: number): void {
    this.#state = GROUND;
    if (byte === ESC) {
      this.#state = ESCAPE;
      this.#length = 0;
    } else if (byte < 0x20) this.#handler.control(byte);
    else if (byte < 0x7f) this.#handler.print(byte);
    else if (byte >= 0xc2 && byte <= 0xf4) {
      this.#state = CHARACTER;
      this.#missingBytes = byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
      this.#codePoint = byte & (0x3f >> this.#missingBytes);
      // These bounds rule out overlong forms, surrogates and anything past U+10FFFF.
      this.#lowestNext = byte === 0xe0 ? 0xa0 : byte === 0xf0 ? 0x90 : 0x80;
      this.#highestNext = byte === 0xed ? 0x9f : byte === 0xf4 ? 0x8f : 0xbf;
    } else if (byte !== 0x7f) this.#handler.print(REPLACEMENT);
  }

  #continueCharacter(byte: number): void {
    if (byte < this.#lowestNext || byte > this.#highestNext) {
      this.#handler.print(REPLACEMENT);
      return this.#ground(byte);
    }
    this.#codePoint = (this.#codePoint << 6) | (byte & 0x3f);
    this.#lowestNext = 0x80;
    this.#highestNext = 0xbf;
    if (--this.#missingBytes > 0) return;
    this.#state = GROUND;
    if (this.#codePoint >= 0xa0) this.#handler.print(this.#codePoint);
  }

  #continueSequence(byte: number): void {
    const broken = interrupts(byte) || byte === 0x0a || byte >= 0x80;
    if (broken || this.#length >= MAX_SEQUENCE_BYTES) return this.#ground(byte);
    if (byte < 0x20) return this.#handler.control(byte);
    if (byte === 0x7f) return;
    this.#length++;
    if (this.#state === CSI) this.#continueCsi(byte);
    else if (byte >= 0x30) this.#endEscape(String.fromCharCode(byte));
  }

  #endEscape(final: string): void {
    this.#state = GROUND;
    // With intermediates it picks a character set or the like.
    if (this.#length > 1) return;
    if (final === "[") {
      this.#state = CSI;
      this.#csi.name = "";
      this.#csi.count = 1;
      this.#csi.parameters[0] = this.#csi.parameters[1] = 0;
    } else if ("]P_^Xk".includes(final)) {
      this.#state = STRING;
      this.#kind = final;
      this.#length = 0;
    } else {
      this.#handler.escape(final);
    }
  }

  #continueCsi(byte: number): void {
    const csi = this.#csi;
    if (byte >= 0x30 && byte <= 0x39) {
      const last = csi.count - 1;
      csi.parameters[last] = Math.min(csi.parameters[last]! * 10 + byte - 0x30, MAX_PARAMETER);
    } else if (byte === 0x3a || byte === 0x3b) {
      if (csi.count < MAX_PARAMETERS) csi.count++;
      csi.parameters[csi.count - 1] = 0;
    } else {
      csi.name += String.fromCharCode(byte);
      if (byte < 0x40) return;
      this.#state = GROUND;
      this.#handler.csi(csi);
    }
  }

  #continueString(byte: number): void {
    const isTitleOrOsc = this.#kind === "]" || this.#kind === "k";
    if (byte === ESC) {
      this.#state = STRING_ESCAPE;
      return;
    }
    if (byte === 0x07 && isTitleOrOsc) return this.#endString();
    let broken = interrupts(byte) ||
      this.#length >= (this.#inDoubt ? KEPT_STRING_BYTES : MAX_STRING_BYTES);
    if (byte === 0x0a && !broken && !this.#inDoubt) {
      if (isTitleOrOsc) {
        broken = this.#kind === "k" || this.#length >= KEPT_STRING_BYTES * 4 ||
          !this.#handler.spansLines(this.#body.subarray(0, this.#length));
      } else {
        this.#inDoubt = true;
        this.#length = 0;
      }
    }
    if (broken) {
      this.#abandonString();
      return this.#step(byte);
    }
    if (this.#length < KEPT_STRING_BYTES) this.#body[this.#length] = byte;
    this.#length++;
  }

  #endString(): void {
    const length = this.#inDoubt ? 0 : this.#length;
    this.#state = GROUND;
    this.#inDoubt = false;
    this.#handler.string(this.#kind, this.#body.subarray(0, length));
  }

  #abandonString(): void {
    this.#state = GROUND;
    if (!this.#inDoubt) return;
    this.#inDoubt = false;
    // The body holds no ESC, so parsing it can't write to it.
    this.write(this.#body.subarray(0, this.#length));
  }
}

/** ESC, CAN and SUB end any sequence. */
function interrupts(byte: number): boolean {
  return byte === ESC || byte === 0x18 || byte === 0x1a;
}
