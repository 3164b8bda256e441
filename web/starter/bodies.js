// Rewrites the function bodies of a WebAssembly module, and keeps all else as it is.

const HEADER_LENGTH = 8;
const CODE_SECTION = 10;

/** LEB128. The last byte stays under 64, so that it reads the same signed and unsigned. */
export function number(value) {
  return value < 64 ? [value] : [(value & 127) | 128, ...number(value >>> 7)];
}

class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  take(length) {
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  number() {
    const [byte] = this.take(1);
    return byte < 128 ? byte : (byte & 127) + 128 * this.number();
  }
}

const sized = (bytes) => Buffer.concat([Buffer.from(number(bytes.length)), bytes]);

/** `rewrite` gets a body's declarations of locals, its instructions and its index. It returns the new parts. */
export function rewriteBodies(module, rewrite) {
  const reader = new Reader(module);
  const parts = [reader.take(HEADER_LENGTH)];
  while (reader.at < module.length) {
    const [id, content] = [reader.take(1), reader.take(reader.number())];
    parts.push(id, sized(id[0] === CODE_SECTION ? rewriteCode(new Reader(content), rewrite) : content));
  }
  return Buffer.concat(parts);
}

function rewriteCode(section, rewrite) {
  const bodies = Array.from({ length: section.number() }, (_, index) => {
    const body = new Reader(section.take(section.number()));
    // Each group of locals is a count and a type.
    for (let numbers = 2 * body.number(); numbers > 0; numbers--) body.number();
    const parts = rewrite(body.bytes.subarray(0, body.at), body.bytes.subarray(body.at), index);
    return sized(Buffer.concat(parts.map((part) => Buffer.from(part))));
  });
  return Buffer.concat([Buffer.from(number(bodies.length)), ...bodies]);
}
