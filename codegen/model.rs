//! The schema as the passes see it: Go's field model, with inline structs flattened.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use prost_types::field_descriptor_proto::Label;
use prost_types::{DescriptorProto, FieldDescriptorProto, FileDescriptorProto};
use quote::{ToTokens, format_ident, quote};

use super::index::Entry;
use super::names;
use super::options::Options;
use super::output::Result;
use super::types::Type;

pub struct Schema {
    pub files: Vec<File>,
    /// The positions of each message's file, and of the message in it.
    by_full_name: BTreeMap<String, (usize, usize)>,
    /// The full names of the kinds, sorted by kind and then apiVersion.
    pub kinds: Vec<String>,
}

pub struct File {
    pub entry: Entry,
    pub options: Options,
    pub messages: Vec<Message>,
}

pub struct Message {
    pub name: String,
    pub full_name: String,
    pub ident: Ident,
    pub options: Options,
    pub json_only: bool,
    pub is_array: bool,
    /// In JSON order.
    pub fields: Vec<Field>,
    /// Holder `n` is at `n - 1`.
    pub inline: Vec<Inline>,
}

pub struct Inline {
    pub number: u32,
    pub parent: u8,
}

pub struct Field {
    pub proto_name: String,
    pub json_name: String,
    pub ident: Ident,
    pub number: u32,
    pub holder: u8,
    pub shape: Shape,
    pub ty: Type,
    pub options: Options,
    /// The message that declares it, which for the field of an inline struct is that struct.
    pub declared_in: String,
    /// Its position there.
    pub position: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Value,
    Pointer,
    List,
    Map,
}

/// By full name.
type Descriptors<'a> = BTreeMap<String, &'a DescriptorProto>;

impl Schema {
    pub fn new(entries: &[&Entry], files: &[FileDescriptorProto]) -> Result<Self> {
        let full_name =
            |file: &FileDescriptorProto, message: &DescriptorProto| format!("{}.{}", file.package(), message.name());
        let all: Descriptors<'_> =
            files.iter().flat_map(|file| file.message_type.iter().map(|it| (full_name(file, it), it))).collect();
        let mut schema = Self { files: Vec::new(), by_full_name: BTreeMap::new(), kinds: Vec::new() };
        for (&entry, file) in entries.iter().zip(files) {
            let messages = file.message_type.iter().map(|message| Message::new(full_name(file, message), &all));
            let messages = messages.collect::<Result<Vec<_>>>()?;
            for (at, message) in messages.iter().enumerate() {
                schema.by_full_name.insert(message.full_name.clone(), (schema.files.len(), at));
            }
            let options = file.options.as_ref().map(|it| Options::new(&it.uninterpreted_option)).unwrap_or_default();
            schema.files.push(File { entry: entry.clone(), options, messages });
        }
        for (_, message) in schema.messages() {
            let mut targets = message.fields.iter().filter_map(|field| field.ty.message_name());
            if let Some(missing) = targets.find(|name| !schema.by_full_name.contains_key(*name)) {
                return Err(format!("{} needs {missing}, whose feature is off", message.full_name).into());
            }
        }
        let mut kinds: Vec<_> = schema.messages().filter(|(_, message)| message.is_kind()).collect();
        kinds.sort_by_key(|(file, message)| (&message.name, file.group_version(message).2));
        schema.kinds = kinds.iter().map(|(_, message)| message.full_name.clone()).collect();
        Ok(schema)
    }

    pub fn messages(&self) -> impl Iterator<Item = (&File, &Message)> {
        let mounted = self.files.iter().filter(|file| file.entry.is_mounted());
        mounted.flat_map(|file| file.messages.iter().map(move |message| (file, message)))
    }

    pub fn find(&self, full_name: &str) -> Option<(&File, &Message)> {
        self.by_full_name.get(full_name).map(|&(file, at)| (&self.files[file], &self.files[file].messages[at]))
    }

    /// The generated message that a field holds.
    pub fn target(&self, field: &Field) -> Option<&Message> {
        let Type::Message(name) = &field.ty else { return None };
        self.find(name).map(|(_, message)| message)
    }

    /// The path of an item that lives beside a message, or of the message itself.
    pub fn path_beside(&self, full_name: &str, item: &Ident) -> TokenStream {
        let module = self.find(full_name).map(|(file, _)| file.entry.module_path());
        quote!(crate::messages::#module::#item)
    }

    pub fn path_of(&self, message: &Message) -> TokenStream {
        self.path_beside(&message.full_name, &message.ident)
    }

    /// A value type goes by its bare name.
    pub fn rust_type(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Bool => quote!(bool),
            Type::Int32 => quote!(i32),
            Type::Int64 => quote!(i64),
            Type::Double => quote!(f64),
            Type::Bytes => quote!(ByteString),
            Type::Str | Type::Value(_) => ty.variant().into_token_stream(),
            Type::Raw(name) | Type::Message(name) => self.path_beside(name, &format_ident!("{}", names::last(name))),
        }
    }
}

