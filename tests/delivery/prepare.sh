#!/usr/bin/env bash
# Everything in the delivery tests that needs a network: tools, schemas, installs and the image.
set -euo pipefail
cd "$(dirname "$0")/../.."
cache="$PWD/.cache/delivery"
mkdir -p "$cache"

if ! hash buildah chromium crun ip mmdebstrap rsync strace 2>/dev/null; then
    apt-get update -qq
    apt-get install -qq --yes --no-install-recommends buildah chromium crun iproute2 mmdebstrap rsync strace
fi
if [ ! -x "$cache/tools/bin/gitlab-ci-local" ]; then
    micromamba create --quiet --yes --prefix "$cache/tools" --channel conda-forge actionlint=1.7.12 'nodejs>=22'
    PATH="$cache/tools/bin:$PATH" npm install --silent --global --prefix "$cache/tools" \
        gitlab-ci-local@4.75.1 @octokit/graphql-schema@16.0.0
fi
if [ ! -f "$cache/api.github.com.json" ]; then
    (cd "$cache" && tar -xzf "$(npm pack --silent @octokit/openapi@24.0.0)" \
        --strip-components=2 package/generated/api.github.com.json)
fi

# The two ways to install, on the oldest and the newest Python. The second takes the last commit.
if [ ! -x "$cache/newest/bin/python" ]; then
    micromamba create --quiet --yes --prefix "$cache/newest" --channel conda-forge python=3.14
fi
rm -rf "$cache/dist" "$cache/from-wheel" "$cache/from-git"
.venv/bin/pip wheel --quiet --no-deps --wheel-dir "$cache/dist" .
.venv/bin/python -m venv "$cache/from-wheel"
"$cache/from-wheel/bin/pip" install --quiet "$cache"/dist/*.whl
"$cache/newest/bin/python" -m venv "$cache/from-git"
"$cache/from-git/bin/pip" install --quiet "git+file://$PWD"

# pre-commit builds the hooks' environment from the last commit too.
rm -rf "$cache/hooked" "$cache/pre-commit"
git init --quiet "$cache/hooked"
cat >"$cache/hooked/.pre-commit-config.yaml" <<CONFIG
repos:
  - repo: $PWD
    rev: $(git rev-parse HEAD)
    hooks: [{id: tactful}, {id: tactful-commit-msg}]
CONFIG
(cd "$cache/hooked" && PRE_COMMIT_HOME="$cache/pre-commit" "$OLDPWD/.venv/bin/pre-commit" install-hooks)

# No registry is needed: the base is Debian with Python, made from packages.
export BUILDAH_ISOLATION=chroot
buildah=(buildah --root "$cache/store" --runroot "$cache/run" --storage-driver vfs)
if ! "${buildah[@]}" inspect --type image base >/dev/null 2>&1; then
    mmdebstrap --quiet --variant=minbase --include=python3,python3-venv,ca-certificates \
        bookworm "$cache/base.tar"
    container=$("${buildah[@]}" from scratch)
    "${buildah[@]}" add --quiet "$container" "$cache/base.tar" /
    "${buildah[@]}" commit --quiet --rm "$container" base
fi
certificates=/etc/ssl/certs/ca-certificates.crt
"${buildah[@]}" build --quiet --pull-never --network host --volume "$certificates:$certificates:ro" \
    --build-arg BASE_IMAGE=base --tag tactful .
"${buildah[@]}" rmi --prune >/dev/null
