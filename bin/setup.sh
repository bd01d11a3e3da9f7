# Shared by the scripts in this folder: installs what is missing, builds, and starts Java.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jdk_bin=${JAVA_HOME:+$JAVA_HOME/bin/}
jdk_package=openjdk-25-jdk-headless

needs() {
  echo "Please install $1. Then run this again." >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

update_packages() {
  as_root apt-get update -qq >&2
}

# Installs Debian packages, after saying which and why. Elsewhere it only says what is needed.
install_packages() {
  local what=$1
  shift
  command -v apt-get >/dev/null || needs "$what"
  echo "Installing $what: apt-get install $*" >&2
  update_packages
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

has_jdk() {
  local version
  version=$("${jdk_bin}javac" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p') && [ "${version:-0}" -ge 25 ]
}

has_maven() {
  local version
  version=$(mvn -B -q -v 2>/dev/null) && printf '3.10\n%s\n' "$version" | sort -C -V
}

is_packaged() {
  apt-cache show "$1" >/dev/null 2>&1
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
    if [ -z "${JAVA_HOME:-}" ] && command -v apt-get >/dev/null && { is_packaged "$jdk_package" || { update_packages && is_packaged "$jdk_package"; }; }; then
      install_packages "JDK 25" "$jdk_package"
    fi
    has_jdk || needs "JDK 25 or later (Temurin's, or conda-forge's openjdk), and point JAVA_HOME at it"
  fi
  # No Debian or Ubuntu release packages this version.
  has_maven || needs "Maven 3.10 or later (from maven.apache.org), and put it on the PATH"
  if [ "$(uname)" = Linux ]; then
    has_loader || { what+=", an OpenCL loader"; packages+=(ocl-icd-libopencl1); }
    has_driver || { what+=", an OpenCL driver (PoCL)"; packages+=(pocl-opencl-icd); }
  fi
  [ -z "$what" ] || install_packages "${what#, }" "${packages[@]}"
}

# Builds a module if any source is newer than the given file of its last build.
build() {
  local module=$1 product=$2
  if [ ! -f "$product" ] || [ ! -d "$root/core/target" ] ||
    [ -n "$(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main -newer "$product" -print -quit)" ]; then
    echo "Building..." >&2
    (cd "$root" && mvn -B -q -Dmaven.test.skip -pl "$module" -am package >&2)
    touch "$product"
  fi
}

start_java() {
  # The JVM takes its output encoding from the locale, and times are printed in µs.
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words
  exec "${jdk_bin}java" --enable-native-access=ALL-UNNAMED -Dstdout.encoding=UTF-8 ${JAVA_OPTS:-} "$@"
}

# Runs a main class of a module.
launch() {
  local module=$1 main=$2 classpath=$root/$1/target/classpath
  shift 2
  install_missing
  build "$module" "$classpath"
  start_java -cp "$root/$module/target/classes:$(<"$classpath")" "$main" "$@"
}
