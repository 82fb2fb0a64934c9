//! The tables that describe messages, and access to any message by them. It knows no codec.

pub(crate) mod options;
pub(crate) mod reflect;
pub(crate) mod tables;
pub(crate) mod type_name;
pub(crate) mod unknown;
