//! The schema as the passes see it: Go's field model, with inline structs flattened.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use protox::prost_reflect::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor};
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

impl Schema {
    pub fn new(pool: &DescriptorPool, index: &[Entry]) -> Result<Self> {
        let mut schema = Self { files: Vec::new(), by_full_name: BTreeMap::new(), kinds: Vec::new() };
        for entry in index.iter().filter(|entry| entry.is_enabled()) {
            let file = pool.get_file_by_name(&entry.file).ok_or_else(|| format!("{} was not compiled", entry.file))?;
            let messages = file.messages().map(|message| Message::new(&message)).collect::<Result<Vec<_>>>()?;
            for (at, message) in messages.iter().enumerate() {
                schema.by_full_name.insert(message.full_name.clone(), (schema.files.len(), at));
            }
            schema.files.push(File { entry: entry.clone(), options: Options::new(&file.options()), messages });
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
    fn new(descriptor: &MessageDescriptor) -> Result<Self> {
        let options = Options::new(&descriptor.options());
        let mut message = Self {
            name: descriptor.name().into(),
            full_name: descriptor.full_name().into(),
            ident: format_ident!("{}", descriptor.name()),
            json_only: options.flag("json_only"),
            is_array: options.flag("array"),
            options,
            fields: Vec::new(),
            inline: Vec::new(),
        };
        message.add_fields(descriptor, 0)?;
        Ok(message)
    }

    fn add_fields(&mut self, descriptor: &MessageDescriptor, holder: u8) -> Result<()> {
        // The descriptor's own iterator goes by number, not by declaration.
        let declared = descriptor.descriptor_proto().field.iter();
        for (position, field) in declared.filter_map(|field| descriptor.get_field(field.number() as u32)).enumerate() {
            let options = Options::new(&field.options());
            match field.kind() {
                Kind::Message(inner) if options.flag("inline") => {
                    self.inline.push(Inline { number: field.number(), parent: holder });
                    self.add_fields(&inner, self.inline.len().try_into()?)?;
                }
                _ => self.fields.push(Field::new(&field, options, holder, position)?),
            }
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

    pub fn is_kind(&self) -> bool {
        self.options.flag("kind")
    }

    pub fn field(&self, json_name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.json_name == json_name)
    }
}

impl Field {
    fn new(descriptor: &FieldDescriptor, options: Options, holder: u8, position: usize) -> Result<Self> {
        let (shape, kind) = match descriptor.kind() {
            Kind::Message(entry) if descriptor.is_map() => (Shape::Map, entry.map_entry_value_field().kind()),
            kind if descriptor.is_list() => (Shape::List, kind),
            kind if options.flag("pointer") => (Shape::Pointer, kind),
            kind => (Shape::Value, kind),
        };
        let json_name = options.text("json").unwrap_or(descriptor.name()).to_owned();
        Ok(Self {
            ident: names::field(&json_name),
            proto_name: descriptor.name().into(),
            json_name,
            number: descriptor.number(),
            holder,
            shape,
            ty: Type::new(&kind)
                .ok_or_else(|| format!("{} has a type that Kubernetes does not use", descriptor.full_name()))?,
            options,
            declared_in: descriptor.parent_message().full_name().into(),
            position,
        })
    }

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
