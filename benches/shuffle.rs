//! The dense step of each kernel on one thread, on rows that stay in the cache.

use std::time::Instant;

// The kernels are private, so they are compiled into this benchmark too.
#[allow(dead_code, unused_imports)]
#[path = "../src/kernel/mod.rs"]
mod kernel;
#[allow(dead_code, unused_imports)]
#[path = "../src/sys/mod.rs"]
mod sys;

use kernel::{Found, Kernel, Maps, PADDING, RowRun, RowShape, SourceRow};

const MOVES: usize = 18;
const CONTROLS: u32 = 32;
const STEPS: usize = 2000;

fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (kernel, bits) in Kernel::all().flat_map(|kernel| [(kernel, 60), (kernel, 120)]) {
        let shape = RowShape { bits, words: 336 };
        let shuffles = Vec::from_iter((0..CONTROLS).map(|_| {
            let mut from: Box<[u8]> = (0..bits as u8).collect();
            rng.shuffle(&mut from);
            from
        }));
        let maps = Maps::new(kernel, shape, &shuffles, MOVES, |map, links| {
            let mut rng = fastrand::Rng::with_seed(map as u64);
            *links = (0..shape.words as u32).map(|word| (word, rng.u32(..CONTROLS))).collect();
            rng.shuffle(links);
        });
        // An empty frontier fills no word, so every shuffle is made.
        let (maps, plane) = (maps.unwrap(), vec![0; MOVES * shape.bytes() + PADDING]);
        let sources =
            Vec::from_iter((0..MOVES).map(|row| SourceRow { row, map: row as u32, target: 0 }));
        let (next, next_marks) = (&mut vec![0; shape.bytes()], &mut vec![0; shape.marks()]);
        let (mut found, start) = (Found { counts: vec![0], ..Found::default() }, Instant::now());
        for _ in 0..STEPS {
            let rows = RowRun {
                sources: &sources,
                frontier: &plane,
                marks: &[],
                visited: [&plane; 2],
                next,
                next_marks,
            };
            maps.step_dense(rows, &mut found);
        }
        let nanoseconds = start.elapsed().as_nanos() as f64 / (STEPS * MOVES * shape.words) as f64;
        println!("{kernel:?}, words of {bits}: {nanoseconds:.2} ns a shuffle");
    }
}
