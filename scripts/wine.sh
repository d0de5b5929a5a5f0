#!/usr/bin/env bash
# Tests the Windows build on Linux, under Wine.
#
#   scripts/wine.sh test [ARGUMENT...]   `cargo test` for Windows; with no arguments, the path of a
#                                        student with the students' build, and a graded class
#   scripts/wine.sh cargo ARGUMENT...    any other Cargo command for Windows, such as `clippy`
#   scripts/wine.sh run PROGRAM [ARG...] one Windows program, with a Windows Cargo on its PATH
#
# It needs micromamba, and the Debian packages wine, wine64 and gcc-mingw-w64-x86-64-win32.
# Everything that it makes is in WINE_FOLDER (default: target/wine), whose path must hold no space.
# A Windows program is stopped after WINE_SECONDS (default: 1800), as Cargo can hang under Wine.
set -euo pipefail
script=$(realpath "$0")
repository=$(dirname "$(dirname "$script")")
folder=$(realpath -m "${WINE_FOLDER:-$repository/target/wine}")
target=x86_64-pc-windows-msvc
mingw=x86_64-w64-mingw32
export WINE_FOLDER=$folder WINEPREFIX=$folder/drive WINEDEBUG=-all
# Wine is not to offer .NET and a browser, nor to open a debugger when a test aborts.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winedbg.exe='

# Microsoft's libraries may not be passed on, so programs are linked to MinGW's. lld reads more
# arguments from LINK, which reaches it even when grading clears Rust's flags.
export LINK="-lldmingw -libpath:$folder/libraries -alternatename:__chkstk=___chkstk_ms \
-alternatename:_DllMainCRTStartup=DllMainCRTStartup -alternatename:_fltused=__ImageBase \
-alternatename:__image_base__=__ImageBase -alternatename:??_7type_info@@6B@=__ImageBase"
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=rust-lld

# Fills a folder with the libraries that rustc names when it links for Windows.
gather_libraries() {
    local from=/usr/$mingw/lib name
    mkdir -p "$folder/libraries" && cd "$folder/libraries"
    for name in advapi32 bcrypt cfgmgr32 dbghelp gdi32 kernel32 msimg32 ntdll ole32 opengl32 \
        shell32 synchronization user32 userenv winspool ws2_32; do
        cp "$from/lib$name.a" "$name.lib"
    done
    {
        echo 'create msvcrt.lib'
        printf 'addmod %s\n' "$from"/{crt2,dllcrt2}.o
        printf 'addlib %s\n' "$from"/lib{mingw32,ucrtbase,mingwex}.a "$($mingw-gcc -print-libgcc-file-name)"
        printf '%s\n' save end
    } | $mingw-ar -M
}

prepare_wine() {
    timeout 600 wineboot --init
    # The tests have Linux paths built in, and those lead somewhere only from the drive Z.
    mkdir -p "$folder/temp"
    for name in TEMP TMP; do
        timeout 60 wine reg add 'HKCU\Environment' /f /v $name /d "Z:${folder//\//\\}\\temp"
    done
    # Rust gets random numbers from a library that came after Wine 8. This one forwards the call.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$folder/random.def"
    $mingw-gcc -shared "$folder/random.def" -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
}

set_up() {
    if [ ! -e "$folder/ready" ]; then
        local install=(micromamba create --quiet --yes --channel conda-forge --prefix)
        [ -d "$folder/cross" ] || "${install[@]}" "$folder/cross" --no-deps "rust-std-$target=$(release)"
        [ -d "$folder/rust" ] || "${install[@]}" "$folder/rust" --platform win-64 rust
        prepare_wine
        touch "$folder/ready"
    fi
    (gather_libraries)
    # The Windows Cargo works offline.
    if ! cmp --silent Cargo.lock "$folder/vendored.lock"; then
        mkdir -p "$folder/cargo"
        cargo vendor --locked --respect-source-config "$folder/crates" 2>/dev/null |
            sed 's|^directory = "|&Z:|' >"$folder/cargo/config.toml"
        cp Cargo.lock "$folder/vendored.lock"
    fi
}

release() {
    rustc --version | cut -d ' ' -f 2
}

cargo_for_windows() {
    CARGO_TARGET_DIR=$folder/target \
        CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_TEST_DEBUG=false \
        CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $folder/cross" \
        cargo "$1" --target $target \
        --config "target.$target.runner = ['$script', 'run']" "${@:2}"
}

run() {
    # conda-forge's Rust for Windows can be older than the labs ask for, so it claims to be ours.
    RUSTC_OVERRIDE_VERSION_STRING=$(release) WINEPATH=Z:$folder/rust/Library/bin \
        CARGO_HOME=Z:$folder/cargo CARGO_NET_OFFLINE=true \
        INSTA_WORKSPACE_ROOT=Z:$repository \
        exec env -u CARGO -u CARGO_TARGET_DIR -u CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS \
        -u CARGO_PROFILE_DEV_DEBUG -u CARGO_PROFILE_TEST_DEBUG \
        timeout "${WINE_SECONDS:-1800}" wine "$@"
}

case ${1:-} in
run) run "${@:2}" ;;
cargo) cd "$repository" && set_up && cargo_for_windows "${@:2}" ;;
test)
    cd "$repository"
    set_up
    if [ $# -gt 1 ]; then
        cargo_for_windows "$@"
    else
        cargo_for_windows build --package labs-cli --no-default-features
        cp "$folder/target/$target/debug/labs.exe" "$folder/labs-student.exe"
        STUDENTS_LABS=Z:$folder/labs-student.exe \
            cargo_for_windows test --package labs-cli --test course -- \
            --include-ignored --test-threads 1 every_system::
    fi
    ;;
*)
    sed -n '2,/^set /s/^# \?//p' "$script" >&2
    exit 2
    ;;
esac
