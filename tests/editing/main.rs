//! Editing documents, admission, server-side apply and managed fields.
#![cfg(feature = "apps")]

#[cfg(feature = "admission")]
mod admission;
mod apply;
mod documents;
mod laws;
mod managed_fields;
mod own_types;
mod support;
