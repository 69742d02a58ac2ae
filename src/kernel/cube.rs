//! The operations on a 3x3x3 that each instruction set supplies.

/// The corners or the edges of a cube: for each slot, a byte that says which piece lies there and
/// how.
pub type Half = [u8; 16];

/// The bits of a byte that name its piece.
pub const PIECE: u8 = 0x0f;
/// One twist or flip adds this to a byte.
pub const TURNED: u8 = 0x10;

/// Operations on a [`Half`] in a register. A value proves that the processor has the instructions.
pub trait CubeOps: Copy {
    type Vector: Copy;

    fn load(self, half: &Half) -> Self::Vector;

    fn store(self, vector: Self::Vector) -> Half;

    /// The corners `first` followed by `second`.
    fn corner_product(self, first: Self::Vector, second: Self::Vector) -> Self::Vector;

    /// The edges `first` followed by `second`.
    fn edge_product(self, first: Self::Vector, second: Self::Vector) -> Self::Vector;

    /// The product with a `second` that turns no piece.
    fn shuffle(self, first: Self::Vector, second: Self::Vector) -> Self::Vector;

    /// Bit number `bit` of each byte, the first byte's lowest.
    fn bits(self, vector: Self::Vector, bit: u8) -> usize;

    /// The first eight bytes, the first lowest.
    fn low_bytes(self, vector: Self::Vector) -> u64;

    /// Starts to fetch the cache line of `byte`, which will be read once.
    #[inline(always)]
    fn prefetch(self, _byte: *const u8) {}
}

/// Work that is compiled once for each instruction set. `run` must be `#[inline(always)]`, and so
/// must all that it calls with `ops`, or it is compiled without those instructions.
pub trait CubeJob {
    type Output;

    fn run<C: CubeOps>(self, ops: C) -> Self::Output;
}
