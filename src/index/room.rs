//! Room for a state's worth of numbers, without an allocation.

/// Runs `work` on room for `len` items, which is on the stack for the usual small degrees.
#[inline(always)]
pub fn with_room<T: Copy + Default, R>(len: usize, work: impl FnOnce(&mut [T]) -> R) -> R {
    let mut stack = [T::default(); 64];
    let mut heap = Vec::new();
    work(stack.get_mut(..len).unwrap_or_else(|| {
        heap.resize(len, T::default());
        &mut heap
    }))
}
