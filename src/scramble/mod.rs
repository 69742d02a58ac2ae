//! Scrambles: of random states where a table or a chain solves them, and otherwise of random moves.
//!
//! | File | Job |
//! |---|---|
//! | `scrambler` | Chooses between states and moves, and draws again what breaks a regulation |
//! | `states` | Draws a state, and writes a solution of it backwards |
//! | `given`, `whole` | The same where some pieces stay solved, and by a chain of the whole puzzle |
//! | `event`, `form` | What the WCA asks of each event, and of each puzzle |
//! | `nearby` | Finds out whether a few moves solve a scramble |
//! | `spelling` | Rewrites a scramble in the moves that timers play |

mod error;

mod event;
mod form;
mod nearby;
mod spelling;

mod draw;

pub mod given;
mod whole;

mod states;

mod scrambler;

pub use draw::Scramble;
pub use error::ScrambleError;
pub use event::Event;
pub use scrambler::Scrambler;
