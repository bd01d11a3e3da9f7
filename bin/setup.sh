# Shared by the scripts in this folder: installs what is missing, builds, and starts Java.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jdk_bin=${JAVA_HOME:+$JAVA_HOME/bin/}

# Installs Debian packages, after saying which and why. Elsewhere it only says what is needed.
install_packages() {
  local what=$1 as_root=()
  shift
  if ! command -v apt-get >/dev/null; then
    echo "Please install $what, and run this again." >&2
    exit 1
  fi
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  echo "Installing $what: apt-get install $*" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

has_jdk() {
  local version
  version=$("${jdk_bin}javac" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p') && [ "${version:-0}" -ge 17 ]
}

has_loader() {
  PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | grep 'libOpenCL\.so' >/dev/null
}

has_driver() {
  [ -n "${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-}" ] || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

install_missing() {
  local what="" packages=()
  if ! has_jdk; then
    what+=", a JDK (17 or later)"
    # Ubuntu 22.04 and older default to an older one.
    if apt-cache show openjdk-17-jdk-headless >/dev/null 2>&1 || grep -qs 'VERSION_ID="2[02]\.04"' /etc/os-release; then
      packages+=(openjdk-17-jdk-headless)
    else
      packages+=(default-jdk-headless)
    fi
  fi
  command -v mvn >/dev/null || { what+=", Maven"; packages+=(maven); }
  if [ "$(uname)" = Linux ]; then
    has_loader || { what+=", an OpenCL loader"; packages+=(ocl-icd-libopencl1); }
    has_driver || { what+=", an OpenCL driver (PoCL)"; packages+=(pocl-opencl-icd); }
  fi
  [ -z "$what" ] || install_packages "${what#, }" "${packages[@]}"
  has_jdk || { echo "JAVA_HOME or the PATH leads to no JDK 17 or later." >&2; exit 1; }
}

# Builds a module if any source is newer than its last build, and runs a main class of it.
launch() {
  local module=$1 main=$2 classpath=$root/$1/target/classpath
  shift 2
  install_missing
  if [ ! -f "$classpath" ] || [ ! -d "$root/core/target" ] ||
    [ -n "$(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main -newer "$classpath" -print -quit)" ]; then
    echo "Building..." >&2
    (cd "$root" && mvn -B -q -Dmaven.test.skip -pl "$module" -am package >&2)
    touch "$classpath"
  fi
  # The JVM takes its output encoding from the locale, and times are printed in µs.
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words
  exec "${jdk_bin}java" --enable-native-access=ALL-UNNAMED -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 ${JAVA_OPTS:-} \
    -cp "$root/$module/target/classes:$(<"$classpath")" "$main" "$@"
}
