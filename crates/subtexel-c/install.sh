#!/usr/bin/env bash
# Installs the libraries, the headers, and the pkg-config and CMake files. The prefix can be moved.
#
#   install.sh PREFIX [FOLDER]    FOLDER holds libraries that are built already
set -euo pipefail
prefix=${1:?usage: install.sh PREFIX [FOLDER_OF_BUILT_LIBRARIES]}
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
built=${2:-}
if [ -z "$built" ]; then
    target=${CARGO_TARGET_DIR:-$root/target}
    cargo build --locked --release --manifest-path "$here/Cargo.toml" --target-dir "$target"
    built=$target/release
fi

shopt -s nullglob
libraries=("$built"/libsubtexel_c*.{a,so,dylib} "$built"/subtexel_c*.{dll,lib})
if [ "${#libraries[@]}" -eq 0 ]; then
    echo "There is no subtexel_c library in $built" >&2
    exit 1
fi
mkdir -p "$prefix"/{include,lib/pkgconfig,lib/cmake/Subtexel}
# `install` makes new files, where `cp` would write into a library that a running program has mapped.
install -m 644 "${libraries[@]}" "$prefix/lib/"
install -m 644 "$here"/include/*.h "$prefix/include/"

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$root/Cargo.toml")
for file in pkgconfig/subtexel.pc cmake/Subtexel/SubtexelConfig{,Version}.cmake; do
    sed "s/@VERSION@/$version/" "$here/packaging/${file##*/}" >"$prefix/lib/$file"
done
