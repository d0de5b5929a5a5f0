#!/usr/bin/env bash
# Runs once, as Gradescope builds the image: installs Rust, and builds all that grading needs.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
export HOME=${HOME:-/root}
export PATH=$PATH:$HOME/.cargo/bin

if ! command -v cc >/dev/null || ! command -v curl >/dev/null; then
    apt-get update
    apt-get install --yes --no-install-recommends build-essential ca-certificates curl
fi
if ! command -v cargo >/dev/null; then
    curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs |
        sh -s -- -y --profile minimal --default-toolchain RUST_VERSION
fi

cd "$source/grader"
cargo build --target-dir target --example autograder
cp target/debug/examples/autograder "$source/autograder"
rm -rf target

# run_autograder starts with an environment of its own.
export XDG_CACHE_HOME=$source/cache
export CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
declare -p PATH CARGO_HOME RUSTUP_HOME XDG_CACHE_HOME >"$source/environment"
"$source/autograder" warm-up "$source/.."
