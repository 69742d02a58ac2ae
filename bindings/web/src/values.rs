//! Plain values and errors, between Rust and JavaScript.

use std::fmt::Display;

use js_sys::{JSON, Uint8Array};
use serde::de::DeserializeOwned;
use twistbase::ErrorKind;
use wasm_bindgen::prelude::*;

/// Numbers past this lose their last digits in JavaScript.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[wasm_bindgen(raw_module = "./error.js")]
extern "C" {
    type TwistbaseError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str, kind: &str, option: Option<String>) -> TwistbaseError;
}

/// What a call throws.
pub struct Thrown(pub JsValue);

pub type Result<T> = std::result::Result<T, Thrown>;

impl Thrown {
    /// An argument that cannot be used.
    pub fn input(message: impl Display) -> Self {
        Self(TwistbaseError::new(&message.to_string(), "input", None).into())
    }
}

impl From<twistbase::Error> for Thrown {
    fn from(error: twistbase::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Unreachable => "unreachable",
            ErrorKind::BadTable => "bad-table",
            ErrorKind::TooLarge => "too-large",
            ErrorKind::Stopped => "stopped",
            ErrorKind::Io => "io",
            ErrorKind::Bug => "bug",
            _ => "input",
        };
        let option = error.option().map(|option| option.to_string());
        Self(TwistbaseError::new(&error.to_string(), kind, option).into())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

/// Reads an object of options. Its functions are left out, and no object at all is an empty one.
pub fn read<T: DeserializeOwned>(options: &JsValue) -> Result<T> {
    let text = if options.is_null_or_undefined() {
        "{}".into()
    } else {
        JSON::stringify(options).ok().and_then(|text| text.as_string()).unwrap_or_default()
    };
    match serde_json::from_str(&text) {
        Ok(object @ serde_json::Value::Object(_)) => serde_json::from_value(object)
            .map_err(|error| Thrown::input(format!("options: {error}"))),
        _ => Err(Thrown::input("options: expected an object of strings, numbers and booleans")),
    }
}

/// `value` as a plain object.
pub fn write(value: serde_json::Value) -> JsValue {
    JSON::parse(&value.to_string()).expect("it was written as JSON")
}

/// A count as the command line writes it: a number, or past 2^53 a string of digits.
pub fn count(count: impl Display) -> serde_json::Value {
    let digits = count.to_string();
    let exact = digits.parse::<u64>().ok().filter(|&number| number <= MAX_SAFE_INTEGER);
    exact.map_or(digits.into(), Into::into)
}

/// `number`, which is the argument `name`, if it is whole and not negative.
pub fn whole(name: &str, number: f64) -> Result<u64> {
    if number >= 0.0 && number.fract() == 0.0 {
        return Ok(number as u64);
    }
    Err(Thrown::input(format!("{name}: {number} is not a whole number from 0")))
}

/// A copy of a `Uint8Array` or an `ArrayBuffer`.
pub fn bytes(value: &JsValue) -> Result<Vec<u8>> {
    let array = match value.dyn_ref::<Uint8Array>() {
        Some(array) => array.clone(),
        None if value.is_instance_of::<js_sys::ArrayBuffer>() => Uint8Array::new(value),
        None => return Err(Thrown::input("expected a Uint8Array or an ArrayBuffer")),
    };
    let mut bytes = Vec::new();
    if bytes.try_reserve_exact(array.length() as usize).is_err() {
        let message = "the file is too large for the memory of WebAssembly";
        return Err(Thrown(TwistbaseError::new(message, "too-large", None).into()));
    }
    bytes.resize(array.length() as usize, 0);
    array.copy_to(&mut bytes);
    Ok(bytes)
}
