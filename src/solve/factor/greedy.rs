//! Undoing a short scramble, by the single moves that bring the most pieces home.

use super::beam::{self, Node, Shortlist};
use super::word::{Alphabet, Letter, Word};

const WIDTH: usize = 24;
const DEPTH: usize = 12;

/// A word that solves `colouring`, if one is soon found. No move may ever be blocked.
pub fn undo(alphabet: &Alphabet, colouring: &[u32]) -> Option<Word> {
    let (space, letters) = (&alphabet.space, alphabet.letters());
    let firsts = Vec::from_iter(space.slot_ranges().iter().map(|sides| sides.start));
    let sources = |letter: Letter| &space.moves[alphabet.inverses[usize::from(letter)]][..];
    let expand = |number, node: &Node<Vec<u32>>, shortlist: &mut Shortlist<_>| {
        for &letter in letters.iter().filter(|&&m| alphabet.saving(&node.word, &[m]) == 0) {
            let sources = sources(letter);
            let is_wrong = |&&p: &&usize| node.state[usize::from(sources[p])] != space.colours[p];
            shortlist.offer(firsts.iter().filter(is_wrong).count(), (number, letter));
        }
    };
    let child = |Node { word, state }: &Node<Vec<u32>>, letter| Node {
        word: alphabet.join([word, &[letter]]),
        state: sources(letter).iter().map(|&from| state[usize::from(from)]).collect(),
    };
    let mut beam = vec![Node { word: Word::new(), state: colouring.to_vec() }];
    for _ in 0..DEPTH {
        beam = beam::step(&beam, WIDTH, expand, child);
        if beam.first()?.state == space.colours {
            return Some(beam.swap_remove(0).word);
        }
    }
    None
}
