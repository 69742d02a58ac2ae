//! Scrambles, of a puzzle or for an event.

use twistbase::{Error, Scrambler};
use wasm_bindgen::prelude::*;

use crate::values::{Result, read, write};
use crate::work::{settings, watched};
use crate::{options, results};

/// `count` scrambles from the scrambler that `new` makes, as `options` ask.
pub fn make(
    count: f64,
    options: &JsValue,
    new: impl FnOnce() -> std::result::Result<Scrambler, Error>,
) -> Result<JsValue> {
    let asked: options::Scramble = read(options)?;
    let count = options::scramble_count(count)?;
    watched(options, || {
        let scrambler = asked.narrow(new()?)?;
        let convert = |scramble| results::scramble(scramble, scrambler.draws_states());
        Ok(write(scrambler.scrambles(asked.seed()?, 0..count)?.iter().map(convert).collect()))
    })
}

/// `count` scrambles in the form that the WCA has for `event`, such as `333bf`.
#[wasm_bindgen(js_name = eventScrambles, unchecked_return_type = "T.Scramble[]")]
pub fn event_scrambles(
    event: &str,
    count: f64,
    #[wasm_bindgen(unchecked_optional_param_type = "T.EventOptions")] options: JsValue,
) -> Result<JsValue> {
    let event = options::parse("event", event)?;
    make(count, &options, || Scrambler::for_event(event, &settings()))
}
