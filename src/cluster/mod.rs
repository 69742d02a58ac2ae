//! Several processes that do one search together. As in MPI they are called *ranks*, and are
//! numbered from 0. A process on its own is a cluster of one rank, so there is only one search.
//!
//! The calls here are *collective*: every rank makes the same ones in the same order. Each starts
//! with a short message from every rank to every other, which can also say that the sender has
//! failed. So a rank may give up between any two calls, and the others stop at their next one
//! instead of waiting for it. That needs the work to be wrapped in [`Cluster::together`].

mod file;
#[cfg(test)]
pub mod testing;

use std::fmt::{self, Display};
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub use file::SharedFile;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sys::memory;
use crate::sys::network::Network;

/// The ranks that share some work, as one of them sees them. The default is this process alone.
#[derive(Clone, Default)]
pub struct Cluster {
    link: Option<Arc<Link>>,
    resources: Option<Resources>,
}

/// The threads of all ranks, and the bytes that the poorest rank can use and can map.
#[derive(Clone, Copy)]
struct Resources {
    threads: usize,
    memory: u64,
    mappable: Option<u64>,
    is_one_machine: bool,
}

struct Link {
    network: Box<dyn Network>,
    /// The bytes that this rank has sent, and those that all had sent when they last met.
    sent: AtomicU64,
    sent_by_all: AtomicU64,
    /// Why the work has ended, once every rank knows that it has.
    failure: OnceLock<String>,
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rank {} of {}", self.rank(), self.ranks())
    }
}

impl Link {
    fn exchange(&self, sends: &[(usize, &[u8])], receives: &mut [(usize, &mut [u8])]) {
        self.sent.fetch_add(sends.iter().map(|send| send.1.len() as u64).sum(), Relaxed);
        self.network.exchange(sends, receives);
    }

    /// Sends each other rank its message, and fills its place in `inbox` with the one from there.
    fn exchange_with_all<'a>(&self, message: impl Fn(usize) -> &'a [u8], inbox: Vec<&mut [u8]>) {
        let mut receives = Vec::from_iter(inbox.into_iter().enumerate());
        let (own, place) = receives.remove(self.network.rank());
        place.copy_from_slice(message(own));
        let sends = Vec::from_iter(receives.iter().map(|&(rank, _)| (rank, message(rank))));
        self.exchange(&sends, &mut receives);
    }

    /// Swaps `messages`, one for each rank. With `is_failure`, they say why this rank has failed.
    fn swap(&self, messages: &[&[u8]], is_failure: bool) -> io::Result<Vec<Vec<u8>>> {
        if self.failure.get().is_none() {
            let head = |message: &&[u8]| {
                [message.len() as u64, is_failure.into(), self.sent.load(Relaxed)]
            };
            let own = Vec::from_iter(messages.iter().map(head));
            let mut heads = vec![[0u64; 3]; messages.len()];
            let places = heads.iter_mut().map(bytemuck::bytes_of_mut).collect();
            self.exchange_with_all(|rank| bytemuck::bytes_of(&own[rank]), places);
            self.sent_by_all.store(heads.iter().map(|head| head[2]).sum(), Relaxed);
            let mut inbox = Vec::from_iter(heads.iter().map(|head| vec![0; head[0] as usize]));
            let places = inbox.iter_mut().map(Vec::as_mut_slice).collect();
            self.exchange_with_all(|rank| messages[rank], places);
            match heads.iter().position(|head| head[1] != 0) {
                None => return Ok(inbox),
                Some(rank) => {
                    _ = self.failure.set(on_rank(rank, String::from_utf8_lossy(&inbox[rank])));
                }
            }
        }
        Err(io::Error::other(self.failure.get().cloned().unwrap_or_default()))
    }
}

fn on_rank(rank: usize, message: impl Display) -> String {
    format!("on rank {rank}: {message}")
}

impl Cluster {
    /// Joins the other ranks of `network`, which must run the same version.
    pub fn join(network: Box<dyn Network>) -> io::Result<Self> {
        let (host, (sent, sent_by_all, failure)) = (network.host(), Default::default());
        let link = Some(Arc::new(Link { network, sent, sent_by_all, failure }));
        let cluster = Self { link, resources: None };
        cluster.check_same(&[("version of twistbase", env!("CARGO_PKG_VERSION").into())])?;
        let all = cluster.gather((host, rayon::current_num_threads(), memory::available()))?;
        let sharing = |host: &String| all.iter().filter(|other| other.0 == *host).count() as u64;
        let memory = all.iter().map(|(host, _, available)| available / sharing(host)).min();
        let threads = all.iter().map(|rank| rank.1).sum();
        let mappable = cluster.gather(memory::mappable(sharing(&all[cluster.rank()].0)))?;
        let mappable = mappable.into_iter().flatten().min();
        let is_one_machine = all.iter().all(|rank| rank.0 == all[0].0);
        let resources =
            Resources { threads, memory: memory.unwrap_or(0), mappable, is_one_machine };
        Ok(Self { resources: Some(resources), ..cluster })
    }

    /// WebAssembly never has one, and saying so keeps all the code for clusters out of its module.
    #[inline]
    fn link(&self) -> Option<&Link> {
        self.link.as_deref().filter(|_| !cfg!(target_family = "wasm"))
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.link().map_or(0, |link| link.network.rank())
    }

    #[inline]
    pub fn ranks(&self) -> usize {
        self.link().map_or(1, |link| link.network.ranks())
    }

    #[inline]
    pub fn is_alone(&self) -> bool {
        self.ranks() == 1
    }

    /// The threads of all ranks.
    pub fn threads(&self) -> usize {
        self.resources.map_or_else(rayon::current_num_threads, |resources| resources.threads)
    }

