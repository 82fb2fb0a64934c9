//! Checking one document, or one part of a long list. The parts of a list are checked side by side.

use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::yaml::Document;
use k8s_types::{AnyObject, KindInfo};
use k8s_types_validate::Validator;

use super::file::Settings;
use super::judge::{self, Subject};
use crate::definitions::{Definition, Definitions};
use crate::folders::{Input, Role, strays};
use crate::lifecycle;
use crate::objects::{Identity, fits_as_tree, flattened, too_large};
use crate::report::{Finding, Level, Reason, Report};
use crate::strict;

pub struct Found<'a> {
    input: &'a Input,
    /// The file, or the value of a dump.
    file: &'a str,
    settings: &'a Settings,
    /// Every named object has a finding that it is a duplicate, with its key as the field. The file drops the wrong ones.
    pub report: Report,
    pub has_object: bool,
    /// Whether an object was checked with what a kustomization adds.
    pub is_completed: bool,
    /// Whether an object has to wait for the definitions.
    pub waits: bool,
    pub definitions: Vec<Definition>,
}

impl<'a> Found<'a> {
    pub fn new(input: &'a Input, file: &'a str, settings: &'a Settings) -> Self {
        let (report, definitions) = (Report::holding(), Vec::new());
        Self { input, file, settings, report, has_object: false, is_completed: false, waits: false, definitions }
    }

    pub fn text(&mut self, document: &Document) {
        let is_patch = self.input.role == Role::Patch;
        // A patch's target may say what it is.
        if is_patch.then(|| document.type_name()).is_some_and(|it| it.kind().is_empty() || it.api_version().is_empty())
        {
            return;
        }
        let mut found = Report::holding();
        strict::check(document, self.file, &mut found, &mut |document, object, report| {
            self.object(document, object, report)
        });
        found.held.retain(|it| !(is_patch && strays::is_directive(it.location.path())));
        self.report.absorb(found);
    }

    fn object(&mut self, document: &Document, object: Option<AnyObject>, report: &mut Report) {
        let (file, settings, name) = (self.file, self.settings, document.type_name());
        let name = (name.api_version(), name.kind());
        self.has_object = true;
        lifecycle::check_version(name, settings.target, file, || document.location_of("apiVersion"), report);
        if object.is_none() {
            lifecycle::check_kind(document, true, settings.target, file, report);
        }
        if self.input.role == Role::Patch {
            return;
        }
        let is_built_in = KindInfo::find(name.0, name.1).is_some();
        let object = object.or_else(|| is_built_in.then(|| document.decode().ok())?);
        let identity = object.as_ref().map_or_else(|| Identity::of(document), Identity::of_object);
        object.iter().for_each(|object| self.keep_definition(object, Some(document), file));
        let [group, kind, own_name] = identity.group_kind_and_name();
        if !own_name.is_empty() {
            let problem = format!("{identity} is here twice, and the later one overwrites the earlier");
            let finding = Finding::new(Level::Warning, file, Some(&document.location()), problem);
            let field = Some([group, kind, &identity.namespace, own_name].join("/"));
            report.add(Finding { reason: Reason::DUPLICATE_OBJECT, field, ..finding });
        }
        if !settings.validates {
            self.waits |=
                is_custom_resource(name) && lifecycle::misspelt_group(lifecycle::group(name.0), name.1).is_some();
        } else if !fits_as_tree(document) {
            report.refuse(Reason::LIMIT, file, Some(&document.location()), too_large(0));
        } else {
            self.waits |= is_custom_resource(name);
            object
                .into_iter()
                .for_each(|object| self.validate(&Validator::new(), object, Some(document), file, report));
        }
    }

    /// An object from protobuf, which is given back unless validation takes it. A watch repeats its objects, so none is
    /// a duplicate.
    pub fn body(&mut self, object: AnyObject, index: Option<usize>) -> Option<AnyObject> {
        let place = index.map_or_else(|| self.file.to_owned(), |index| format!("{}[item {index}]", self.file));
        self.has_object = true;
        self.keep_definition(&object, None, &place);
        if !self.settings.validates {
            return Some(object);
        }
        let mut report = Report::holding();
        self.validate(&Validator::new(), object, None, &place, &mut report);
        self.report.absorb(report);
        None
    }

    pub fn custom_resources(&mut self, piece: &Document, definitions: &Definitions, validator: &Validator) {
        let mut report = Report::holding();
        for document in flattened(piece) {
            let name = document.type_name();
            // One that does not decode, or is too large, has had its error.
            if is_custom_resource((name.api_version(), name.kind()))
                && !definitions.refuses_name(&document, self.file, &mut report)
                && self.settings.validates
                && fits_as_tree(&document)
                && let Ok(object) = document.decode()
            {
                self.validate(validator, object, Some(&document), self.file, &mut report);
            }
        }
        self.report.absorb(report);
    }

    fn keep_definition(&mut self, object: &AnyObject, document: Option<&Document>, file: &str) {
        if let Some(crd) = object.downcast_ref::<CustomResourceDefinition>() {
            let location = document.map(Document::location);
            self.definitions.push(Definition { crd: crd.clone(), file: file.into(), location });
        }
    }

    fn validate(
        &mut self,
        validator: &Validator,
        object: AnyObject,
        document: Option<&Document>,
        file: &str,
        report: &mut Report,
    ) {
        let subject = Subject { settings: self.settings, object, document, file, additions: &self.input.additions };
        self.is_completed |= judge::validate(validator, subject, report);
    }
}

fn is_custom_resource((api_version, kind): (&str, &str)) -> bool {
    lifecycle::group(api_version).contains('.') && !kind.is_empty() && KindInfo::find(api_version, kind).is_none()
}
