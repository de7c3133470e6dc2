#!/bin/sh
# Installs whichever of these Debian packages are missing. Without root, it names the command.
set -eu
command -v dpkg-query >/dev/null || exit 0

missing=""
for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" -eq 0 ]; then
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
else
    echo "Some system packages are missing. To install them, run: sudo apt-get install$missing" >&2
fi
