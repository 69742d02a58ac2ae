//! Large zeroed buffers: in huge pages where the system has them, or in a file without a name.
#![allow(unsafe_code)]

use std::io;
use std::ops::{Deref, DerefMut, Range};
use std::path::Path;
use std::sync::atomic::AtomicU8;
use std::thread::JoinHandle;

#[cfg(not(target_family = "wasm"))]
use memmap2::MmapMut;

use super::files::File;
#[cfg(target_family = "wasm")]
use super::heap::Heap as MmapMut;
use super::threads::own_first;

const PAGE: usize = 4096;
const HUGE_PAGE: usize = 2 << 20;

/// Bytes that start on a page boundary.
#[derive(Debug)]
pub struct Pages {
    map: MmapMut,
    used: Range<usize>,
    /// Their file and where they begin in it, if they have one.
    file: Option<(File, u64)>,
}

impl Pages {
    /// `length` zeros in memory. They take no room until they are written to.
    pub fn zeroed(length: usize) -> io::Result<Self> {
        Self::in_memory(length, MmapMut::map_anon)
    }

    /// Zeroed pages of which only a part will be written to, so that `length` may be more than the memory.
    pub fn sparse(length: usize) -> io::Result<Self> {
        #[cfg(not(target_family = "wasm"))]
        return Self::in_memory(length, |length| {
            memmap2::MmapOptions::new().len(length).no_reserve_swap().map_anon()
        });
        #[cfg(target_family = "wasm")]
        Self::zeroed(length)
    }

    fn in_memory(length: usize, map: fn(usize) -> io::Result<MmapMut>) -> io::Result<Self> {
        // Starting on a huge page takes up to 4 MiB of spare addresses, which no budget counts.
        let is_small = length < HUGE_PAGE / 2 || super::memory::are_addresses_limited();
        let unit = if is_small { PAGE } else { HUGE_PAGE };
        let room = length.checked_add(2 * unit).ok_or(io::ErrorKind::OutOfMemory)?;
        let map = map(room / unit * unit)?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let start = map.as_ptr().align_offset(unit);
        Ok(Self { map, used: start..start + length, file: None })
    }

    /// `length` zeros in a file in `folder`, which vanishes with the process however that ends.
    #[cfg(not(target_family = "wasm"))]
    pub fn in_file(folder: &Path, length: usize) -> io::Result<Self> {
        let file = tempfile::tempfile_in(folder)?;
        // A store into a map whose blocks are not reserved is a bus error on a full disk.
        super::files::reserve(&file, length as u64)?;
        Self::of_file(&file, 0, length)
    }

