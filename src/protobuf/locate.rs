//! Turns the offset of a protobuf error into a field path.

use super::wire::{self, DELIMITED, Records};
use crate::error::Place;
use crate::fault::Fault;
use crate::schema::{Form, MessageInfo, Shape};
use crate::string::lossy;
use crate::{Error, path};

/// `body` is a message of the type `info`, if it has one, and the fault's offset is in `body`.
pub(crate) fn locate(fault: Fault, body: &[u8], info: Option<&'static MessageInfo>) -> Error {
    let offset = fault.offset();
    let path = info.map(|info| path_at(body, info, offset)).unwrap_or_default();
    fault.into_error(Place { path, offset: Some(offset), ..Place::default() }.into())
}

pub(crate) fn path_at(body: &[u8], mut info: &'static MessageInfo, offset: usize) -> String {
    let (mut path, mut message, mut scope) = (String::new(), body, 0);
    while let Some((number, earlier, contents)) =
        record_at(message, offset.wrapping_sub(wire::offset_in(body, message)))
    {
        if let Some(inner_scope) = info.inline_scope(scope, number) {
            (message, scope) = (contents, inner_scope);
            continue;
        }
        let Some(field) = info.numbered(scope, number) else {
            return path::join(&path, &format!("#{number}"));
        };
        if info.form == Form::Object {
            path::push_key(&mut path, field.json_name);
        }
        message = contents;
        if field.shape == Shape::List {
            path::push_index(&mut path, earlier);
        } else if field.shape == Shape::Map {
            let part = |number| Records::new(contents).flatten().filter(|record| record.number == number).last();
            // A key with a damaged length runs on into its value, which may be secret. The value's tag is 0x12.
            let key = part(1).and_then(|key| key.contents.split(|&byte| byte == 0x12).next());
            key.inspect(|key| path::push_key(&mut path, &lossy(key)));
            message = part(2).map_or(&[], |value| value.contents);
        }
        let Some(inner) = field.message() else { break };
        (info, scope) = (inner, 0);
    }
    path
}

/// The number of the record that holds `offset`, how many with that number came before, and its contents.
fn record_at(message: &[u8], offset: usize) -> Option<(u32, usize, &[u8])> {
    let mut records = Records::new(message);
    let (start, record) = loop {
        let start = records.offset();
        let record = records.next()?;
        if offset < records.offset() {
            break (start, record.ok());
        }
    };
    let (number, _) = wire::split_key(wire::varint(message, &mut start.clone()).ok()?).ok()?;
    let earlier = Records::new(&message[..start]).flatten().filter(|record| record.number == number).count();
    let contents = record.filter(|record| record.wire_type == DELIMITED).map(|record| record.contents);
    Some((number, earlier, contents.unwrap_or_default()))
}
