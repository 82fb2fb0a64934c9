//! What this crate's JSON functions and its serde impls tell each other.
//!
//! Serde has no channel for options, and a user's own types may stand between the two, so it goes by thread-locals.
//! None outlives the call that set it.

use std::cell::{Cell, RefCell};

use super::Style;
use crate::json::writer::Writer;
use crate::schema::MessageInfo;
use crate::{DecodeOptions, Error, KindInfo, Str};

/// The options and the remaining size of a running `json::from_slice`.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) options: DecodeOptions,
    pub(crate) size_limit: usize,
    pub(crate) spent: usize,
}

/// The error of a value that was decoded by a call of its own. Serde can carry only its text.
pub(crate) struct InnerError {
    /// It has a path, and no other place.
    pub(crate) error: Error,
    /// From the start of the value, if the inner call read the input's own bytes.
    pub(crate) offset: Option<usize>,
}

type UnknownKeys = Vec<(Str, &'static MessageInfo)>;

thread_local! {
    static SETTINGS: Cell<Option<Settings>> = const { Cell::new(None) };
    static ENTERED_KIND: Cell<Option<&'static KindInfo>> = const { Cell::new(None) };
    static UNKNOWN_KEYS: RefCell<UnknownKeys> = const { RefCell::new(Vec::new()) };
    static INNER_ERROR: Cell<Option<Box<InnerError>>> = const { Cell::new(None) };
    static STYLE: Cell<Style> = const { Cell::new(Style::Go) };
    static LENT_WRITER: Cell<Option<Writer>> = const { Cell::new(None) };
}

/// One call of a JSON function. Dropping it restores the call around it, if there is one.
pub(crate) struct Session {
    outer: Option<Settings>,
    outer_keys: Option<UnknownKeys>,
}

pub(crate) struct Report {
    pub(crate) over_size_limit: bool,
    /// Unknown keys that the deserializer did not see go by.
    pub(crate) unplaced_keys: UnknownKeys,
    pub(crate) inner_error: Option<Box<InnerError>>,
}

impl Session {
    pub(crate) fn begin(options: &DecodeOptions, input_len: usize) -> Self {
        ENTERED_KIND.set(None);
        let settings = Settings { options: *options, size_limit: options.size_limit(input_len), spent: 0 };
        Self { outer: SETTINGS.replace(Some(settings)), outer_keys: options.strict.then(take_unknown_keys) }
    }

    pub(crate) fn end(self) -> Report {
        Report {
            over_size_limit: settings().is_some_and(|settings| settings.spent > settings.size_limit),
            unplaced_keys: if self.outer_keys.is_some() { take_unknown_keys() } else { Vec::new() },
            inner_error: INNER_ERROR.try_with(Cell::take).unwrap_or_default(),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        SETTINGS.set(self.outer);
        if let Some(outer_keys) = self.outer_keys.take() {
            let _ = UNKNOWN_KEYS.try_with(|keys| keys.replace(outer_keys));
        }
    }
}

fn take_unknown_keys() -> UnknownKeys {
    UNKNOWN_KEYS.try_with(RefCell::take).unwrap_or_default()
}

pub(crate) fn settings() -> Option<Settings> {
    SETTINGS.get()
}

pub(crate) fn set_spent(spent: usize) {
    SETTINGS.set(settings().map(|settings| Settings { spent, ..settings }));
}

pub(crate) fn note_inner_error(inner: InnerError) {
    if settings().is_some() {
        let _ = INNER_ERROR.try_with(|noted| noted.set(Some(Box::new(inner))));
    }
}

/// Says which kind is about to be read. The deserializer takes it if that turns out to be the whole input.
pub(crate) fn enter_kind(kind: Option<&'static KindInfo>) {
    ENTERED_KIND.set(kind);
}

pub(crate) fn take_entered_kind() -> Option<&'static KindInfo> {
    ENTERED_KIND.take()
}

/// In strict mode, says that the key just read is not a field of `info`.
pub(crate) fn note_unknown_key(key: &Str, info: &'static MessageInfo) {
    let _ = UNKNOWN_KEYS.try_with(|keys| keys.borrow_mut().push((key.clone(), info)));
}

pub(crate) fn take_unknown_key(key: &str) -> Option<&'static MessageInfo> {
    let taken = UNKNOWN_KEYS.try_with(|keys| keys.borrow_mut().pop_if(|(noted, _)| noted == key));
    taken.ok().flatten().map(|(_, info)| info)
}

/// Makes a writer's style known to the structs that it cannot be lent to.
pub(crate) fn with_style<R>(style: Style, during: impl FnOnce() -> R) -> R {
    struct Restore(Style);
    impl Drop for Restore {
        fn drop(&mut self) {
            STYLE.set(self.0);
        }
    }
    let _restore = Restore(STYLE.replace(style));
    during()
}

/// The running writer's style if `S` is one of serde's adapters around it, as for `flatten`, and otherwise Go's.
pub(crate) fn style_under<S: serde::Serializer>() -> Style {
    // An adapter shows only by its error type, which is not `'static` and so has no `TypeId`.
    let is_ours = std::any::type_name::<S::Error>() == std::any::type_name::<crate::fault::Fault>();
    if is_ours { STYLE.get() } else { Style::Go }
}

pub(crate) fn lend_writer<R>(writer: &mut Writer, during: impl FnOnce() -> R) -> R {
    let _ = LENT_WRITER.try_with(|lent| lent.set(Some(std::mem::take(writer))));
    let result = during();
    if let Ok(Some(returned)) = LENT_WRITER.try_with(Cell::take) {
        *writer = returned;
    }
    result
}

/// Runs `write` if a writer is lent, and says whether one was.
pub(crate) fn with_lent_writer(write: impl FnOnce(&mut Writer)) -> bool {
    let Ok(Some(mut writer)) = LENT_WRITER.try_with(Cell::take) else { return false };
    write(&mut writer);
    LENT_WRITER.set(Some(writer));
    true
}
