#!/usr/bin/env bash
# Builds Passwalk, and fetches what that needs into a user cache folder.
set -euo pipefail
cd "$(dirname "$0")"

usage="usage: ./build.sh [COMMAND]
  (none)   build web/dist/ and target/release/passwalk
  page     build only web/dist/
  serve    build the page, serve it and print its address
  test     run every test
  lint     run rustfmt, clippy, Biome and tsc
  bench    time the engine and the page beside their peers
  growth   time every pass on programs of three sizes
  package  leave the site's archive, the npm package and the crate in dist/"

cache="${XDG_CACHE_HOME:-$HOME/.cache}/passwalk"
target=wasm32-unknown-unknown
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
oldest_node=26
built="${CARGO_TARGET_DIR:-target}"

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

need_rust() {
  have rustc && at_least "$oldest_rust" "$(rustc --version | cut -d ' ' -f 2)" ||
    fail "Rust $oldest_rust or later is needed: install rustup (https://rustup.rs), or run 'rustup update'."
  [ -d "$(rustc --print target-libdir --target $target)" ] || rustup target add $target
}

need_node() {
  have node && at_least $oldest_node "$(node --version | tr -d v)" ||
    fail "Node.js $oldest_node or later is needed: https://nodejs.org"
}

need_packages() {
  need_node
  [ web/node_modules/.package-lock.json -nt web/package-lock.json ] || npm --prefix web ci --no-audit --no-fund
}

need_browser() {
  [ -n "$(node -p 'require("./web/browsers.js").chromium ?? ""')" ] ||
    (cd web && npx playwright install chromium) || fail "the page's tests need Chromium on PATH, or in \$CHROMIUM"
}

build_wasm() {
  local version tool
  # The tool must have the version of the library.
  version=$(cargo pkgid wasm-bindgen | cut -d @ -f 2)
  tool="$cache/wasm-bindgen-$version"
  [ -x "$tool/bin/wasm-bindgen" ] || cargo install --locked --root "$tool" --bin wasm-bindgen "wasm-bindgen-cli@$version"
  cargo build --locked --release --lib --target $target
  "$tool/bin/wasm-bindgen" --target web --remove-name-section --out-dir web/pkg "$built/$target/release/passwalk.wasm"
}

build_page() {
  need_packages
  build_wasm
  npm --prefix web run --silent build
}

package() {
  local version site npm
  version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
  site=passwalk-site-$version npm=dist/npm
  rm -rf dist
  mkdir dist

  cp -R web/dist "dist/$site"
  cp LICENSE-* "dist/$site"
  tar -czf "dist/$site.tar.gz" -C dist "$site"

  cp -R web/package $npm
  cp LICENSE-* web/pkg/passwalk{.js,.d.ts,_bg.wasm} $npm
  (cd $npm && npm pkg set version="$version" && npm pack --silent --pack-destination .. >/dev/null)

  cargo package --quiet --locked --no-verify --allow-dirty
  cp "$built/package/passwalk-$version.crate" dist
  rm -r "dist/$site" $npm
  ls dist/*
}

case "${1:-build}" in
  build)
    need_rust
    build_page
    cargo build --locked --release
    ;;
  page)
    need_rust
    build_page
    ;;
  package)
    need_rust
    build_page
    package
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
    cargo fmt --check --manifest-path fuzz/Cargo.toml
    cargo clippy --locked --all-targets -- -D warnings
    cargo clippy --manifest-path fuzz/Cargo.toml --target-dir "$built" -- -D warnings
    cargo clippy --locked --lib --target $target -- -D warnings
    build_wasm
    npm --prefix web run --silent lint
    npm --prefix web run --silent typecheck
    ;;
  bench)
    need_rust
    build_page
    cargo build --locked --release
    for peer in llvm browser interpreter; do
      [[ $peer != *${2:-}* ]] || node web/bench/$peer.js
    done
    ;;
  growth)
    need_rust
    need_node
    build_wasm
    # The native bench leaves its programs in files, for the wasm one.
    cargo bench --locked --quiet --bench scaling -- "${@:2}"
    node web/bench/scaling.js "$built/tmp/scaling"
    ;;
  *)
    fail "$usage"
    ;;
esac
