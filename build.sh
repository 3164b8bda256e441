#!/usr/bin/env bash
# Builds Passwalk, and fetches what that needs into a user cache folder.
set -euo pipefail
cd "$(dirname "$0")"

usage="usage: ./build.sh [COMMAND]
  (none)  build web/dist/ and target/release/passwalk
  serve   build the page, serve it and print its address
  test    run every test
  lint    run rustfmt, clippy, Biome and tsc
  bench   time the engine, natively and in wasm"

cache="${XDG_CACHE_HOME:-$HOME/.cache}/passwalk"
target=wasm32-unknown-unknown
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
export PATH="$PATH:$cache/tools/bin"

fail() {
  echo "build.sh: $*" >&2
  exit 1
}

have() {
  command -v "$1" >/dev/null
}

at_least() {
  printf '%s\n' "$1" "$2" | sort -C -V
}

rust_is_ready() {
  have rustc && at_least "$oldest_rust" "$(rustc --version | cut -d ' ' -f 2)" &&
    [ -d "$(rustc --print target-libdir --target $target)" ]
}

need_rust() {
  rust_is_ready && return
  if [ ! -x "$cache/rust/bin/rustc" ]; then
    have rustup && rustup target add $target && rust_is_ready && return
    have micromamba || fail "Rust $oldest_rust or later with the $target target is needed.
Install rustup (https://rustup.rs) or run 'rustup update', then try again."
    echo "build.sh: fetching a Rust toolchain with micromamba" >&2
    micromamba create -y -q -p "$cache/rust" -c conda-forge \
      rust=1.96.0 "rust-std-$target=1.96.0" wasm-pack binaryen
  fi
  export PATH="$cache/rust/bin:$PATH"
}

need_node() {
  have node && at_least 20.19 "$(node --version | tr -d v)" ||
    fail "Node.js 20.19 or later is needed: https://nodejs.org"
}

need_packages() {
  need_node
  [ web/node_modules/.package-lock.json -nt web/package-lock.json ] || npm --prefix web ci --no-audit --no-fund
}

need_browser() {
  [ -n "${CHROMIUM:-}" ] || have chromium || have chromium-browser || have google-chrome ||
    (cd web && npx playwright install chromium) || fail "the page's tests need Chromium on PATH, or in \$CHROMIUM"
}

build_wasm() {
  have wasm-pack || cargo install --locked --root "$cache/tools" wasm-pack
  wasm-pack --quiet build --target web --no-pack --out-dir web/pkg -- --locked
}

build_page() {
  need_packages
  build_wasm
  npm --prefix web run --silent build
}

case "${1:-build}" in
  build)
    need_rust
    build_page
    cargo build --locked --release
    ;;
  serve)
    need_rust
    build_page
    exec npm --prefix web run --silent serve
    ;;
  test)
    need_rust
    cargo test --locked
    [ -z "${PASSWALK_BRIL_CORPUS:-}" ] || cargo test --locked --test corpus -- --ignored
    [ -z "${PASSWALK_LLVM:-}" ] || cargo test --locked --test llvm -- --ignored
    build_page
    need_browser
    npm --prefix web test
    ;;
  lint)
    need_rust
    need_packages
    cargo fmt --check
    cargo clippy --locked --all-targets -- -D warnings
    cargo clippy --locked --lib --target $target -- -D warnings
    build_wasm
    npm --prefix web run --silent lint
    npm --prefix web run --silent typecheck
    ;;
  bench)
    need_rust
    need_node
    build_wasm
    # The native bench leaves its programs in files, for the wasm one.
    cargo bench --locked --quiet --bench scaling -- "${@:2}"
    node web/bench/scaling.js "${CARGO_TARGET_DIR:-target}/tmp/scaling"
    ;;
  *)
    fail "$usage"
    ;;
esac
