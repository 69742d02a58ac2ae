#!/usr/bin/env bash
# Runs the kernels' and the 3x3x3's vector tests for AArch64 under emulation. It needs Rust's
# aarch64-unknown-linux-gnu target, and Debian's qemu-user and gcc-aarch64-linux-gnu.
set -euo pipefail
cd "$(dirname "$0")/.."
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export CC_aarch64_unknown_linux_gnu=aarch64-linux-gnu-gcc
cargo test --target aarch64-unknown-linux-gnu --no-default-features --lib -- every_kernel every_back_end
