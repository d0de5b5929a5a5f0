#!/usr/bin/env bash
# Builds the instructor's and the student's `labs` for this system, and packs each into an archive
# in the folder given (default: dist). PROFILE=dev makes a quick, unoptimised trial.
set -euo pipefail
mkdir -p "${1:-dist}"
dist=$(cd "${1:-dist}" && pwd)
cd "$(dirname "$0")/.."

profile=${PROFILE:-release}
system=$(rustc --print host-tuple)
built=${CARGO_TARGET_DIR:-target}/${profile/#dev/debug}
case $system in
*windows*)
    program=labs.exe
    # So that it runs without the Visual C++ libraries.
    export RUSTFLAGS="${RUSTFLAGS:-} -C target-feature=+crt-static"
    ;;
*) program=labs ;;
esac

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# pack EDITION [CARGO FLAG...]
pack() {
    local edition=$1 name folder
    shift
    cargo build --locked --profile "$profile" --package labs-cli "$@"
    name=labs-$edition-$("$built/$program" --version | cut -d ' ' -f 2)-$system
    folder=$stage/$name
    mkdir -p "$folder/completions"
    cp "$built/$program" LICENSE-* "$folder"
    # The other pages show solutions at work.
    if [ "$edition" = student ]; then
        cp docs/students.md "$folder/README.md"
    else
        cp -R README.md CHANGELOG.md CONTRIBUTING.md docs "$folder"
    fi
    "$folder/$program" manual >"$folder/labs.1"
    for shell in bash elvish fish powershell zsh; do
        "$folder/$program" completions "$shell" >"$folder/completions/labs.$shell"
    done

    if [ "$program" = labs.exe ]; then
        (cd "$stage" && rm -f "$dist/$name.zip" && 7z a -bso0 "$dist/$name.zip" "$name")
    else
        tar -czf "$dist/$name.tar.gz" -C "$stage" "$name"
    fi
    echo "Packed $name"
}

pack student --no-default-features
pack instructor