    /// Some reserved bytes of a `file` that has no name, or else is locked.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn of_file(file: &File, offset: u64, length: usize) -> io::Result<Self> {
        // SAFETY: no other process of ours can get at the file to change it.
        let map = unsafe { memmap2::MmapOptions::new().offset(offset).len(length).map_mut(file) }?;
        Ok(Self { map, used: 0..length, file: Some((file.try_clone()?, offset)) })
    }

    /// Asks for a file's bytes to be mapped [`FAULT_AROUND`](super::FAULT_AROUND) at a time. Writing
    /// them then takes a tenth of the processor time, where the file system has such pages.
    pub fn in_huge_pages(self) -> Self {
        #[cfg(target_os = "linux")]
        let _ = self.map.advise(memmap2::Advice::HugePage);
        self
    }

    /// Waits until the disk has all the bytes, if they are in a file.
    pub fn flush(&self) -> io::Result<()> {
        #[cfg(not(target_family = "wasm"))]
        if self.file.is_some() {
            self.map.flush()?;
        }
        Ok(())
    }

    /// WebAssembly has no disk to take what the memory cannot.
    #[cfg(target_family = "wasm")]
    pub fn in_file(_: &Path, _: usize) -> io::Result<Self> {
        Err(io::ErrorKind::OutOfMemory.into())
    }

    /// Claims the memory of `range` now, which must still be all zeros. Each thread takes the part
    /// that [`own_first`] will give it later, so the system puts that part near its processor.
    pub fn populate(&mut self, range: Range<usize>) {
        if self.file.is_none() {
            let touch = |(): &mut (), _, pages: &mut &mut [u8]| {
                pages.iter_mut().step_by(PAGE).for_each(|byte| *byte = 0);
            };
            own_first(&mut Vec::from_iter(self[range].chunks_mut(HUGE_PAGE)), || (), touch);
        }
    }

    /// The whole huge pages between the ascending ranges `kept`, and before and after them.
    fn outside(&self, kept: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> + use<> {
        let starts = [0].into_iter().chain(kept.iter().map(|range| range.end));
        let ends = kept.iter().map(|range| range.start).chain([self.len()]);
        let whole = |(start, end): (usize, usize)| {
            start.next_multiple_of(HUGE_PAGE)..end / HUGE_PAGE * HUGE_PAGE
        };
        Vec::from_iter(starts.zip(ends).map(whole)).into_iter().filter(|range| !range.is_empty())
    }

    /// Gives up the memory of all outside the ascending ranges `kept`. Each of those bytes becomes 0 or
    /// stays as it is.
    pub fn keep_only(&mut self, kept: &[Range<usize>]) {
        for range in self.outside(kept) {
            #[cfg(unix)]
            // SAFETY: the borrow keeps all other access out, and the bytes may change.
            let _ = unsafe {
                let advice = memmap2::UncheckedAdvice::DontNeed;
                self.map.unchecked_advise_range(advice, self.used.start + range.start, range.len())
            };
            #[cfg(not(unix))]
            let _ = range;
        }
    }

    /// Gives the memory outside `kept` to the same places of `other`, where the system can. That saves
    /// clearing fresh pages. Each of those bytes of `other` then is 0, its own or this one's. Both must be
    /// [`Pages::sparse`], and of one length.
    pub fn hand_over(&mut self, kept: Range<usize>, other: &mut Self) -> io::Result<()> {
        assert!(self.len() == other.len() && self.file.is_none() && other.file.is_none());
        let kept = [kept];
        #[cfg(target_os = "linux")]
        for range in self.outside(&kept) {
            use rustix::mm::{self, MapFlags, MremapFlags, ProtFlags};
            let [from, to] =
                [&mut *self, other].map(|pages| pages[range.clone()].as_mut_ptr().cast());
            let (length, flags) = (range.len(), MremapFlags::MAYMOVE | MremapFlags::DONTUNMAP);
            // SAFETY: both ranges are whole pages of private maps, to which the borrows keep all other
            // access out. The first stays mapped. A failure may unmap the second, which is mapped again.
            unsafe {
                if mm::mremap_fixed(from, length, length, flags, to).is_err() {
                    let flags = MapFlags::PRIVATE | MapFlags::FIXED | MapFlags::NORESERVE;
                    mm::mmap_anonymous(to, length, ProtFlags::READ | ProtFlags::WRITE, flags)?;
                    let _ = mm::madvise(to, length, mm::Advice::LinuxHugepage);
                }
            }
        }
        self.keep_only(&kept);
        Ok(())
    }

    /// Hands `range` back to its file, if it has one. The bytes stay as they are.
    pub fn release(&self, range: Range<usize>) {
        let end = range.end.min(self.len());
        #[cfg(unix)]
        if self.file.is_some() && range.start < end {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: the map is shared, so the same bytes come back from the file.
            let _ =
                unsafe { self.map.unchecked_advise_range(advice, range.start, end - range.start) };
        }
        #[cfg(not(unix))]
        let _ = end;
    }

    /// Asks the system to drop the released bytes of `range` from its cache. Those that the disk does not
    /// have yet start on their way there, and a later call drops them.
    pub fn evict(&self, range: Range<usize>) {
        if let Some((file, offset)) = &self.file {
            let length = range.end.min(self.len()).saturating_sub(range.start);
            super::files::uncache(file, offset + range.start as u64, length);
        }
    }

    /// Starts a thread that reads `range` into the system's cache, if it is in a file. The system's own
    /// advice for that would give small pages.
    pub fn read_ahead(&self, range: Range<usize>) -> Option<ReadAhead> {
        #[cfg(target_os = "linux")]
        if let Some((file, offset)) = &self.file {
            let (file, offset) = (file.try_clone().ok()?, *offset);
            let range = range.start..range.end.min(self.len());
            // A map at a time, so that the bytes are not counted as this process's memory.
            let read = move || {
                for start in range.clone().step_by(2 * HUGE_PAGE) {
                    let length = (2 * HUGE_PAGE).min(range.end - start);
                    let Ok(part) = Self::of_file(&file, offset + start as u64, length) else {
                        return;
                    };
                    let _ = part.in_huge_pages().map.advise(memmap2::Advice::PopulateRead);
                }
            };
            return Some(ReadAhead(Some(std::thread::Builder::new().spawn(read).ok()?)));
        }
        let _ = range;
        None
    }

    /// The bytes, for several threads to write to.
    pub fn shared(&mut self) -> &[AtomicU8] {
        // SAFETY: `AtomicU8` has the layout of `u8`, and the borrow keeps all other access out.
        unsafe { std::slice::from_raw_parts(self.as_mut_ptr().cast(), self.len()) }
    }
}

/// Reading that is under way. Dropping it waits for the end.
pub struct ReadAhead(Option<JoinHandle<()>>);

impl Drop for ReadAhead {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl Deref for Pages {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.map[self.used.clone()]
    }
}

impl DerefMut for Pages {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.map[self.used.clone()]
    }
}

/// Asks the processor for the cache line at `address`, which need not be valid. The line stops at
/// the second cache, which can wait for several times as many lines at once as the first.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, and never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is a hint, and never faults.
    unsafe {
        std::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// [`prefetch`] for a line that will be written to, which another core may hold.
#[inline(always)]
pub fn prefetch_to_write<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, and never faults.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(target_arch = "x86_64"))]
    prefetch(address);
}

#[test]
fn pages_that_are_handed_over_leave_the_kept_bytes_alone() {
    let (length, kept) = (7 * HUGE_PAGE + 5, 2 * HUGE_PAGE + 9..4 * HUGE_PAGE + 1);
    let [mut a, mut b] = [1, 2].map(|byte| {
        let mut pages = Pages::sparse(length).unwrap();
        pages.fill(byte);
        pages
    });
    a.hand_over(kept.clone(), &mut b).unwrap();
    assert!(a[kept.clone()].iter().all(|&byte| byte == 1));
    assert!(b[kept].iter().all(|&byte| byte == 2));
    if cfg!(target_os = "linux") {
        assert_eq!([a[0], a[6 * HUGE_PAGE], a[length - 1]], [0, 0, 1]);
    }
    a.fill(3);
    assert!(!b.contains(&3));
}
