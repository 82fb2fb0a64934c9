//! Checking one file.

use std::collections::HashSet;
use std::ops::ControlFlow;

use k8s_types::KindInfo;
use k8s_types::yaml::{Document, Pieces};
use k8s_types_validate::Validator;

use super::found::Found;
use super::variables;
use crate::cores;
use crate::definitions::{Definition, Definitions};
use crate::folders::{Input, Role, strays};
use crate::input::{self, Item, body};
use crate::lifecycle::{self, Release};
use crate::report::{Excerpt, Finding, Level, Reason, Report};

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
    pub is_skipped: bool,
    pub totals: Totals,
    /// The documents with custom resources. They wait until every file has given its definitions.
    waiting: Vec<(String, Pieces)>,
}

/// What was found in all the documents and parts of a file.
#[derive(Default)]
pub struct Totals {
    pub findings: Vec<Finding>,
    pub has_object: bool,
    pub is_completed: bool,
    pub definitions: Vec<Definition>,
    waits: bool,
    /// The keys of the objects so far.
    names: HashSet<String>,
}

impl Totals {
    fn add(&mut self, found: Found<'_>) {
        self.has_object |= found.has_object;
        self.is_completed |= found.is_completed;
        self.waits |= found.waits;
        self.definitions.extend(found.definitions);
        for mut finding in found.report.held {
            if finding.reason != Reason::DUPLICATE_OBJECT
                || !self.names.insert(finding.field.take().unwrap_or_default())
            {
                self.findings.push(finding);
            }
        }
    }
}

impl Checked {
    pub fn new(input: Input) -> Self {
        Self { is_skipped: input.role == Role::Skipped, input, totals: Totals::default(), waiting: Vec::new() }
    }

    pub fn check(&mut self, settings: &Settings) {
        if self.is_skipped {
            return;
        }
        let is_named = self.input.role == Role::Named;
        let (mut is_empty, mut has_manifest) = (true, is_named);
        for (file, item) in input::open(&self.input.path) {
            is_empty = false;
            has_manifest |= match item {
                Ok(Item::Text(text)) if !is_named && strays::is_another_tools(text.head()) => false,
                Ok(Item::Text(text)) => {
                    let is_manifest = has_manifest || strays::looks_like_manifest(text.head());
                    self.text(&text, &file, settings, |found, document| found.text(document));
                    self.waiting.extend(std::mem::take(&mut self.totals.waits).then_some((file, text)));
                    is_manifest
                }
                Ok(Item::Protobuf(bytes) | Item::Event(_, bytes)) => {
                    self.body(&bytes, &file, settings);
                    true
                }
                Err(error) => {
                    self.report(|report| report.failure(&file, error));
                    true
                }
            };
        }
        if is_empty {
            let file = input::name(&self.input.path);
            self.report(|report| report.warn(Reason::NO_DOCUMENT, &file, None, input::NO_DOCUMENT));
        }
        // A stray document among manifests is a mistake, but a file of nothing else is no manifest.
        self.is_skipped = !is_empty && !has_manifest;
        if self.is_skipped {
            (self.totals, self.waiting) = Default::default();
        }
        self.totals.names = HashSet::new();
    }

    fn report<T>(&mut self, find: impl FnOnce(&mut Report) -> T) -> T {
        let mut report = Report::holding();
        let result = find(&mut report);
        self.totals.findings.extend(report.held);
        result
    }

    /// Gives `check` the document, and then each item of a long list.
    fn text(
        &mut self,
        text: &Pieces,
        file: &str,
        settings: &Settings,
        check: impl Fn(&mut Found<'_>, &Document) + Sync,
    ) {
        let (mut found, before) = (Found::new(&self.input, file, settings), self.totals.findings.len());
        check(&mut found, text.head());
        variables::excuse(&mut found.report.held, text.head());
        self.totals.add(found);
        if settings.shows_source {
            Excerpt::add_to(&mut self.totals.findings[before..], text.head());
        }
        let check_part = |part| {
            let mut found = Found::new(&self.input, file, settings);
            if let Some(part) = found.report.check::<Document>(file, part) {
                part.items().iter().flatten().for_each(|item| check(&mut found, item));
                variables::excuse(&mut found.report.held, &part);
            }
            found
        };
        cores::over_parts(text, check_part, |found| {
            self.totals.add(found);
            ControlFlow::Continue(())
        });
    }

    fn body(&mut self, bytes: &[u8], file: &str, settings: &Settings) {
        let long_list = body::List::long(bytes);
        let head = long_list.as_ref().map(body::List::head);
        let decoded = input::decode_body(head.as_deref().unwrap_or(bytes), true);
        let Some(object) = self.report(|report| report.check(file, decoded)) else { return };
        let name = (object.api_version(), object.kind());
        self.report(|report| lifecycle::check_version(name, settings.target, file, || None, report));
        let is_list = object.metadata().is_none()
            && KindInfo::find(name.0, name.1.trim_end_matches("List")).is_some_and(|it| it.plural.is_some());
        let check_items = |list: &[u8], first: usize| {
            let (mut found, mut undecoded) = (Found::new(&self.input, file, settings), Report::holding());
            body::inspect_items(list, true, file, &mut undecoded, &mut |at, item, _| {
                found.body(item, Some(first + at))
            });
            (found, !undecoded.held.is_empty())
        };
        let mut has_bad_item = false;
        let mut add = |(found, is_bad): (Found<'_>, bool)| {
            has_bad_item |= is_bad;
            self.totals.add(found);
            ControlFlow::Continue(())
        };
        if let Some(list) = long_list {
            let parts = list.parts();
            cores::in_order("parts", parts.len(), |at| check_items(&list.with_items(parts[at].1), parts[at].0), add);
        } else if is_list {
            _ = add(check_items(bytes, 0));
        } else {
            let mut found = Found::new(&self.input, file, settings);
            found.body(object, None);
            _ = add((found, false));
        }
        if has_bad_item {
            self.report(|report| body::report_on_items(bytes, true, false, file, report));
        }
    }

    pub fn check_custom_resources(&mut self, definitions: &Definitions, validator: &Validator, settings: &Settings) {
        for (file, text) in std::mem::take(&mut self.waiting) {
            self.text(&text, &file, settings, |found, piece| found.custom_resources(piece, definitions, validator));
        }
        // The findings of one value of a dump stay together, since their lines count from its start.
        for findings in self.totals.findings.chunk_by_mut(|one, next| one.file == next.file) {
            findings.sort_by_key(|it| (it.location.line(), it.location.column()));
        }
    }

    /// For a file under `--crd`: what may have kept a definition from being read.
    pub fn into_failures(self) -> impl Iterator<Item = Finding> {
        self.totals.findings.into_iter().filter(|finding| finding.level == Level::Error)
    }
}
