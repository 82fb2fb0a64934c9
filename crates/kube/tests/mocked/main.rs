//! The crate against a scripted server, on tokio's paused clock. Nothing here opens a socket.

mod api;
mod apply;
mod cache;
mod controller;
mod conversions;
mod custom;
mod edit;
mod inference;
mod kinds;
mod objects;
mod owners;
mod secrets;
mod server;
mod streaming_lists;
mod undecodable;
mod wait;
mod warnings;
mod watcher;
#[cfg(feature = "ws")]
mod websockets;
mod wrapper;
