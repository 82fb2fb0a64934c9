//! A serde serializer that gives Go's bytes for types that are not ours.

use serde::Serialize;
use serde::ser;

use super::Writer;
use crate::codecs::json::{DIRECT_TOKEN, Style, call_state};
use crate::syntax::{Fault, Node};

type Result<T = ()> = std::result::Result<T, Fault>;

/// An open list or object, with the brackets that end it.
pub struct Compound<'a> {
    writer: &'a mut Writer,
    brackets: &'static [u8],
    /// The writer's style outside it.
    outer_style: Style,
    /// Where the member under way starts, if members that are not set are left out.
    optional_member: Option<usize>,
}

impl Writer {
    fn compound(&mut self, variant: Option<&str>, is_object: bool) -> Result<Compound<'_>> {
        if let Some(variant) = variant {
            self.out.push(b'{');
            self.key(variant);
        }
        self.out.push(if is_object { b'{' } else { b'[' });
        let brackets = if is_object { b"}}" } else { b"]}" };
        let outer_style = self.style;
        if !is_object && outer_style == (Style::Partial { merges_items: false }) {
            self.style = Style::Apply;
        }
        let brackets = &brackets[..=usize::from(variant.is_some())];
        Ok(Compound { writer: self, brackets, outer_style, optional_member: None })
    }

    fn fields(&mut self, variant: Option<&str>) -> Result<Compound<'_>> {
        let optional_member = matches!(self.style, Style::Apply | Style::Partial { .. }).then_some(0);
        Ok(Compound { optional_member, ..self.compound(variant, true)? })
    }
}

macro_rules! scalars {
    ($write:ident: $($method:ident($ty:ty))*) => {$(
        fn $method(self, value: $ty) -> Result {
            self.$write(value);
            Ok(())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    scalars!(integer: serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128));
    scalars!(integer: serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128));
    scalars!(float: serialize_f32(f32) serialize_f64(f64));
    scalars!(str: serialize_str(&str));

    fn serialize_bool(self, value: bool) -> Result {
        self.literal(if value { "true," } else { "false," });
        Ok(())
    }

    fn serialize_char(self, value: char) -> Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.serialize_str(&crate::values::byte_string::ByteString::from(bytes).to_base64())
    }

    fn serialize_none(self) -> Result {
        self.note_next(false);
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let start = self.out.len();
        value.serialize(&mut *self)?;
        self.noted_field = Some((start, true));
        Ok(())
    }

    fn serialize_unit(self) -> Result {
        self.literal("null,");
        Ok(())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result {
        if name != DIRECT_TOKEN {
            return value.serialize(self);
        }
        // The value writes into the lent writer, and gives the stand-in nothing that matters.
        call_state::lend_writer(self, || value.serialize(&mut Writer::default()))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        let mut object = self.compound(None, true)?;
        ser::SerializeStruct::serialize_field(&mut object, variant, value)?;
        object.finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>> {
        self.compound(None, false)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>> {
        self.compound(None, false)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>> {
        self.compound(None, false)
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Result<Compound<'a>> {
        self.compound(Some(variant), false)
    }

    /// A struct with a flattened part comes as a map of unknown length.
    fn serialize_map(self, len: Option<usize>) -> Result<Compound<'a>> {
        if len.is_none() { self.fields(None) } else { self.compound(None, true) }
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Compound<'a>> {
        // serde_json's `RawValue`, and its `Number` with arbitrary precision, are structs with their text as a field.
        if name.starts_with("$serde_json::private::") {
            return Ok(Compound { outer_style: self.style, writer: self, brackets: b"", optional_member: None });
        }
        self.fields(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>> {
        self.fields(Some(variant))
    }
}

impl Compound<'_> {
    fn finish(self) -> Result {
        self.brackets.iter().for_each(|&bracket| self.writer.close(bracket));
        self.writer.style = self.outer_style;
        Ok(())
    }

    fn start_member(&mut self) {
        self.optional_member = self.optional_member.map(|_| self.writer.out.len());
    }

    fn member_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let start = self.writer.out.len();
        self.writer.noted_field = None;
        value.serialize(&mut *self.writer)?;
        if let Some(member) = self.optional_member.filter(|_| !self.writer.is_set(start)) {
            self.writer.out.truncate(member);
        }
        Ok(())
    }

    fn field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result {
        if !self.brackets.is_empty() {
            self.start_member();
            self.writer.key(key);
            return self.member_value(value);
        }
        let mut text = Writer::default();
        value.serialize(&mut text)?;
        self.writer.raw(Node::of(&text.out).as_string().unwrap_or_default().as_bytes());
        Ok(())
    }
}

macro_rules! compound {
    ($($kind:ident $method:ident($($key:ident)?))*) => {$(
        impl ser::$kind for Compound<'_> {
            type Ok = ();
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result {
                compound!(@write self value $($key)?)
            }

            fn end(self) -> Result {
                self.finish()
            }
        }
    )*};
    (@write $self:ident $value:ident) => { $value.serialize(&mut *$self.writer) };
    (@write $self:ident $value:ident $key:ident) => { $self.field($key, $value) };
}

compound! {
    SerializeSeq serialize_element()
    SerializeTuple serialize_element()
    SerializeTupleStruct serialize_field()
    SerializeTupleVariant serialize_field()
    SerializeStruct serialize_field(key)
    SerializeStructVariant serialize_field(key)
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = ();
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        self.start_member();
        let start = self.writer.out.len();
        key.serialize(&mut *self.writer)?;
        let out = &mut self.writer.out;
        match out.get(start) {
            Some(b'"') => {}
            Some(b'-' | b'0'..=b'9' | b't' | b'f') => {
                out.insert(start, b'"');
                out.insert(out.len() - 1, b'"');
            }
            _ => {
                out.truncate(start);
                return Err(Fault::invalid("a map's key must be a string, a number or a boolean"));
            }
        }
        self.writer.make_key();
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.member_value(value)
    }

    fn end(self) -> Result {
        self.finish()
    }
}
