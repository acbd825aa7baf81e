#!/bin/sh
# Installs Debian's Chromium and its driver, which the report's tests use, if either is missing.
set -eu

if command -v chromium >/dev/null && command -v chromedriver >/dev/null; then
    exit 0
fi
sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends chromium chromium-driver fonts-dejavu-core
