//! `proto/index.tsv`: which files there are, and which features turn them on.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::output::Result;

#[derive(Clone)]
pub struct Entry {
    pub file: String,
    pub package: String,
    pub module: String,
    pub version: String,
    /// All of them must be on.
    pub features: Vec<String>,
    pub api_version: String,
    pub kinds: Vec<String>,
}

pub fn read() -> Result<Vec<Entry>> {
    let parse = |line: &str| {
        let [file, package, module, version, feature, tier, api_version, kinds] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            return Err(format!("proto/index.tsv: eight columns expected in {line:?}").into());
        };
        Ok(Entry {
            file: file.into(),
            package: package.into(),
            module: module.into(),
            version: version.into(),
            features: [feature, tier]
                .into_iter()
                .filter(|name| !["", "stable"].contains(name))
                .map(Into::into)
                .collect(),
            api_version: api_version.into(),
            kinds: kinds.split_terminator(',').map(Into::into).collect(),
        })
    };
    std::fs::read_to_string("proto/index.tsv")?.lines().skip(1).map(parse).collect()
}

pub fn is_feature_on(name: &str) -> bool {
    std::env::var_os(format!("CARGO_FEATURE_{}", name.to_uppercase().replace('-', "_"))).is_some()
}

impl Entry {
    pub fn is_enabled(&self) -> bool {
        self.features.iter().all(|name| is_feature_on(name))
    }

    /// `prerelease` or `removed`.
    pub fn tier(&self) -> Option<&str> {
        self.features.iter().map(String::as_str).find(|name| *name != self.module)
    }

    /// Quantity's and IntOrString's packages hold only hand-written types, and get no module under `api`.
    pub fn is_mounted(&self) -> bool {
        !["resource_quantity", "intstr"].contains(&self.module.as_str())
    }

    /// `apps.v1`, or `runtime`.
    pub fn short_name(&self) -> String {
        format!("{}.{}", self.module, self.version).trim_end_matches('.').into()
    }

    /// `apps::v1`, or `runtime`.
    pub fn module_path(&self) -> TokenStream {
        let parts = [&self.module, &self.version].into_iter().filter(|part| !part.is_empty());
        let parts = parts.map(|part| format_ident!("{part}"));
        quote!(#(#parts)::*)
    }
}
