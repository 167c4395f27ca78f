//! Shows a compiled descriptor as `.proto` text, since its source is not at hand.

use std::fmt::Write;

use prost_types::field_descriptor_proto::Label;
use prost_types::{DescriptorProto, EnumDescriptorProto, FileDescriptorProto};

/// The messages and enums of a file, without options, oneofs and services.
pub(in crate::layers::schema) fn outline(file: &FileDescriptorProto) -> String {
    let mut text = format!("// An outline of the descriptor of {}.\n", file.name());
    if let Some(package) = &file.package {
        _ = writeln!(text, "package {package};");
    }
    write_types(&mut text, &file.message_type, &file.enum_type, "");
    text
}

fn write_types(text: &mut String, messages: &[DescriptorProto], enums: &[EnumDescriptorProto], indent: &str) {
    for message in messages {
        _ = writeln!(text, "{indent}message {} {{", message.name());
        for field in &message.field {
            let repeated = if field.label() == Label::Repeated { "repeated " } else { "" };
            let scalar = field.r#type().as_str_name().trim_start_matches("TYPE_").to_ascii_lowercase();
            let type_name = field.type_name.as_deref().unwrap_or(&scalar).trim_start_matches('.');
            _ = writeln!(text, "{indent}  {repeated}{type_name} {} = {};", field.name(), field.number());
        }
        write_types(text, &message.nested_type, &message.enum_type, &format!("{indent}  "));
        _ = writeln!(text, "{indent}}}");
    }
    for declared in enums {
        _ = writeln!(text, "{indent}enum {} {{", declared.name());
        for value in &declared.value {
            _ = writeln!(text, "{indent}  {} = {};", value.name(), value.number());
        }
        _ = writeln!(text, "{indent}}}");
    }
}
