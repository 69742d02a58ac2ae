//! The search of a product of coordinates. Its move tables are there already, so it needs no plan:
//! it steps by tiles where rows and columns are many enough to fill them, and else entry by entry.

use super::entries::EntryStepper;
use super::graph::Graph;
use super::layout::PlaneLayout;
use super::planes::Planes;
use super::search::{Bfs, Tallies};
use super::shares::Shares;
use super::stepper::Stepper;
use super::tiles::{self, TileStepper};
use super::turns::Turns;
use super::{BfsError, Depths, Detail};
use crate::cluster::Cluster;
use crate::coord::Product;
use crate::kernel::{Choice, Kernel};
use crate::progress::Progress;
use crate::sys::pages::Pages;

/// With fewer rows or fewer columns than this, most of each tile would be empty.
const FEWEST_FOR_TILES: usize = 48;

/// The last level that is searched. A byte holds one more for the rest, and 255 for no way at all.
const DEEPEST: usize = 253;

/// A search that ends early does so at a level that has more than one in so many entries.
const LARGE_LEVEL: u64 = 20;

/// The planes of a search: three residues, a few binary digits, and the stepper's own.
const PLANES: u64 = 8;

fn layout(product: &Product) -> PlaneLayout {
    PlaneLayout { bits: product.columns, entries: product.entries() as u64, even: None }
}

fn takes_tiles(product: &Product) -> bool {
    let is_full = product.rows.min(product.columns) >= FEWEST_FOR_TILES && product.moves() > 0;
    is_full || product.fold.is_some()
}

/// About the most bytes that the search of `product` takes.
pub fn product_memory(product: &Product) -> u64 {
    let layout = layout(product);
    let planes = PLANES * layout.bytes();
    if !takes_tiles(product) {
        return planes;
    }
    let maps = 4 * product.map_count() * product.columns + 8 * product.rows * product.moves();
    let threads = rayon::current_num_threads().min(product.rows.div_ceil(128)) as u64;
    planes + maps as u64 + threads * tiles::thread_bytes(layout)
}

/// Finds the depth of each entry of `product`. [`Depths::rest`] is that of all that it leaves.
pub fn run_product(
    product: &Product,
    kernel: Choice,
    progress: &dyn Progress,
) -> Result<Depths, BfsError> {
    let kernel = Kernel::new(kernel).ok_or(BfsError::Kernel(kernel))?;
    let layout = layout(product);
    let stepper: Box<dyn Stepper> = if takes_tiles(product) {
        Box::new(TileStepper::of_product(product, layout, kernel).map_err(BfsError::Planes)?)
    } else {
        Box::new(
            EntryStepper::new(Graph::Product(product), Box::new(product), layout)
                .map_err(BfsError::Planes)?,
        )
    };
    let shares = Shares::new(&Cluster::default(), layout.bytes() as usize, stepper.unit());
    let costs = &product.last().costs;
    let turns = Turns::new(costs.iter().copied(), costs.iter().any(|&cost| cost != 1));
    let mut search = Bfs {
        graph: Graph::Product(product),
        progress,
        detail: Detail::default(),
        stepper,
        turns: &turns,
        recent: Default::default(),
        knows_frontier: true,
        planes: Planes::new(layout, shares, (3, false), None).map_err(BfsError::Planes)?,
        resident: None,
        fetched: 0,
        minima: Pages::zeroed(0).map_err(BfsError::Planes)?,
        tallies: Tallies::default(),
        resumes_in_place: false,
        begun: None,
    };
    search.seed()?;
    let large = if product.ends_early() { layout.entries / LARGE_LEVEL } else { u64::MAX };
    let rest = loop {
        let depth = search.depth();
        if search.is_done() {
            break None;
        } else if depth == DEEPEST || search.tallies.counts[depth] > large {
            break Some(depth as u8 + 1);
        }
        match search.advance() {
            // Not every combination of the coordinates' values need occur.
            Err(BfsError::Incomplete) => {
                while search.tallies.counts.pop_if(|count| *count == 0).is_some() {}
                break Some(u8::MAX);
            }
            result => result?,
        }
    };
    Ok(Depths {
        counts: search.tallies.counts,
        rest,
        has_costs: turns.has_costs,
        deepest: Vec::new(),
        phases: Vec::new(),
        word_bits: 0,
        planes: search.planes,
        minima: search.minima,
    })
}
