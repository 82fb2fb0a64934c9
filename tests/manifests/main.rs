//! Manifests as people write them, through the public API.

mod cases;
mod edit_laws;
mod edits;
mod errors;
mod limits;
mod reading;
mod strict;
mod support;
mod writing;
