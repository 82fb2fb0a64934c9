//! The four directions, for one kind in each library.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use k8s_types::{ApiMessage, Kind, json, protobuf};
use prost::Message;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::measure::{Contestant, Row, US, race};
use crate::timer::Timer;

pub const PB: &str = "k8s-pb";
/// A copy of the encoded bytes into a new buffer, which no codec can beat.
pub const COPY: &str = "a copy";
pub const OPENAPI: &str = "k8s-openapi";

/// One object or list, as a server sends it in each encoding.
pub struct Workload {
    pub name: &'static str,
    pub path: PathBuf,
    pub body: Vec<u8>,
    pub text: Vec<u8>,
}

impl Workload {
    pub fn read(folder: &Path, name: &'static str) -> Result<Self> {
        let path = std::path::absolute(folder.join(name))?;
        let read =
            |extension| std::fs::read(path.with_extension(extension)).with_context(|| path.display().to_string());
        Ok(Self { name, body: read("pb")?, text: read("json")?, path })
    }

    /// k8s-pb has no envelope, so it is given the bare message, for free.
    pub fn bare(&self) -> Result<Vec<u8>> {
        Ok(k8s_types::api::runtime::Unknown::decode(&self.body[4..])?.raw.into())
    }

    /// Protobuf decode and encode, then JSON decode and encode.
    pub fn race<Ours, Pb, Openapi>(&self, items: usize, timer: &Timer) -> Result<[Row; 4]>
    where
        Ours: Kind + ApiMessage + Message,
        Pb: Message + Default,
        Openapi: Serialize + DeserializeOwned,
    {
        let bare = self.bare()?;
        let decode_protobuf = self.direction(
            "protobuf decode",
            (items, timer),
            Contestant::new(US, || Ok(protobuf::from_slice::<Ours>(&self.body)?)),
            Contestant::new(PB, || Ok(Pb::decode(&bare[..])?)),
        )?;
        let decode_json = self.direction(
            "JSON decode",
            (items, timer),
            Contestant::new(US, || Ok(json::from_slice::<Ours>(&self.text)?)),
            Contestant::new(OPENAPI, || Ok(serde_json::from_slice::<Openapi>(&self.text)?)),
        )?;
        let (ours, pb) = (protobuf::from_slice::<Ours>(&self.body)?, Pb::decode(&bare[..])?);
        let openapi: Openapi = serde_json::from_slice(&self.text)?;
        ensure!(json::to_vec(&ours)? == self.text.trim_ascii_end(), "{}: our JSON is not the server's", self.name);
        let encode_protobuf = self.direction(
            "protobuf encode",
            (items, timer),
            Contestant::new(US, || Ok(protobuf::to_vec(&ours))),
            Contestant::new(PB, || Ok(pb.encode_to_vec())),
        )?;
        let encode_json = self.direction(
            "JSON encode",
            (items, timer),
            Contestant::new(US, || Ok(json::to_vec(&ours)?)),
            Contestant::new(OPENAPI, || Ok(serde_json::to_vec(&openapi)?)),
        )?;
        Ok([decode_protobuf, encode_protobuf, decode_json, encode_json])
    }

    fn direction<'a>(
        &self,
        name: &str,
        (items, timer): (usize, &'a Timer),
        ours: Contestant<'a>,
        peer: Contestant<'a>,
    ) -> Result<Row> {
        let file = self.path.with_extension(if name == "JSON decode" { "json" } else { "pb" });
        let go = timer.contestant(&name.to_lowercase().replace(' ', "-"), &file, None);
        let bytes = if name.starts_with("JSON") { &self.text } else { &self.body };
        let copy = Contestant::new(COPY, || Ok(bytes.clone()));
        race(format!("{}: {name}", self.name), items, vec![ours, peer, go, copy])
    }
}
