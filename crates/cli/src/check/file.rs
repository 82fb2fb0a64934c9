//! Checking one file.

use std::path::PathBuf;

use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::yaml::{Document, Pieces};
use k8s_types::{AnyObject, KindInfo, Location};
use k8s_types_validate::Validator;

use super::folders::Role;
use super::strays;
use crate::input::{self, Item, body};
use crate::lifecycle::{self, Release};
use crate::objects::{fits_as_tree, too_large};
use crate::report::{Excerpt, Finding, Level, Report};
use crate::strict;

pub struct Settings {
    pub validates: bool,
    pub target: Option<Release>,
    pub shows_source: bool,
}

pub struct Checked {
    path: PathBuf,
    role: Role,
    pub report: Report,
    pub is_skipped: bool,
    definitions: Vec<(CustomResourceDefinition, Option<Location>)>,
    /// The documents with custom resources. They wait until every file has given its definitions.
    waiting: Vec<(String, Pieces)>,
}

impl Checked {
    pub fn new((path, role): (PathBuf, Role)) -> Self {
        Self {
            path,
            role,
            report: Report::holding(),
            is_skipped: role == Role::Skipped,
            definitions: Vec::new(),
            waiting: Vec::new(),
        }
    }

    pub fn check(&mut self, settings: &Settings) {
        if self.is_skipped {
            return;
        }
        let (mut report, mut is_empty, mut has_manifest) = (Report::holding(), true, self.role == Role::Named);
        for (file, item) in input::open(&self.path) {
            is_empty = false;
            let is_manifest = match report.check(&file, item) {
                Some(Item::Text(text)) if self.role != Role::Named && strays::is_another_tools(text.head()) => false,
                Some(Item::Text(text)) => {
                    let is_manifest = strays::looks_like_manifest(text.head());
                    self.text(text, file, settings, &mut report);
                    is_manifest
                }
                Some(Item::Protobuf(bytes) | Item::Event(_, bytes)) => {
                    self.body(&bytes, &file, settings, &mut report);
                    true
                }
                None => true,
            };
            has_manifest |= is_manifest;
        }
        if is_empty {
            report.warning(&input::name(&self.path), None, input::NO_DOCUMENT);
        }
        // A stray document among manifests is a mistake, but a file of nothing else is no manifest.
        self.is_skipped = !is_empty && !has_manifest;
        self.report = if self.is_skipped { Report::holding() } else { report };
    }

    fn text(&mut self, text: Pieces, file: String, settings: &Settings, report: &mut Report) {
        let (is_patch, mut has_custom_resources) = (self.role == Role::Patch, false);
        each_piece(&text, &file, settings, report, |document, report| {
            let name = document.type_name();
            // A patch's target may say what it is.
            if is_patch && (name.kind().is_empty() || name.api_version().is_empty()) {
                return;
            }
            let mut found = Report::holding();
            strict::check(document, &file, &mut found, &mut |document, object, report| {
                let name = document.type_name();
                let name = (name.api_version(), name.kind());
                lifecycle::check_version(name, settings.target, &file, || document.location_of("apiVersion"), report);
                if !settings.validates || is_patch {
                    return;
                }
                if !fits_as_tree(document) {
                    return report.error(&file, Some(&document.location()), too_large(0));
                }
                has_custom_resources |= is_custom_resource(document);
                let is_built_in = KindInfo::find(name.0, name.1).is_some();
                if let Some(object) = object.or_else(|| is_built_in.then(|| document.decode().ok())?) {
                    self.built_in(object, Some(document), &file, report);
                }
            });
            let kept = found.held.into_iter().filter(|it| !(is_patch && strays::is_directive(it.location.path())));
            kept.for_each(|finding| report.add(finding));
        });
        self.waiting.extend(has_custom_resources.then_some((file, text)));
    }

