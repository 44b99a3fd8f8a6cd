# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that the project needs, and a way to install them. To be sourced.
# After changing a list, run scripts/check-fresh.

build_packages=(
  g++ cmake ninja-build pkg-config
  libglfw3-dev libgl-dev libopengl-dev libegl-dev python3-glad libimgui-dev libstb-dev libglm-dev
  fonts-inter libfontconfig-dev libegl-mesa0 libglx-mesa0 libgl1-mesa-dri
  libhwy-dev libtbb-dev
  libcereal-dev libcli11-dev libfmt-dev libfast-float-dev nlohmann-json3-dev libutf8proc-dev
  libpng-dev zlib1g-dev liblzf-dev libhdf5-dev libcfitsio-dev libzip-dev liblzma-dev rapidjson-dev
  libboost-dev libturbojpeg0-dev
)
test_packages=(
  libgtest-dev libgmock-dev librapidcheck-dev libx11-dev xvfb xdotool xclip openbox weston x11-xkb-utils fonts-wqy-microhei
  libnanoflann-dev spin python3-numpy python3-pandas python3-pytest python3-scipy mono-mcs mono-runtime
  ffmpeg python3-h5py python3-astropy python3-pil libopenmpi-dev openmpi-bin
)
browser_packages=(chromium)
lint_packages=(git clang-format clang-tidy shellcheck python3-venv eslint node-typescript)
install_packages=(ccache desktop-file-utils dpkg-dev file python3-venv shared-mime-info)
fuzz_packages=(clang libclang-rt-dev)

# Prints those of the named packages that are installed.
installed_of() {
  dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null | sed -n 's/^installed //p' || true
}

# Prints those of the named packages that apt can install, going by its lists as they are.
offered_of() {
  LC_ALL=C apt-cache policy "$@" 2>/dev/null |
    awk '/^[^ ]/ { name = $1; sub(/:$/, "", name) } $1 == "Candidate:" && $2 != "(none)" { print name }' || true
}

# Prints the packages that a filter such as installed_of leaves out: all_but FILTER PACKAGE...
all_but() {
  comm -23 <(printf '%s\n' "${@:2}" | sort -u) <("$@" | sort -u)
}

apt_has_lists() {
  [[ -n $(apt-get indextargets 'Identifier: Packages') ]]
}

# Fails, and says why, if apt lacks any of the named packages.
require_offered() {
  local lacking
  lacking=$(all_but offered_of "$@" | xargs)
  [[ -n $lacking ]] || return 0
  echo "Nothing was installed, because apt does not offer: $lacking" >&2
  echo "This release is probably too old. nearglow needs Debian 12 or later, or Ubuntu 24.04 or later with" \
    "its universe component." >&2
  return 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named packages that are missing, or none if apt lacks any of them. Without apt, CMake will
# say what it cannot find.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local missing
  mapfile -t missing < <(all_but installed_of "$@")
  ((${#missing[@]})) || return 0

  echo "Needed from apt: ${missing[*]}" >&2
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    apt_has_lists && { require_offered "${missing[@]}" || return; }
    echo "There is no sudo. As root, run: apt-get update && apt-get install ${missing[*]}" >&2
    return 1
  fi
  # A new machine has no lists yet. One stale package source makes the update fail, and rarely matters to the install.
  as_root apt-get update -qq </dev/null >&2 || true
  if ! apt_has_lists; then
    echo "apt has no package lists, so nothing was installed. Make 'sudo apt-get update' work, and try again." >&2
    return 1
  fi
  require_offered "${missing[@]}" || return
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Prints the path of micromamba, mamba or conda, if there is one.
find_conda() {
  type -P micromamba mamba conda | head -n 1 || true
}

# Installs packages from conda-forge into a new prefix: conda_create PREFIX PACKAGE...
conda_create() {
  "$(find_conda)" create --quiet --yes --override-channels --channel conda-forge --prefix "$@" </dev/null >&2
}

# Makes a Python in the named folder, with the linters and what builds a wheel. Debian 12 lacks them.
install_python_tools() {
  local wanted=(numpy pip scikit-build-core 'mypy>=1.10' 'ruff>=0.12')
  [[ -x $1/bin/ruff ]] && return
  if [[ -n $(find_conda) ]]; then
    conda_create "$(realpath -m "$1")" python=3.12 "${wanted[@]}"
  else
    python3 -m venv "$1" && "$1/bin/pip" install --quiet "${wanted[@]}"
  fi
}
