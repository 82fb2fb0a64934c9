//! Turns the offset of a protobuf error into a field path.

use crate::schema::{Form, MessageInfo, Shape};
use crate::syntax::location::Place;
use crate::syntax::text::{lossy, offset_in};
use crate::syntax::wire::{self, DELIMITED, Records};
use crate::syntax::{Fault, FieldPath, Step};

/// Gives a fault in `body`, a message of the type `info`, its path.
pub(crate) fn place(fault: Fault, body: &[u8], info: &'static MessageInfo) -> Fault {
    let offset = fault.offset();
    fault.placed(Place { path: path_at(body, info, offset).to_string(), offset: Some(offset), ..Place::default() })
}

fn path_at<'a>(body: &'a [u8], mut info: &'static MessageInfo, offset: usize) -> FieldPath<'a> {
    let (mut path, mut message, mut holder) = (FieldPath::default(), body, 0);
    while let Some((number, earlier, contents)) = record_at(message, offset.wrapping_sub(offset_in(body, message))) {
        if let Some(inner) = info.inline_holder(holder, number) {
            (message, holder) = (contents, inner);
            continue;
        }
        let Some(field) = info.numbered(holder, number) else {
            path.enter(Step::Number(number));
            break;
        };
        if info.form == Form::Object {
            path.enter_key(field.json_name);
        }
        message = contents;
        if field.shape == Shape::List {
            path.enter_index(earlier);
        } else if field.shape == Shape::Map {
            let part = |number| Records::new(contents).flatten().filter(|record| record.number == number).last();
            // A key with a damaged length runs on into its value, which may be secret. The value's tag is 0x12.
            let key = part(1).and_then(|key| key.contents.split(|&byte| byte == 0x12).next());
            key.inspect(|key| path.enter_key(lossy(key)));
            message = part(2).map_or(&[], |value| value.contents);
        }
        let Some(inner) = field.message() else { break };
        (info, holder) = (inner, 0);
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