    fn body(&mut self, bytes: &[u8], file: &str, settings: &Settings, report: &mut Report) {
        let head = body::List::long(bytes).map(|list| list.head());
        let Some(object) = report.check(file, input::decode_body(head.as_deref().unwrap_or(bytes), true)) else {
            return;
        };
        lifecycle::check_version((object.api_version(), object.kind()), settings.target, file, || None, report);
        let is_list = object.metadata().is_none()
            && KindInfo::find(object.api_version(), object.kind().trim_end_matches("List"))
                .is_some_and(|it| it.plural.is_some());
        if head.is_some() || is_list && settings.validates {
            body::inspect_items(bytes, true, file, report, &mut |index, item, report| {
                if settings.validates {
                    self.built_in(item, None, &format!("{file}[item {index}]"), report);
                }
            });
        } else if settings.validates {
            self.built_in(object, None, file, report);
        }
    }

    fn built_in(&mut self, object: AnyObject, document: Option<&Document>, file: &str, report: &mut Report) {
        let definition = object.downcast_ref::<CustomResourceDefinition>();
        self.definitions.extend(definition.map(|it| (it.clone(), document.map(Document::location))));
        add_findings(&k8s_types_validate::validate(object), document, file, report);
    }

    pub fn define(&mut self, validator: &mut Validator) {
        for (definition, location) in self.definitions.drain(..) {
            if let Err(error) = validator.add_crd(&definition) {
                self.report.error(&input::name(&self.path), location.as_ref(), error);
            }
        }
    }

    pub fn check_custom_resources(&mut self, validator: &Validator, settings: &Settings) {
        for (file, text) in self.waiting.drain(..) {
            each_piece(&text, &file, settings, &mut self.report, |document, report| {
                custom_resources(document, validator, &file, report)
            });
        }
        if settings.validates {
            // The findings of one value of a dump stay together, since their lines count from its start.
            for findings in self.report.held.chunk_by_mut(|one, next| one.file == next.file) {
                findings.sort_by_key(|it| (it.location.line(), it.location.column()));
            }
        }
    }

    /// For a file under `--crd`: what may have kept a definition from being read.
    pub fn into_failures(self) -> impl Iterator<Item = Finding> {
        self.report.held.into_iter().filter(|finding| finding.level == Level::Error && finding.cause.is_none())
    }
}

fn each_piece(
    text: &Pieces,
    file: &str,
    settings: &Settings,
    report: &mut Report,
    mut check: impl FnMut(&Document, &mut Report),
) {
    for piece in std::iter::once(Ok(text.head().clone())).chain(text.parts()) {
        let Some(document) = report.check(file, piece) else { continue };
        let before = report.held.len();
        check(&document, report);
        if settings.shows_source {
            Excerpt::add_to(&mut report.held[before..], &document);
        }
    }
}

fn is_custom_resource(document: &Document) -> bool {
    let name = document.type_name();
    lifecycle::group(name.api_version()).contains('.')
        && !name.kind().is_empty()
        && KindInfo::find(name.api_version(), name.kind()).is_none()
}

fn custom_resources(document: &Document, validator: &Validator, file: &str, report: &mut Report) {
    match document.items() {
        Some(items) => items.iter().for_each(|item| custom_resources(item, validator, file, report)),
        // One that does not decode, or is too large, has had its error.
        None => {
            let is_checked = is_custom_resource(document) && fits_as_tree(document);
            if let Some(Ok(object)) = is_checked.then(|| document.decode::<AnyObject>()) {
                add_findings(&validator.validate(object), Some(document), file, report);
            }
        }
    }
}

fn add_findings(found: &k8s_types_validate::Report, document: Option<&Document>, file: &str, report: &mut Report) {
    let pointers: Vec<&str> = found.findings().iter().map(|finding| finding.pointer()).collect();
    let mut locations =
        document.filter(|_| !pointers.is_empty()).map(|it| it.locations_of(&pointers)).unwrap_or_default().into_iter();
    for finding in found.findings() {
        let level = if finding.level() == k8s_types_validate::Level::Error { Level::Error } else { Level::Warning };
        let location = locations.next();
        // Protobuf has no place to give, so the message names the path.
        let message = if location.is_some() { finding.message().into() } else { finding.to_string() };
        let cause = Some((finding.field().into(), finding.reason().as_str()));
        report.add(Finding { cause, ..Finding::new(level, file, location.as_ref(), message) });
    }
}
