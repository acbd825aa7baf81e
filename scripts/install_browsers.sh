#!/bin/sh
# Installs those of Debian's Chromium, its driver, Firefox and npm that are missing.
# The report's tests and its linter use them.
set -eu

missing=
for need in chromium:chromium chromedriver:chromium-driver firefox-esr:firefox-esr npm:npm; do
    command -v "${need%:*}" >/dev/null || missing="$missing ${need#*:}"
done
[ -n "$missing" ] || exit 0
sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends $missing fonts-dejavu-core
