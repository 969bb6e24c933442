# Shared by the scripts that set a machine up and build. They source it.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's and Ubuntu's names.
packages_to_run=(
    gcc libc6-dev meson ninja-build pkg-config gettext libglib2.0-dev libxml2-utils
    libelf-dev libdwarf-dev libiberty-dev libcapstone-dev libjson-glib-dev libarchive-dev
    libzstd-dev liblzma-dev zlib1g-dev libicu-dev libpango1.0-dev libcairo2-dev graphviz
    libgtk-4-dev libadwaita-1-dev libgtksourceview-5-dev python3-markdown
    adwaita-icon-theme librsvg2-common fonts-dejavu-core shared-mime-info
)
packages_to_test=(
    "${packages_to_run[@]}"
    g++ gfortran clang libomp-dev lld binutils locales python3 zip unzip xz-utils zstd openmpi-bin mpich
    dwz libdebuginfod1 librsvg2-bin man-db bash-completion
    protobuf-compiler golang-github-google-pprof-dev libdevel-nytprof-perl
    xvfb xauth xdotool x11-utils weston dbus dbus-x11 fonts-cantarell
    at-spi2-core python3-pyatspi python3-gi gir1.2-gtk-4.0
)
# Ubuntu has a package of perf for each kernel. The tests that run perf are skipped without it.
if grep -qs '^ID=debian' /etc/os-release; then
    packages_to_test+=(linux-perf)
fi

say() {
    echo "== $*" >&2
}

install_missing() {
    local package missing=() as_root=()

    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu, so nothing is installed. See docs/building.md."
        return
    fi
    for package; do
        case $(dpkg-query --show --showformat='${db:Status-Abbrev}' "$package" 2>/dev/null) in
        *ii*) ;;
        *) missing+=("$package") ;;
        esac
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    say "Installing missing packages: ${missing[*]}"
    if [ "$(id -u)" -ne 0 ]; then
        as_root=(sudo)
        if ! command -v sudo >/dev/null; then
            say "There is no sudo. As root, run: apt-get install ${missing[*]}"
            return 1
        fi
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o DPkg::Lock::Timeout=300)
    # One broken source fails the update, though the others may have all that is needed.
    "${apt[@]}" update </dev/null || true
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null >/dev/null
}

# configure FOLDER [OPTION...] sets a build folder up, unless it is already, with those options.
configure() {
    local folder=$1 again=()
    shift

    if [ -f "$folder/build.ninja" ]; then
        if [ "$(cat "$folder/options.txt" 2>/dev/null)" = "$root $*" ]; then
            # Files may have come or gone, and clang-tidy reads their list before any build.
            ninja -C "$folder" build.ninja >/dev/null && return
        fi
        again=(--wipe)
    fi
    say "Configuring $folder"
    local output
    if ! output=$(meson setup "${again[@]}" "$@" "$folder" "$root" 2>&1); then
        echo "$output" >&2
        return 1
    fi
    echo "$root $*" >"$folder/options.txt"
}
