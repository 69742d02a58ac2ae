#!/usr/bin/env bash
# Installs twistbase from its package and from this repository's last commit, and has each copy
# solve a Dino outside the checkout.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target} TWISTBASE_TABLES=$scratch/tables
cd "$scratch"
cargo package --no-verify --manifest-path "$repository/Cargo.toml"
tar -xzf "$CARGO_TARGET_DIR"/package/twistbase-*.crate
cargo install --locked --root packaged --path twistbase-*/
cargo install --locked --root cloned --git "file://$repository" twistbase
for copy in packaged cloned; do
  test "$("$copy/bin/twistbase" solve dino "UFR UBR'")" = "UBR UFR'"
done
