//! Lists and watches, read piece by piece as they arrive.

mod chunks;
pub(crate) mod event;
mod json_frames;
pub(crate) mod json_list;
pub(crate) mod json_watch;
pub(crate) mod protobuf_list;
pub(crate) mod protobuf_watch;
mod shared;
