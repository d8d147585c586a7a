# Set-up that the other scripts share. Source it from the repository's root.
# shellcheck shell=bash

# Mesa complains at every start without this.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian or Ubuntu packages that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here; make sure that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" == installed* ]] ||
            missing+=("$package")
    done
    [ "${#missing[@]}" -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    # One unreachable third-party source should not stop the install.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

need_rust() {
    need_packages build-essential pkg-config
    export PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    command -v cargo >/dev/null && return
    echo "Installing Rust with rustup" >&2
    need_packages ca-certificates curl
    curl --proto '=https' --tlsv1.2 -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path
}

vulkan_adapters() {
    vulkaninfo --summary 2>/dev/null | grep deviceType || true
}

need_adapter() {
    [ "$(uname)" = Linux ] || return 0
    need_packages libvulkan1 vulkan-tools
    if [ -z "$(vulkan_adapters)" ]; then
        echo "No Vulkan adapter was found; installing lavapipe, Mesa's software driver." >&2
        need_packages mesa-vulkan-drivers
    fi
    if [[ "$(vulkan_adapters)" != *_GPU* ]]; then
        echo "No GPU was found, so this runs on the CPU through lavapipe, which is far slower." >&2
    fi
}

# Makes .venv if need be, and gives these arguments to its `pip install`.
need_python() {
    if [ ! -x .venv/bin/pip ]; then
        need_packages python3 python3-venv
        python3 -m venv .venv
    fi
    .venv/bin/pip install --quiet --disable-pip-version-check "$@"
}
