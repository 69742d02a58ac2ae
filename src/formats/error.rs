//! The errors of reading and writing definitions.

use crate::notation::Fault;

/// A fault in a definition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error(transparent)]
    At(#[from] Fault),
    #[error("{0}")]
    Whole(String),
}

impl From<String> for FormatError {
    fn from(message: String) -> Self {
        Self::Whole(message)
    }
}

/// Why a puzzle cannot be written in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    #[error("neither format can express fused blocks")]
    Fused,
    #[error("KPuzzle JSON cannot express `Illegal` lines")]
    Illegal,
    #[error("a .tws file cannot express an orientationMod other than 0 or 1")]
    OrientationMod,
    #[error("the format cannot express this puzzle, since the file would not be valid: {0}")]
    Invalid(#[source] FormatError),
}
