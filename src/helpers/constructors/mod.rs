//! Short ways to write the parts that nearly every manifest has. None checks its arguments; a server does.

#[cfg(feature = "core")]
mod containers;
mod metadata;
pub mod pointer;
#[cfg(feature = "core")]
mod resources;
