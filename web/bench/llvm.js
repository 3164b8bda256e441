// Passwalk beside LLVM's `opt`, on real C. It prints one Markdown table, and runs from the repository's root
// after a build of `target/release/passwalk` and `web/pkg`.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { freshEngine, processorTime } from "./measure.js";
import { median, printRow } from "./tables.js";

const TARGET = resolve(process.env.CARGO_TARGET_DIR ?? "target");
const FOLDER = join(TARGET, "tmp/llvm-bench");
const PASSWALK = join(TARGET, "release/passwalk");
const OPT = [
  "opt-22",
  "-S",
  "-passes=function(mem2reg,sccp,instsimplify,simplifycfg,gvn,loop-mssa(licm),adce),cgscc(inline),function(sccp,gvn,simplifycfg,adce)",
];
// Every function is then `noinline`, so neither side inlines.
const CLANG = "-w -O0 -Xclang -disable-O0-optnone -S -emit-llvm -I/usr/include/csmith".split(" ");
const RUNS = 21;

const stb = (name) => `#define STB_${name.toUpperCase()}_IMPLEMENTATION\n#include <stb/stb_${name}.h>\n`;
const IMAGE = `#define STBI_NO_SIMD\n${stb("image")}`;
const OTHERS =
  "image_write image_resize rect_pack truetype sprintf ds dxt perlin c_lexer hexwave herringbone_wang_tile vorbis";

function checkTools() {
  const runs = (program) => !spawnSync(program, ["--version"], { cwd: FOLDER }).error;
  const packages = {
    "clang-22": runs("clang-22"),
    "llvm-22": runs("opt-22"),
    csmith: runs("csmith"),
    "libcsmith-dev": existsSync("/usr/include/csmith/csmith.h"),
    "libstb-dev": existsSync("/usr/include/stb/stb_image.h"),
  };
  const missing = Object.keys(packages).filter((name) => !packages[name]);
  if (missing.length > 0) {
    console.error(`The comparison with LLVM needs Debian's packages: apt install ${missing.join(" ")}`);
    process.exit(1);
  }
}

function compile(name, source) {
  writeFileSync(join(FOLDER, `${name}.c`), source);
  execFileSync("clang-22", [...CLANG, `${name}.c`], { cwd: FOLDER });
  return join(FOLDER, `${name}.ll`);
}

/** The processor time of a whole process, in ms. */
function timeCommand(command, errors = "/dev/null") {
  const script = 'TIMEFORMAT="%3U %3S"; { time "$@" >/dev/null 2>"$0"; } 2>&1';
  const env = { ...process.env, LC_ALL: "C" };
  const times = execFileSync("bash", ["-c", script, errors, ...command], { env, encoding: "utf8" });
  const [user, system] = times.split(" ").map(Number);
  return 1000 * (user + system);
}

/** The medians of several timers, which take turns so that they meet the same noise. */
function sideBySide(runs, timers) {
  const rounds = Array.from({ length: runs }, () => timers.map((timer) => timer()));
  return timers.map((_, index) => median(rounds.map((round) => round[index])));
}

/** A function that opens the text in a fresh instance, and one that gives the size of its memory. */
async function inWasm(text, pipeline) {
  const { engine, memory } = await freshEngine();
  return [
    () => engine.Session.open(text, "llvm", engine.parsePipeline(pipeline)),
    () => memory.buffer.byteLength / 1e6,
  ];
}

/** The peak of one session, and what each further one adds. They all reuse the memory that only reading needs. */
async function megabytes(text, pipeline) {
  const [open, size] = await inWasm(text, pipeline);
  const sizes = Array.from({ length: 5 }, () => [open(), size()]).map(([, size]) => size);
  return { peak: sizes[0], kept: (sizes[4] - sizes[1]) / 3 };
}

async function compare(title, file) {
  const text = readFileSync(file, "utf8");
  const input = `${title}, ${text.match(/^ {2}[^ \]]/gm).length.toLocaleString("en")} instructions`;
  const row = (work, ours, peer, theirs, unit) => {
    const [a, b] = [ours, theirs].map((figure) => `${Math.round(figure).toLocaleString("en")} ${unit}`);
    printRow([input, work, a, peer, b, (ours / theirs).toFixed(3)]);
  };

  const commands = [[PASSWALK, "opt", "-p", "llvm-like"], OPT];
  const [native, untraced] = sideBySide(
    RUNS,
    commands.map((command) => () => timeCommand([...command, file])),
  );
  row("Native, with the trace", native, "`opt`, no trace", untraced, "ms");

  const [open] = await inWasm(text, "llvm-like");
  const traceInWasm = () => processorTime(open);
  // By the clock, as the processor's time would count V8's compiler threads.
  const start = performance.now();
  traceInWasm();
  const first = performance.now() - start;
  const [warm] = sideBySide(RUNS, [traceInWasm]);
  // It takes seconds, so it runs once.
  const log = join(FOLDER, "changed.txt");
  const traced = timeCommand([...OPT, "-print-changed", file], log);
  row("Wasm, first run", first, "`opt -print-changed`", traced, "ms");
  row("Wasm", warm, "`opt -print-changed`", traced, "ms");

  const [whole, unpassed] = [await megabytes(text, "llvm-like"), await megabytes(text, "")];
  const printed = statSync(log).size / 1e6;
  row("Memory of the trace", whole.kept - unpassed.kept, "Text of `-print-changed`", printed, "MB");
  row("Peak of the whole engine", whole.peak, "Text of `-print-changed`", printed, "MB");
}

mkdirSync(FOLDER, { recursive: true });
checkTools();
const random = execFileSync("csmith", ["--seed", "2"], { cwd: FOLDER, encoding: "utf8" });
const libraries = OTHERS.split(" ").map((name) => stb(name));
console.log("\n### LLVM input\n");
printRow(["Input", "Work", "Passwalk", "Peer", "Its figure", "Ratio"]);
console.log("|---|---|--:|---|--:|--:|");
await compare("stb_image.h", compile("image", IMAGE));
await compare("13 stb libraries and csmith", compile("large", [IMAGE, ...libraries, random].join("")));
