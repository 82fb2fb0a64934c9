//! The crate against a scripted server, on tokio's paused clock. Nothing here opens a socket.

mod api;
mod conversions;
mod objects;
mod secrets;
mod server;
mod streaming_lists;
mod undecodable;
mod watcher;
mod wrapper;
