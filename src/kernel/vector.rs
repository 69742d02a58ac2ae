//! Vectors of two halves of 16 bytes, for transposing bits. Each instruction set has one.

/// Any 32 bytes are a value of this type. Its methods may be called only from a [`VectorJob`] that
/// the instruction set has started.
pub trait Vector: Copy {
    /// In each byte, swaps the bits of `other` that are in `mask` with those of this vector that
    /// are `SHIFT` places higher.
    ///
    /// # Safety
    /// See the trait.
    unsafe fn trade<const SHIFT: i32>(self, other: Self, mask: u8) -> [Self; 2];

    /// In each half, takes bytes from the two vectors in turn: the first eight of each, and then
    /// the last eight.
    ///
    /// # Safety
    /// See the trait.
    unsafe fn interleave(self, other: Self) -> [Self; 2];

    /// # Safety
    /// 16 bytes must be writable at each of `sums`.
    unsafe fn or_halves_into(self, sums: [*mut u8; 2]);
}

/// Work that is compiled once for each vector. Its `run` must be inlined into its caller, which is
/// what enables the instructions.
pub trait VectorJob {
    type Output;

    /// # Safety
    /// The processor must have the instructions of `V`.
    unsafe fn run<V: Vector>(self) -> Self::Output;
}
