#!/usr/bin/env bash
# Seeds the corpus from the repository's own files, and fuzzes. The arguments go to libFuzzer.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

corpus=fuzz/corpus/read
mkdir -p $corpus
seeds=0

# The letter chooses a reader in read.rs.
seed() {
  { printf %s "$1" && cat; } >"$corpus/seed-$((seeds += 1))"
}

# A link, as a workspace file.
unpack() {
  node -p '`{"passwalk":1,"workspace":${zlib.inflateSync(Buffer.from(fs.readFileSync(0, "utf8").slice(3), "base64url"))}}`'
}

for kind in i:pw b:bril j:json l:ll t:tac; do
  for file in {tests/*,tests/llvm/*,web/examples}/*."${kind#*:}"; do seed "${kind%:*}" <"$file"; done
done
for file in tests/errors/*.{bril,json,ll,tac}; do seed '?' <"$file"; done
for file in tests/units/*.pw; do seed s <"$file"; done
for file in web/lessons/*.md; do seed m <"$file"; done
for file in tests/links/*; do
  seed '#' < <(head -n 1 "$file" | tr -d '\n')
  seed w < <(head -n 1 "$file" | unpack)
done
for file in tests/traces/*.{pw,bril,tac}; do
  pipeline=$(sed -n 's/^# PIPELINE: *//p' "$file")
  seed p <<<"$pipeline"
  seed "o$pipeline"$'\n' < <(grep -v '^# [^A]' "$file")
done
seed j < <(cargo run --quiet -- opt web/examples/squares.bril --emit bril-json)
seed a <<<"-7 1.5e3 \\u{3bb} true"
seed a <<<'@buffers i16[1, 2] "a b\n" 0xff <"typed"'
seed a <<<'@buffers zeros(8) =p _'

# Sanitizers need nightly Rust, and would find little in safe code.
exec cargo fuzz run --sanitizer none --codegen-units 16 read -- -max_len=4096 -timeout=10 -rss_limit_mb=3072 "$@"
