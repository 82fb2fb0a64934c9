//! The CustomResourceDefinitions of a run.

use std::collections::BTreeMap;

use k8s_types::Location;
use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::yaml::Document;
use k8s_types_validate::Validator;

use crate::lifecycle;
use crate::report::{Reason, Report};

pub struct Definition {
    pub crd: CustomResourceDefinition,
    pub file: String,
    pub location: Option<Location>,
}

/// By group and kind.
#[derive(Default)]
pub struct Definitions(BTreeMap<String, BTreeMap<String, Definition>>);

impl Definitions {
    /// Those that were given with `--crd` come first, and win. Within each rank, the first copy is used.
    pub fn new(ranks: impl IntoIterator<Item = Vec<Definition>>, report: &mut Report) -> Self {
        let mut all = Self::default();
        for rank in ranks {
            let mut own = Self::default();
            for copy in rank {
                let (group, kind) = (copy.crd.spec.group.to_string(), copy.crd.spec.names.kind.to_string());
                match own.get(&group, &kind) {
                    _ if all.get(&group, &kind).is_some() => {}
                    None => _ = own.0.entry(group).or_default().insert(kind, copy),
                    Some(first) if first.crd.spec == copy.crd.spec => {}
                    Some(Definition { file, .. }) => {
                        let problem =
                            format!("this definition of {kind} differs from the one in {file}, which is used");
                        report.warn(Reason::CONFLICTING_DEFINITIONS, &copy.file, copy.location.as_ref(), problem);
                    }
                }
            }
            own.0.into_iter().for_each(|(group, kinds)| all.0.entry(group).or_default().extend(kinds));
        }
        all
    }

    fn get(&self, group: &str, kind: &str) -> Option<&Definition> {
        self.0.get(group)?.get(kind)
    }

    pub fn to_validator(&self, report: &mut Report) -> Validator {
        let mut validator = Validator::new();
        for Definition { crd, file, location } in self.0.values().flat_map(BTreeMap::values) {
            if let Err(error) = validator.add_crd(crd) {
                report.refuse(Reason::BAD_DEFINITION, file, location.as_ref(), error);
            }
        }
        validator
    }

    /// Reports a custom resource whose group or kind is a mistake, and says whether it is one.
    pub fn refuses_name(&self, document: &Document, file: &str, report: &mut Report) -> bool {
        let name = document.type_name();
        let (group, kind) = (lifecycle::group(name.api_version()), name.kind());
        let Some(kinds) = self.0.get(group) else {
            let Some(meant) = lifecycle::misspelt_group(group, kind) else { return false };
            let problem = format!("there is no group {group}; did you mean `{meant}`?");
            report.refuse(Reason::UNKNOWN_GROUP, file, document.location_of("apiVersion").as_ref(), problem);
            return true;
        };
        let start: String = kind.to_lowercase().chars().take(64).collect();
        let nearest = kinds.keys().min_by_key(|known| strsim::osa_distance(&known.to_lowercase(), &start));
        let Some(nearest) = nearest.filter(|_| !kinds.contains_key(kind)) else { return false };
        let problem = format!("the definitions of {group} have no kind {kind}; did you mean `{nearest}`?");
        report.refuse(Reason::UNKNOWN_KIND, file, document.location_of("kind").as_ref(), problem);
        true
    }
}
