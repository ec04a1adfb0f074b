#!/usr/bin/env bash
# llama.cpp, and a small model for it to serve.
set -euo pipefail
cd "$(dirname "$0")/../.."
cache="$PWD/.cache/llama"

if [ ! -x "$cache/bin/llama-server" ]; then
    micromamba create --quiet --yes --prefix "$cache" --channel conda-forge 'llama.cpp=*=cpu*'
fi
if [ ! -f "$cache/model.gguf" ]; then
    .cache/venv-train/bin/python tests/training/gguf_model.py "$cache/model.part"
    mv "$cache/model.part" "$cache/model.gguf"
fi
