//! The types that a registry resolves without a reference: Google's and Confluent's.

use std::sync::OnceLock;

use prost_types::FileDescriptorProto;

/// One file for each package. Types are found by name, so the paths of the real files do not matter.
const PACKAGES: [&str; 3] = [
    include_str!("built_in/google_protobuf.proto"),
    include_str!("built_in/google_type.proto"),
    include_str!("built_in/confluent_type.proto"),
];

pub(super) fn files() -> &'static [FileDescriptorProto] {
    static FILES: OnceLock<Vec<FileDescriptorProto>> = OnceLock::new();
    let parse = |text| protox_parse::parse("built-in", text).expect("the built-in files parse");
    FILES.get_or_init(|| PACKAGES.into_iter().map(parse).collect())
}

/// Whether an import needs no file from the user.
pub(super) fn covers(path: &str) -> bool {
    ["google/protobuf/", "google/type/", "confluent/"].iter().any(|folder| path.starts_with(folder))
}
