//! Checking one file.

use std::collections::HashSet;

use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::yaml::{Document, Pieces};
use k8s_types::{AnyObject, KindInfo};
use k8s_types_validate::Validator;

use super::judge::{self, Subject};
use super::variables;
use crate::definitions::{Definition, Definitions};
use crate::folders::{Input, Role, strays};
use crate::input::{self, Item, body};
use crate::lifecycle::{self, Release};
use crate::objects::{Identity, fits_as_tree, too_large};
use crate::report::{Excerpt, Finding, Level, Reason, Report};
use crate::strict;

#[derive(Default)]
pub struct Settings {
    pub validates: bool,
    pub target: Option<Release>,
    pub shows_source: bool,
    pub old: crate::twins::Twins,
    pub manager: Option<String>,
}

pub struct Checked {
    input: Input,
    pub report: Report,
    pub is_skipped: bool,
    pub has_object: bool,
    /// Whether an object was checked with what a kustomization adds.
    pub is_completed: bool,
    pub definitions: Vec<Definition>,
    /// The objects so far, each with the file or the value of a dump that it is in.
    names: HashSet<String>,
    /// The documents with custom resources. They wait until every file has given its definitions.
    waiting: Vec<(String, Pieces)>,
}

impl Checked {
    pub fn new(input: Input) -> Self {
        Self {
            is_skipped: input.role == Role::Skipped,
            input,
            report: Report::holding(),
            has_object: false,
            is_completed: false,
            definitions: Vec::new(),
            names: HashSet::new(),
            waiting: Vec::new(),
        }
    }

    pub fn check(&mut self, settings: &Settings) {
        if self.is_skipped {
            return;
        }
        let is_named = self.input.role == Role::Named;
        let (mut report, mut is_empty, mut has_manifest) = (Report::holding(), true, is_named);
        for (file, item) in input::open(&self.input.path) {
            is_empty = false;
            let is_manifest = match report.check(&file, item) {
                Some(Item::Text(text)) if !is_named && strays::is_another_tools(text.head()) => false,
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
            report.warn(Reason::NO_DOCUMENT, &input::name(&self.input.path), None, input::NO_DOCUMENT);
        }
        // A stray document among manifests is a mistake, but a file of nothing else is no manifest.
        self.is_skipped = !is_empty && !has_manifest;
        self.has_object &= !self.is_skipped;
        self.report = if self.is_skipped { Report::holding() } else { report };
        self.names = HashSet::new();
    }

    fn text(&mut self, text: Pieces, file: String, settings: &Settings, report: &mut Report) {
        let (is_patch, mut waits) = (self.input.role == Role::Patch, false);
        each_piece(&text, &file, settings, report, |document, report| {
            let name = document.type_name();
            // A patch's target may say what it is.
            if is_patch && (name.kind().is_empty() || name.api_version().is_empty()) {
                return;
            }
            let mut found = Report::holding();
            strict::check(document, &file, &mut found, &mut |document, object, report| {
                waits |= self.object(document, object, &file, settings, report);
            });
            let kept = found.held.into_iter().filter(|it| !(is_patch && strays::is_directive(it.location.path())));
            kept.for_each(|finding| report.add(finding));
        });
        self.waiting.extend(waits.then_some((file, text)));
    }

    /// Says whether it has to wait for the definitions.
    fn object(
        &mut self,
        document: &Document,
        object: Option<AnyObject>,
        file: &str,
        settings: &Settings,
        report: &mut Report,
    ) -> bool {
        let name = document.type_name();
        let name = (name.api_version(), name.kind());
        self.has_object = true;
        lifecycle::check_version(name, settings.target, file, || document.location_of("apiVersion"), report);
        lifecycle::check_kind(document, true, settings.target, file, report);
        if self.input.role == Role::Patch {
            return false;
        }
        let is_built_in = KindInfo::find(name.0, name.1).is_some();
        let object = object.or_else(|| is_built_in.then(|| document.decode().ok())?);
        let identity = object.as_ref().map_or_else(|| Identity::of(document), Identity::of_object);
        self.note(&identity, object.as_ref(), Some(document), file, report);
        if !settings.validates {
            return is_custom_resource(document)
                && lifecycle::misspelt_group(lifecycle::group(name.0), name.1).is_some();
        }
        if !fits_as_tree(document) {
            report.refuse(Reason::LIMIT, file, Some(&document.location()), too_large(0));
            return false;
        }
        if let Some(object) = object {
            self.validate(&Validator::new(), object, Some(document), file, settings, report);
        }
        is_custom_resource(document)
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
        let mut inspect = |object: AnyObject, place: &str, report: &mut Report| {
            self.has_object = true;
            // A watch repeats its objects, so each body stands by itself.
            self.note(&Identity::default(), Some(&object), None, place, report);
            if settings.validates {
                self.validate(&Validator::new(), object, None, place, settings, report);
            }
        };
        if head.is_some() || is_list {
            body::inspect_items(bytes, true, file, report, &mut |index, item, report| {
                inspect(item, &format!("{file}[item {index}]"), report);
            });
        } else {
            inspect(object, file, report);
        }
    }

    /// Keeps a definition, and warns of an object that was there before.
    fn note(
        &mut self,
        identity: &Identity,
        object: Option<&AnyObject>,
        document: Option<&Document>,
        file: &str,
        report: &mut Report,
    ) {
        let location = || document.map(Document::location);
        if let Some(crd) = object.and_then(AnyObject::downcast_ref::<CustomResourceDefinition>) {
            self.definitions.push(Definition { crd: crd.clone(), file: file.into(), location: location() });
        }
        let [group, kind, name] = identity.group_kind_and_name();
        if !name.is_empty() && !self.names.insert([group, kind, &identity.namespace, name].join("/")) {
            let problem = format!("{identity} is here twice, and the later one overwrites the earlier");
            report.warn(Reason::DUPLICATE_OBJECT, file, location().as_ref(), problem);
        }
    }

    fn validate(
        &mut self,
        validator: &Validator,
        object: AnyObject,
        document: Option<&Document>,
        file: &str,
        settings: &Settings,
        report: &mut Report,
    ) {
        let subject = Subject { settings, object, document, file, additions: &self.input.additions };
        self.is_completed |= judge::validate(validator, subject, report);
    }

    pub fn check_custom_resources(&mut self, definitions: &Definitions, validator: &Validator, settings: &Settings) {
        let mut report = std::mem::replace(&mut self.report, Report::holding());
        for (file, text) in std::mem::take(&mut self.waiting) {
            each_piece(&text, &file, settings, &mut report, |piece, report| {
                for document in crate::objects::flattened(piece).iter().filter(|it| is_custom_resource(it)) {
                    // One that does not decode, or is too large, has had its error.
                    if !definitions.refuses_name(document, &file, report)
                        && settings.validates
                        && fits_as_tree(document)
                        && let Ok(object) = document.decode()
                    {
                        self.validate(validator, object, Some(document), &file, settings, report);
                    }
                }
            });
        }
        self.report = report;
        // The findings of one value of a dump stay together, since their lines count from its start.
        for findings in self.report.held.chunk_by_mut(|one, next| one.file == next.file) {
            findings.sort_by_key(|it| (it.location.line(), it.location.column()));
        }
    }

    /// For a file under `--crd`: what may have kept a definition from being read.
    pub fn into_failures(self) -> impl Iterator<Item = Finding> {
        self.report.held.into_iter().filter(|finding| finding.level == Level::Error)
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
        variables::excuse(&mut report.held[before..], &document);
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