impl File {
    /// The group, version and apiVersion that one of its kinds is written with.
    pub fn group_version(&self, message: &Message) -> (&str, &str, &str) {
        if message.options.flag("any_version") {
            return ("", "v1", "v1");
        }
        (self.options.text("group").unwrap_or_default(), &self.entry.version, &self.entry.api_version)
    }
}

impl Message {
    fn new(full_name: String, all: &Descriptors<'_>) -> Result<Self> {
        let descriptor = all[&full_name];
        let options = descriptor.options.as_ref().map(|it| Options::new(&it.uninterpreted_option)).unwrap_or_default();
        let mut message = Self {
            name: descriptor.name().into(),
            full_name: full_name.clone(),
            ident: format_ident!("{}", descriptor.name()),
            json_only: options.flag("json_only"),
            is_array: options.flag("array"),
            options,
            fields: Vec::new(),
            inline: Vec::new(),
        };
        message.add_fields(&full_name, 0, all)?;
        Ok(message)
    }

    fn add_fields(&mut self, from: &str, holder: u8, all: &Descriptors<'_>) -> Result<()> {
        let message = all.get(from).ok_or_else(|| format!("{} needs {from}, whose feature is off", self.full_name))?;
        for (position, descriptor) in message.field.iter().enumerate() {
            let options =
                descriptor.options.as_ref().map(|it| Options::new(&it.uninterpreted_option)).unwrap_or_default();
            let number = descriptor.number().try_into()?;
            if options.flag("inline") {
                self.inline.push(Inline { number, parent: holder });
                self.add_fields(descriptor.type_name().trim_start_matches('.'), self.inline.len().try_into()?, all)?;
                continue;
            }
            let (proto_name, (shape, value)) = (descriptor.name().to_owned(), shape_of(descriptor, message, &options));
            let ty = Type::new(value)
                .ok_or_else(|| format!("{from}.{proto_name} has a type that Kubernetes does not use"))?;
            let json_name = options.text("json").unwrap_or(&proto_name).to_owned();
            let (ident, declared_in) = (names::field(&json_name), from.into());
            self.fields.push(Field {
                proto_name,
                json_name,
                ident,
                number,
                holder,
                shape,
                ty,
                options,
                declared_in,
                position,
            });
        }
        Ok(())
    }

    pub fn as_type(&self) -> Type {
        Type::of_message(&self.full_name)
    }

    /// The others are written by hand.
    pub fn is_struct(&self) -> bool {
        matches!(self.as_type(), Type::Message(_))
    }

    pub fn is_list_items(&self, field: &Field) -> bool {
        self.is_kind() && field.json_name == "items"
    }

    /// Whether plain serde writes the field even if it is not set. Zero is a usual value for these, those who read
    /// them require it, and their structs are only ever sent whole.
    pub fn always_sends(&self, field: &Field) -> bool {
        const FIELDS: [(&str, &str); 4] =
            [("AdmissionResponse", "allowed"), ("Condition", "message"), ("HTTPHeader", "value"), ("Sysctl", "value")];
        FIELDS.contains(&(&self.name, &field.json_name))
    }

    pub fn is_kind(&self) -> bool {
        self.options.flag("kind")
    }

    pub fn field(&self, json_name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.json_name == json_name)
    }
}

/// With the field that has the type of its values.
fn shape_of<'a>(
    field: &'a FieldDescriptorProto,
    message: &'a DescriptorProto,
    options: &Options,
) -> (Shape, &'a FieldDescriptorProto) {
    let entry = message.nested_type.iter().find(|entry| entry.name() == names::last(field.type_name()));
    match entry.and_then(|entry| entry.field.last()) {
        Some(value) => (Shape::Map, value),
        None if field.label() == Label::Repeated => (Shape::List, field),
        None if options.flag("pointer") => (Shape::Pointer, field),
        None => (Shape::Value, field),
    }
}

impl Field {
    /// Go tells a nil list, map, byte string or array wrapper from others; here empty stands for nil.
    pub fn is_nil_when_empty(&self, schema: &Schema) -> bool {
        let is_array = schema.target(self).is_some_and(|message| message.is_array);
        matches!(self.shape, Shape::List | Shape::Map)
            || (self.shape == Shape::Value && (self.ty == Type::Bytes || is_array))
    }

    /// Whether JSON leaves it out at its zero value. `omitempty` never drops a struct.
    pub fn omits_empty(&self, schema: &Schema) -> bool {
        let is_struct = self.shape == Shape::Value
            && matches!(self.ty, Type::Value(_) | Type::Raw(_) | Type::Message(_))
            && !self.is_nil_when_empty(schema);
        self.options.flag("omitzero") || (self.options.flag("omitempty") && !is_struct)
    }
}
