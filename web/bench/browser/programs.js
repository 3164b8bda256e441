// Real functions: those of stb, as clang gives them without optimising.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FOLDER = join(process.env.CARGO_TARGET_DIR ?? "target", "tmp", "browser");
const CLANG = process.env.CLANG ?? "clang-22";

const SPRINTF = "#define STB_SPRINTF_IMPLEMENTATION\n#include <stb/stb_sprintf.h>\n";
const TRUETYPE = "#define STB_TRUETYPE_IMPLEMENTATION\n#include <stb/stb_truetype.h>\n";
const IMAGE = "#define STB_IMAGE_IMPLEMENTATION\n#define STBI_NO_SIMD\n#include <stb/stb_image.h>\n";
const VORBIS = "#include <stb/stb_vorbis.h>\n";

/** No function of stb has 2,000 blocks until its callees are inlined. Only this one is kept. */
const INLINED = `#define STB_IMAGE_STATIC
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
${IMAGE}#pragma clang attribute pop
void *kept = stbi_is_16_bit_from_memory;
`;

function compile(file, code, name) {
  mkdirSync(FOLDER, { recursive: true });
  const [input, output] = ["c", "ll"].map((extension) => join(FOLDER, `${file}.${extension}`));
  writeFileSync(input, code);
  const flags = "-w -O0 -Xclang -disable-O0-optnone -S -emit-llvm".split(" ");
  execFileSync(CLANG, [...flags, input, "-o", output]);
  return { name, source: readFileSync(output, "utf8") };
}

// Each gives a module's text, and the name of the function to draw.
export const small = () => compile("truetype", TRUETYPE, "stbtt__GetGlyphShapeTT");
export const medium = () => compile("sprintf", SPRINTF, "stbsp_vsprintfcb");
export const large = () => compile("inlined", INLINED, "stbi_is_16_bit_from_memory");
export const mediumAmongMany = () => compile("many", IMAGE + SPRINTF + TRUETYPE + VORBIS, "stbsp_vsprintfcb");
