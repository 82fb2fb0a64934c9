//! Reading a file of `proto/`.
//!
//! Its type names are written in full, so a parser is enough. A whole compiler would add a sixth to a user's build.

use prost_types::field_descriptor_proto::Type;
use prost_types::{DescriptorProto, FileDescriptorProto};

use super::options::Options;
use super::output::Result;

pub fn file(name: &str) -> Result<FileDescriptorProto> {
    let text = std::fs::read_to_string(format!("proto/{name}"))?;
    let mut file = protox_parse::parse(name, &text).map_err(|error| format!("proto/{name}: {error:?}"))?;
    let package = format!(".{}", file.package());
    file.message_type.iter_mut().for_each(|message| resolve(message, &package));
    Ok(file)
}

/// Fills in what prost-build expects of a compiler. The only nested messages are the entries of maps.
fn resolve(message: &mut DescriptorProto, parent: &str) {
    let path = format!("{parent}.{}", message.name());
    for field in &mut message.field {
        if let Some(name) = &mut field.type_name {
            field.r#type = Some(Type::Message.into());
            if !name.starts_with('.') {
                *name = format!("{path}.{name}");
            }
        }
        if let Some(options) = &mut field.options {
            options.deprecated = Some(Options::new(&options.uninterpreted_option).flag("deprecated"));
        }
    }
    message.nested_type.iter_mut().for_each(|entry| resolve(entry, &path));
}