    /// Whether sending costs more than packing. It does not between the few memory nodes of one machine.
    pub fn is_slow_to_send(&self) -> bool {
        const MEMORY_NODES: usize = 8;
        self.resources.is_some_and(|all| !all.is_one_machine || self.ranks() > MEMORY_NODES)
    }

    /// The bytes of memory that each rank can have. Ranks on one machine split what it has.
    pub fn memory(&self) -> u64 {
        self.resources.map_or_else(memory::available, |resources| resources.memory)
    }

    /// The bytes that each rank can map without touching them, if that is limited.
    pub fn mappable(&self) -> Option<u64> {
        self.resources.map_or_else(|| memory::mappable(1), |resources| resources.mappable)
    }

    /// The bytes that all ranks had sent at the start of the last call.
    pub fn bytes_sent(&self) -> u64 {
        self.link().map_or(0, |link| link.sent_by_all.load(Relaxed))
    }

    /// Sends each rank its one of `messages`, and returns the message from each.
    fn swap(&self, messages: &[&[u8]]) -> io::Result<Vec<Vec<u8>>> {
        match self.link() {
            None => Ok(messages.iter().map(|message| message.to_vec()).collect()),
            Some(link) => link.swap(messages, false),
        }
    }

    /// Sends each rank its list of numbers, and receives one from each.
    pub fn swap_lists<T: bytemuck::Pod>(&self, lists: &[Vec<T>]) -> io::Result<Vec<Vec<T>>> {
        let messages = Vec::from_iter(lists.iter().map(|list| bytemuck::cast_slice(list)));
        let read = |bytes: Vec<u8>| {
            bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
        };
        Ok(self.swap(&messages)?.into_iter().map(read).collect())
    }

    /// The bytes of every rank.
    pub fn gather_bytes(&self, bytes: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        self.swap(&vec![bytes; self.ranks()])
    }

    /// The `value` of every rank.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, value: T) -> io::Result<Vec<T>> {
        if self.link().is_none() {
            return Ok(vec![value]);
        }
        let all = self.gather_bytes(&serde_json::to_vec(&value)?)?;
        let other_work = |_| io::Error::other("the ranks are not doing the same work");
        all.iter().map(|bytes| serde_json::from_slice(bytes).map_err(other_work)).collect()
    }

    /// Rank 0's answer to a question that each rank might answer differently, such as by its clock.
    pub fn decide(&self, answer: bool) -> io::Result<bool> {
        Ok(self.gather(answer)?[0])
    }

    /// Sends and receives long messages in place, each with its rank. Those between two ranks must
    /// be listed in the same order on both, and have the same lengths.
    pub fn exchange(
        &self,
        sends: &[(usize, &[u8])],
        receives: &mut [(usize, &mut [u8])],
    ) -> io::Result<()> {
        self.gather_bytes(&[])?;
        self.link().iter().for_each(|link| link.exchange(sends, receives));
        // MPI sends its receipts only during a call. A rank that went on to work could keep another waiting.
        self.gather_bytes(&[]).map(drop)
    }

    /// `result`, unless that of another rank is an error. The cluster can go on after either.
    pub fn agree<T>(&self, result: io::Result<T>) -> io::Result<T> {
        let errors = self.gather(result.as_ref().err().map(io::Error::to_string))?;
        let first = errors.into_iter().zip(0..).find_map(|(error, rank)| Some((rank, error?)));
        let value = result?;
        first.map_or(Ok(value), |(rank, error)| Err(io::Error::other(on_rank(rank, error))))
    }

    /// Refuses to go on unless every rank has the same `facts`, each a name and a value.
    pub fn check_same(&self, facts: &[(&str, String)]) -> io::Result<()> {
        let all = self.gather(Vec::from_iter(facts.iter().map(|fact| fact.1.clone())))?;
        for (rank, values) in all.iter().enumerate() {
            for (((name, _), first), other) in facts.iter().zip(&all[0]).zip(values) {
                if first != other {
                    return Err(io::Error::other(format!(
                        "the ranks differ in their {name}: rank 0 has {first}, and rank {rank} has {other}"
                    )));
                }
            }
        }
        Ok(())
    }

    /// Does `work` so that it fails on all ranks or on none. Once it has failed, so does every later
    /// call. `foreign` makes an error of another rank's.
    pub fn together<T, E: Display>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
        foreign: impl FnOnce(io::Error) -> E,
    ) -> Result<T, E> {
        let result = work();
        let Some(link) = self.link() else {
            return result;
        };
        let why = result.as_ref().err().map(E::to_string).unwrap_or_default();
        let others = link.swap(&vec![why.as_bytes(); self.ranks()], result.is_err());
        result.and_then(|value| others.map(|_| value).map_err(foreign))
    }
}

#[test]
fn a_rank_that_fails_stops_the_others_wherever_they_are() {
    let results = testing::run(3, |cluster| {
        let work = || {
            assert_eq!(cluster.gather(cluster.rank())?, [0, 1, 2]);
            if cluster.rank() == 2 {
                return Err(io::Error::other("the disk is full"));
            }
            cluster.exchange(&[], &mut [])
        };
        cluster.together(work, |error| error).unwrap_err().to_string()
    });
    let foreign = "on rank 2: the disk is full";
    assert_eq!(results, [foreign, foreign, "the disk is full"]);
}

#[test]
fn ranks_that_differ_are_all_told_how() {
    let results = testing::run(3, |cluster| {
        let facts = [("puzzle", "dino".into()), ("version", format!("0.{}", cluster.rank() / 2))];
        cluster.check_same(&facts).unwrap_err().to_string()
    });
    assert_eq!(
        results,
        ["the ranks differ in their version: rank 0 has 0.0, and rank 2 has 0.1"; 3]
    );
}
