//! Ranks that are threads of one process, so that tests of a cluster need no MPI.

use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::Cluster;
use crate::sys::network::Network;

struct Channels {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Receiver<Vec<u8>>>,
}

impl Network for Channels {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.to.len()
    }

    fn host(&self) -> String {
        self.rank.to_string()
    }

    fn exchange(&self, sends: &[(usize, &[u8])], receives: &mut [(usize, &mut [u8])]) {
        sends.iter().for_each(|(rank, bytes)| self.to[*rank].send(bytes.to_vec()).unwrap());
        for (rank, place) in receives {
            place
                .copy_from_slice(&self.from[*rank].recv_timeout(Duration::from_secs(300)).unwrap());
        }
    }
}

/// The result of `work` on each of so many `ranks`.
pub fn run<T: Send>(ranks: usize, work: impl Fn(Cluster) -> T + Sync) -> Vec<T> {
    let unconnected = |rank| Channels { rank, to: Vec::new(), from: Vec::new() };
    let mut all = Vec::from_iter((0..ranks).map(unconnected));
    for (from, to) in (0..ranks).flat_map(|from| (0..ranks).map(move |to| (from, to))) {
        let (sender, receiver) = unbounded();
        all[from].to.push(sender);
        all[to].from.push(receiver);
    }
    std::thread::scope(|scope| {
        let start = |channels| scope.spawn(|| work(Cluster::join(Box::new(channels)).unwrap()));
        let threads = Vec::from_iter(all.into_iter().map(start));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
